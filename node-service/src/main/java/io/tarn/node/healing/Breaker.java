package io.tarn.node.healing;

import io.tarn.kit.rules.Rule;

/** When many nodes fail together the cause is likely the network or the control plane, and healing would only do harm. */
@Rule
record Breaker(int percent) {
    private static final int FEWEST_ACROSS_POOLS = 10;

    /** One broken node never trips it, however small its pool. */
    boolean isTrippedByPool(long broken, long nodes) {
        return broken > 1 && broken * 100 > nodes * percent;
    }

    /** Many small pools can fail together with none of them noticing. */
    boolean isTrippedByInstallation(long silent, long nodes) {
        return silent >= FEWEST_ACROSS_POOLS && silent * 2 > nodes;
    }
}
