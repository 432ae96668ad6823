package io.tarn.cli.replay;

import io.tarn.api.v1.Node;
import io.tarn.contracts.Refusal;
import io.tarn.scheduler.model.Device;
import io.tarn.scheduler.model.Offer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** A row of the node file. */
record TraceNode(String name, long cpuMillis, long memoryBytes, int gpus, String model) {
    static final long MOST_CPU_MILLIS = 1_000_000_000;
    static final long MOST_MEBIBYTES = 1_000_000_000;
    static final int MOST_GPUS = 1_024;

    static List<TraceNode> read(Path file) throws IOException {
        Set<String> names = new HashSet<>();
        return Sheet.read(file, List.of("sn", "cpu_milli", "memory_mib", "gpu"), row -> {
            String name = row.name("sn", "cpu_milli");
            if (!names.add(name)) {
                throw row.mistake("an earlier node is also named " + Refusal.quote(name));
            }
            return new TraceNode(
                    name,
                    row.number("cpu_milli", MOST_CPU_MILLIS),
                    row.number("memory_mib", MOST_MEBIBYTES) << 20,
                    (int) row.number("gpu", MOST_GPUS),
                    row.text("model"));
        });
    }

    TraceNode named(String other) {
        return new TraceNode(other, cpuMillis, memoryBytes, gpus, model);
    }

    Offer offer() {
        List<Device> devices = IntStream.range(0, gpus)
                .mapToObj(index -> new Device(index, "", model))
                .toList();
        return new Offer(
                name, name, Node.State.AVAILABLE, cpuMillis, memoryBytes, devices, Set.of(), false, List.of(), false);
    }
}
