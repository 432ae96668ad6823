package io.tarn.cli.usage;

import com.google.protobuf.Timestamp;
import io.tarn.cli.Failure;
import io.tarn.cli.options.Converters;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose a stretch of time. */
final class Span {
    @Option(
            names = "--since",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "From 30m, 12h or 7d ago, say.")
    private @Nullable Duration since;

    @Option(
            names = "--start-time",
            paramLabel = "TIME",
            converter = Converters.Moment.class,
            description = "From a time such as 2027-01-01T10:30:00Z.")
    private @Nullable Timestamp start;

    @Option(
            names = "--end-time",
            paramLabel = "TIME",
            converter = Converters.Moment.class,
            description = "Until such a time (default now).")
    private @Nullable Timestamp end;

    Optional<Timestamp> start(Clock clock) {
        if (since == null) {
            return Optional.ofNullable(start);
        }
        if (start != null) {
            throw Failure.usage("Give --since or --start-time, not both.");
        }
        return Optional.of(Timestamp.newBuilder()
                .setSeconds(clock.instant().minus(since).getEpochSecond())
                .build());
    }

    Optional<Timestamp> end() {
        return Optional.ofNullable(end);
    }
}
