package io.tarn.job.scheduler;

import io.tarn.kit.rules.Rule;
import java.util.Set;

/**
 * What a job needs of a node. Jobs with equal demands fit the same places.
 *
 * @param acceleratorMillis under 1000 a share of one accelerator, and otherwise 1000 for each whole one
 * @param askedNodes empty for any
 * @param trusted whether a single-user machine may run it
 * @param workdir empty, or a normalised absolute path that the node must share
 */
@Rule
public record Demand(
        int cpuMillis,
        long memoryBytes,
        int acceleratorMillis,
        boolean exclusive,
        Set<String> askedNodes,
        boolean trusted,
        String workdir) {
    public int accelerators() {
        return (acceleratorMillis + 999) / 1000;
    }

    /** How much it takes of each of its accelerators. */
    public int acceleratorShare() {
        return Math.min(acceleratorMillis, 1000);
    }
}
