package io.tarn.scheduler.packing;

import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.nodes.NodeUse;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Costs a placement by how much it raises the accelerator capacity that the node is expected to have left over once
 * jobs of a {@link Mix} have filled it. Costs are in thousandths of an accelerator. Every amount comes from the mix and
 * the node; the constants only weigh one kind of waste against another. Immutable.
 */
final class LeastWaste implements Packing {
    /** The odds, against those of any one job that asks for a share, that no further such job comes. */
    private static final double NO_MORE_SHARES = 0.05;

    /** Free accelerators that are too few for the larger jobs are not lost, as smaller jobs may take them. */
    private static final double TOO_FEW = 0.05;

    /** Nor is a model that others need lost by being used. */
    private static final double SCARCE = 0.1;

    /** An empty node is worth keeping even for jobs of a kind that has not come yet. */
    private static final double OPENING = 0.001;

    /** Where nothing else differs: the node with the least accelerator capacity left, and then the least CPU. */
    private static final double ACCELERATORS_LEFT = 1e-4;

    private static final double CPU_LEFT = 1e-2;

    /** Only the size of a table. */
    private static final int USUAL_ACCELERATORS = 16;

    private final Mix mix;
    /** What is expected to stay unused of one accelerator, by the thousandths that it has free. */
    private final double[] remainders;

    /** What jobs that need several accelerators would leave of some whole ones, by their number. */
    private final double[] leftovers;

    LeastWaste(Mix mix) {
        this.mix = mix;
        remainders = remainders(mix.shares());
        leftovers = IntStream.rangeClosed(0, USUAL_ACCELERATORS)
                .mapToDouble(this::leftover)
                .toArray();
    }

    /** A remainder takes the next share that fits it, and then what is left does. A whole accelerator suits any job. */
    private static double[] remainders(Map<Integer, Double> shares) {
        int[] sizes = shares.keySet().stream().mapToInt(Integer::intValue).toArray();
        double[] parts =
                shares.values().stream().mapToDouble(Double::doubleValue).toArray();
        double[] unused = new double[1001];
        for (int free = 1; free < 1000; free++) {
            double sum = NO_MORE_SHARES * free;
            double odds = NO_MORE_SHARES;
            for (int share = 0; share < sizes.length && sizes[share] <= free; share++) {
                sum += parts[share] * unused[free - sizes[share]];
                odds += parts[share];
            }
            unused[free] = sum / odds;
        }
        return unused;
    }

    @Override
    public double cost(NodeUse node, Demand demand) {
        long cpuLeft = node.freeCpuMillis() - demand.cpuMillis();
        double tightness = CPU_LEFT * cpuLeft / Math.max(1, node.offer().cpuMillis());
        if (node.deviceCount() == 0) {
            // Below what any node with accelerators costs: the fullest that is in use, or else the first by name.
            return node.jobs() == 0 ? -1 : tightness - 2;
        }
        int free = node.totalFreeMillis();
        int whole = node.wholeAccelerators();
        int asked = demand.acceleratorMillis();
        double cost = tightness + ACCELERATORS_LEFT * free + (node.jobs() == 0 ? OPENING * free : 0);
        if (demand.exclusive()) {
            return cost + (free - asked) + scarcity(node) * free;
        }
        cost += starved(free - asked, cpuLeft, node.freeMemoryBytes() - demand.memoryBytes())
                - starved(free, node.freeCpuMillis(), node.freeMemoryBytes());
        if (asked == 0) {
            return cost;
        }
        double taking = asked < 1000
                ? costOfShare(node.freeMillisOf(deviceFor(node, asked, whole)), asked, whole)
                : tooFew(whole - asked / 1000) - tooFew(whole);
        return cost + taking + scarcity(node) * asked;
    }

    @Override
    public int deviceFor(NodeUse node, Demand demand) {
        return deviceFor(node, demand.acceleratorShare(), node.wholeAccelerators());
    }

    /** The fullest among equals. */
    private int deviceFor(NodeUse node, int share, int whole) {
        int best = -1;
        int bestFree = 0;
        double least = Double.POSITIVE_INFINITY;
        for (int index = 0; index < node.deviceCount(); index++) {
            int free = node.freeMillisOf(index);
            if (free >= share && free != bestFree) {
                double cost = costOfShare(free, share, whole) + ACCELERATORS_LEFT * free;
                if (cost < least) {
                    best = index;
                    bestFree = free;
                    least = cost;
                }
            }
        }
        return best;
    }

    private double costOfShare(int free, int share, int whole) {
        return remainders[free - share] - remainders[free] + (free == 1000 ? tooFew(whole - 1) - tooFew(whole) : 0);
    }

    private double tooFew(int whole) {
        return whole < leftovers.length ? leftovers[whole] : leftover(whole);
    }

    private double leftover(int whole) {
        double left = 0;
        for (Map.Entry<Integer, Double> count : mix.counts().entrySet()) {
            left += count.getValue() * (whole % count.getKey());
        }
        return TOO_FEW * 1000 * left;
    }

    /**
     * What the free CPU and memory cannot feed of the free accelerators. A slight shortage counts half, since frugal jobs
     * can make up for it, and a complete one counts in full.
     */
    private double starved(int acceleratorMillis, long cpuMillis, long memoryBytes) {
        if (acceleratorMillis == 0) {
            return 0;
        }
        double unfed = Math.max(
                mix.cpu().unfed(acceleratorMillis, cpuMillis), mix.memory().unfed(acceleratorMillis, memoryBytes));
        return unfed == 0 ? 0 : unfed * (1 + unfed / acceleratorMillis) / 2;
    }

    private double scarcity(NodeUse node) {
        Double part = mix.scarcity().get(node.firstModel());
        return part == null ? 0 : SCARCE * part;
    }
}
