package io.tarn.cli.nodes;

import io.tarn.cli.Failure;
import io.tarn.cli.options.Converters;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How many nodes a rollout takes out of service at a time. */
final class Pace {
    @Option(
            names = "--max-count",
            paramLabel = "N",
            order = 40,
            converter = Converters.Positive.class,
            description = "How many nodes at a time (default 1).")
    private @Nullable Integer count;

    @Option(
            names = "--max-percent",
            paramLabel = "N",
            order = 41,
            converter = Converters.Positive.class,
            description = "Or what percentage of the operation's nodes, rounded down to at least 1.")
    private @Nullable Integer percent;

    /** Calls the setter for the option that was given, if either was. */
    void apply(Consumer<Integer> setCount, Consumer<Integer> setPercent) {
        if (count != null && percent != null) {
            throw Failure.usage("Give --max-count or --max-percent, not both.");
        }
        if (percent != null && percent > 100) {
            throw Failure.usage("--max-percent must be from 1 to 100, not " + percent + ".");
        }
        Optional.ofNullable(count).ifPresent(setCount);
        Optional.ofNullable(percent).ifPresent(setPercent);
    }
}
