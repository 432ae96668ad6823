package io.tarn.cli.demo;

import com.google.protobuf.util.Timestamps;
import io.tarn.api.v1.Billing;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;

/**
 * A contract that began before the demo did.
 *
 * @param daysLeft until its expiry date; negative if that has passed
 */
record DemoTerm(int months, int daysLeft) {
    /** Where no start gives that date, as for one month to 30 March, a term that runs ends later, and an expired one earlier. */
    Instant start(Instant now) {
        ZonedDateTime expiry = now.atZone(ZoneOffset.UTC).plusDays(daysLeft);
        ZonedDateTime start = expiry.minusMonths(months);
        return (daysLeft > 0 && start.plusMonths(months).isBefore(expiry) ? start.plusDays(1) : start).toInstant();
    }

    Billing billing(Instant now) {
        return Billing.newBuilder()
                .setMode(Billing.Mode.PREPAID)
                .setMonths(months)
                .setStartTime(Timestamps.fromSeconds(start(now).getEpochSecond()))
                .build();
    }
}
