package io.tarn.scheduler.packing;

import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.nodes.NodeUse;

/** The first node by name. */
public final class FirstFit implements Packing {
    @Override
    public double cost(NodeUse node, Demand demand) {
        return 0;
    }
}
