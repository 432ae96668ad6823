package io.tarn.gateway.pipeline;

import static io.tarn.contracts.Elapsed.hasPassed;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** So many for each key in each period. Safe for use by several threads. */
final class Allowance {
    private final int each;
    private final Duration period;
    private final Map<String, Integer> used = new HashMap<>();
    private Instant start = Instant.EPOCH;

    Allowance(int each, Duration period) {
        this.each = each;
        this.period = period;
    }

    synchronized boolean take(String key, Instant now) {
        if (hasPassed(period, start, now)) {
            used.clear();
            start = now;
        }
        return used.merge(key, 1, (before, one) -> Math.min(before + one, each + 1)) <= each;
    }
}
