package io.tarn.scheduler.packing;

import io.tarn.scheduler.packing.History.Submission;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * How much CPU, or memory, jobs take along with accelerators.
 *
 * @param feeds the thousandths of an accelerator that one unit of the resource keeps busy, on average
 * @param deviation of what it takes to feed one thousandth, as a part of the average; it grows with the square root of
 *     the amount fed
 */
record Appetite(double feeds, double deviation) {
    static final Appetite NONE = new Appetite(0, 0);

    /** Standard deviations to spare. With this many, a node with just enough is as short as a normal need leaves it. */
    private static final double SAFE = 1.6;

    /**
     * Jobs without accelerators count for as much as the nodes without any cannot take of them, but for no more than
     * the other nodes have to spare.
     *
     * @param sample with at least one job that asks for accelerators
     * @param accelerated how much of the resource the nodes with accelerators have, for each thousandth of one
     * @param plain how much the other nodes have, likewise
     */
    static Appetite of(List<Submission> sample, ToLongFunction<Submission> resource, double accelerated, double plain) {
        double accelerators = 0;
        double along = 0;
        double apart = 0;
        for (Submission job : sample) {
            double amount = (double) resource.applyAsLong(job) * job.nodeCount();
            accelerators += (double) job.acceleratorMillis() * job.nodeCount();
            along += job.acceleratorMillis() > 0 ? amount : 0;
            apart += job.acceleratorMillis() > 0 ? 0 : amount;
        }
        double ratio = along / accelerators;
        double squares = 0;
        for (Submission job : sample) {
            if (job.acceleratorMillis() > 0) {
                // A job with several accelerators counts as that many jobs with one.
                double excess = resource.applyAsLong(job) - ratio * job.acceleratorMillis();
                squares += excess * excess / Math.max(1, job.acceleratorMillis() / 1000) * job.nodeCount();
            }
        }
        double mean = ratio + Math.max(0, Math.min(apart / accelerators - plain, accelerated - ratio));
        return mean == 0 ? NONE : new Appetite(1 / mean, Math.sqrt(squares / accelerators) / mean);
    }

    /** How much of the free accelerators the free resource is expected to leave unfed: the shortfall, rounded off near 0. */
    double unfed(double acceleratorMillis, long free) {
        if (feeds == 0) {
            return 0;
        }
        double shortfall = acceleratorMillis - free * feeds;
        double spread = SAFE * deviation;
        if (shortfall * shortfall >= spread * spread * acceleratorMillis) {
            return shortfall > 0 ? shortfall : 0;
        }
        double doubt = spread * Math.sqrt(acceleratorMillis);
        return (shortfall + doubt) * (shortfall + doubt) / (4 * doubt);
    }
}
