package io.tarn.cli.pools;

import io.tarn.cli.Failure;
import io.tarn.cli.options.Converters;
import picocli.CommandLine.Option;

/** The options that say how long a prepaid term is. The server knows which lengths are sold. */
final class TermLength {
    private static final int MOST_YEARS = 3;

    @Option(
            names = "--months",
            paramLabel = "N",
            order = 20,
            converter = Converters.Positive.class,
            description = "Pay in advance for 1 to 11 months.")
    private int months;

    @Option(
            names = "--years",
            paramLabel = "N",
            order = 21,
            converter = Converters.Positive.class,
            description = "Pay in advance for 1 to 3 years.")
    private int years;

    /** 0 if no length is given. */
    int months() {
        if (months > 0 && years > 0) {
            throw Failure.usage("Give --months or --years, not both.");
        }
        if (years > MOST_YEARS) {
            throw Failure.usage("--years must be from 1 to " + MOST_YEARS + ", not " + years + ".");
        }
        return months + 12 * years;
    }
}
