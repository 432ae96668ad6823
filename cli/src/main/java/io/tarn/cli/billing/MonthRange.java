package io.tarn.cli.billing;

import io.tarn.cli.Failure;
import io.tarn.cli.options.Converters;
import picocli.CommandLine.Option;

/** The options that choose months of the ledger. An end that is not given is empty. */
final class MonthRange {
    @Option(
            names = "--month",
            paramLabel = "YYYY-MM",
            order = 10,
            converter = Converters.Month.class,
            description = "Only this month.")
    private String month = "";

    @Option(
            names = "--from",
            paramLabel = "YYYY-MM",
            order = 11,
            converter = Converters.Month.class,
            description = "The first month.")
    private String from = "";

    @Option(
            names = "--to",
            paramLabel = "YYYY-MM",
            order = 12,
            converter = Converters.Month.class,
            description = "The last month.")
    private String to = "";

    String first() {
        return orMonth(from);
    }

    String last() {
        return orMonth(to);
    }

    private String orMonth(String end) {
        if (!month.isEmpty() && !end.isEmpty()) {
            throw Failure.usage("Give --month, or --from and --to, not both.");
        }
        if (!to.isEmpty() && to.compareTo(from) < 0) {
            throw Failure.usage("--to " + to + " is before --from " + from + ".");
        }
        return month.isEmpty() ? end : month;
    }
}
