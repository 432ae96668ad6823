package io.tarn.cli.pools;

import com.google.protobuf.Timestamp;
import io.tarn.api.v1.Billing;
import io.tarn.cli.Failure;
import io.tarn.cli.options.Converters;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say how a new pool is paid for. */
final class BillingOptions {
    @Option(
            names = "--billing",
            paramLabel = "MODE",
            order = 19,
            converter = Modes.class,
            description = "pay-per-use (the default), prepaid (which --months and --years imply), or inventory,"
                    + " which a platform-admin grants free of charge.")
    private Billing.@Nullable Mode mode;

    @Mixin
    private final TermLength length = new TermLength();

    @Option(names = "--auto-renew", order = 22, description = "Renew the term 7 days before it expires.")
    private boolean autoRenew;

    @Option(
            names = "--start-time",
            paramLabel = "TIME",
            order = 23,
            converter = Converters.Moment.class,
            description =
                    "When a contract that is already running began, as 2027-01-01T10:30:00Z. For a platform-admin.")
    private @Nullable Timestamp startTime;

    static final class Modes extends Converters.Choice<Billing.Mode> {
        Modes() {
            super(Billing.Mode.class);
        }
    }

    /** Absent if no option is given. */
    Optional<Billing> billing() {
        int months = length.months();
        if (months == 0 && !autoRenew && startTime == null && mode != Billing.Mode.PREPAID) {
            return Optional.ofNullable(mode)
                    .map(given -> Billing.newBuilder().setMode(given).build());
        }
        if (mode != null && mode != Billing.Mode.PREPAID) {
            throw Failure.usage("--months, --years, --auto-renew and --start-time are only for a prepaid pool.");
        }
        if (months == 0) {
            throw Failure.usage("A prepaid pool needs a term. Give --months or --years.");
        }
        Billing.Builder billing = Billing.newBuilder()
                .setMode(Billing.Mode.PREPAID)
                .setMonths(months)
                .setAutoRenew(autoRenew);
        Optional.ofNullable(startTime).ifPresent(billing::setStartTime);
        return Optional.of(billing.build());
    }
}
