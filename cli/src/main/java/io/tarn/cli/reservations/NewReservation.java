package io.tarn.cli.reservations;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import io.tarn.api.v1.CreateReservationRequest;
import io.tarn.cli.Failure;
import io.tarn.cli.options.Converters;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which nodes are set aside, for whom and when. */
final class NewReservation {
    @Option(names = "--nodes", paramLabel = "NODE", split = ",", description = "The nodes with these names.")
    private List<String> nodes = new ArrayList<>();

    @Option(
            names = "--node-count",
            paramLabel = "N",
            converter = Converters.Positive.class,
            description = "N nodes that Tarn chooses.")
    private int nodeCount;

    @Option(names = "--all-nodes", description = "All of the pool's nodes.")
    private boolean allNodes;

    @Option(
            names = {"--user", "--users"},
            paramLabel = "USER",
            split = ",",
            description = "Whose jobs may use them.")
    private List<String> users = new ArrayList<>();

    @Option(names = "--maintenance", description = "No one's jobs may use them.")
    private boolean maintenance;

    @Option(
            names = "--start-time",
            paramLabel = "TIME",
            converter = Converters.Moment.class,
            description = "With its offset, such as 2027-01-09T08:00Z (default: now).")
    private @Nullable Timestamp startTime;

    @Option(
            names = "--start-in",
            paramLabel = "LENGTH",
            converter = Converters.Time.class,
            description = "Start this long from now: 90m, 2d.")
    private @Nullable Duration startIn;

    @Option(
            names = "--end-time",
            paramLabel = "TIME",
            converter = Converters.Moment.class,
            description = "When it ends, with its offset.")
    private @Nullable Timestamp endTime;

    @Option(
            names = "--duration",
            paramLabel = "LENGTH",
            converter = Converters.Time.class,
            description = "How long it lasts: 4h, 1d12h.")
    private @Nullable Duration duration;

    @Option(names = "--force", description = "At its start, requeue others' jobs that still run on the nodes.")
    private boolean force;

    @Option(
            names = {"-m", "--comment"},
            paramLabel = "TEXT",
            description = "What it is for.")
    private String comment = "";

    CreateReservationRequest.Builder request(Clock clock) {
        requireOne("--nodes, --node-count or --all-nodes", !nodes.isEmpty(), nodeCount > 0, allNodes);
        requireOne("--user or --maintenance", !users.isEmpty(), maintenance);
        requireOne("--end-time or --duration", endTime != null, duration != null);
        if (startTime != null && startIn != null) {
            throw Failure.usage("Give --start-time or --start-in, not both.");
        }
        CreateReservationRequest.Builder request = CreateReservationRequest.newBuilder()
                .addAllNodes(nodes.stream().map(String::strip).toList())
                .setNodeCount(nodeCount)
                .setAllNodes(allNodes)
                .addAllUsers(users.stream().map(String::strip).toList())
                .setMaintenance(maintenance)
                .setForce(force)
                .setComment(comment);
        long start = clock.instant().getEpochSecond();
        if (startTime != null) {
            start = startTime.getSeconds();
            request.setStartTime(startTime);
        } else if (startIn != null) {
            start += startIn.toSeconds();
            request.setStartTime(Timestamps.fromSeconds(start));
        }
        if (duration != null) {
            request.getEndTimeBuilder().setSeconds(start + duration.toSeconds());
        } else if (endTime != null) {
            request.setEndTime(endTime);
        }
        return request;
    }

    private static void requireOne(String options, Boolean... given) {
        long count = Stream.of(given).filter(one -> one).count();
        if (count != 1) {
            throw Failure.usage("Give " + (count == 0 ? "" : "only one of ") + options + ".");
        }
    }
}
