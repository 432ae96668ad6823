package io.tarn.cli.nodes;

import com.google.protobuf.util.Durations;
import io.tarn.api.v1.FindRoomRequest;
import io.tarn.cli.options.Converters;
import io.tarn.contracts.Quantities;
import java.time.Duration;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The options of {@code tarn job submit} that decide where a job fits. */
final class RoomQuery {
    private final FindRoomRequest.Builder request = FindRoomRequest.newBuilder();

    @Option(
            names = "--cpus",
            paramLabel = "N",
            converter = Converters.Millis.class,
            description = "Say where a job with so many cores on each node would fit.")
    void cpus(int millis) {
        request.setCpu(Quantities.formatMillis(millis));
    }

    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            converter = Converters.Memory.class,
            description = "The same for memory.")
    void memory(long bytes) {
        request.setMemory(Quantities.formatBytes(bytes));
    }

    @Option(
            names = "--gpus",
            paramLabel = "N",
            converter = Converters.Millis.class,
            description = "The same for accelerators.")
    void gpus(int millis) {
        request.setGpu(Quantities.formatMillis(millis));
    }

    @Option(names = "--gpu-model", paramLabel = "MODEL", split = ",", description = "Of one of these models.")
    void models(String[] models) {
        request.clearGpuModel();
        for (String model : models) {
            request.addGpuModel(model.strip());
        }
    }

    @Option(
            names = "--node-count",
            paramLabel = "N",
            converter = Converters.Positive.class,
            description = "On each of N nodes.")
    void nodeCount(int count) {
        request.setNodeCount(count);
    }

    @Option(names = "--exclusive", description = "Sharing them with no other job.")
    void exclusive(boolean alone) {
        request.setExclusive(alone);
    }

    @Option(names = "--queue", paramLabel = "QUEUE", description = "In this queue.")
    void queue(String name) {
        request.setQueue(name);
    }

    @Option(
            names = "--time-limit",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "For this long, which may let it use room that is kept for others.")
    void timeLimit(Duration limit) {
        request.setTimeLimit(Durations.fromSeconds(limit.toSeconds()));
    }

    /** Empty if no option was given. It names no project or pool. */
    Optional<FindRoomRequest> request() {
        return Optional.of(request.build()).filter(built -> built.getSerializedSize() > 0);
    }
}
