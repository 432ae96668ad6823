package io.tarn.scheduler.packing;

import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.nodes.NodeUse;

/** The node with the most idle CPUs, and on a tie the one with fewer jobs. */
public final class Spread implements Packing {
    @Override
    public double cost(NodeUse node, Demand demand) {
        return (double) (node.jobs() - node.freeCpuMillis() * NodeUse.MOST_JOBS);
    }
}
