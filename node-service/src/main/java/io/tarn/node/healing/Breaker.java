package io.tarn.node.healing;

import io.tarn.kit.rules.Rule;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** When many nodes fail together the cause is likely the network or the control plane, and healing would only do harm. */
@Rule
record Breaker(int percent, Duration window) {
    private static final int FEWEST_ACROSS_POOLS = 10;

    /** The most of the present faults that began within one window. Those that came days apart have no common cause. */
    int together(List<Instant> faultStarts) {
        List<Instant> sorted = faultStarts.stream().sorted().toList();
        int most = 0;
        for (int first = 0, last = 0; last < sorted.size(); last++) {
            while (sorted.get(first).plus(window).isBefore(sorted.get(last))) {
                first++;
            }
            most = Math.max(most, last - first + 1);
        }
        return most;
    }

    /** One broken node never trips it, however small its pool. */
    boolean isTrippedByPool(long brokenTogether, long nodes) {
        return brokenTogether > 1 && brokenTogether * 100 > nodes * percent;
    }

    /** Many small pools can fail together with none of them noticing. */
    boolean isTrippedByInstallation(long silent, long nodes) {
        return silent >= FEWEST_ACROSS_POOLS && silent * 2 > nodes;
    }
}
