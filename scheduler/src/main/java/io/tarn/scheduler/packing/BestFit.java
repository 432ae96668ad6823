package io.tarn.scheduler.packing;

import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.nodes.Hardware;
import io.tarn.scheduler.nodes.NodeUse;

/**
 * The node that is left with the least CPU and accelerators, each as a part of the most that any node has. It is the
 * baseline of Weng et al., "Beware of Fragmentation".
 */
public final class BestFit implements Packing {
    private Hardware.Size largest = Hardware.NONE.largest();

    @Override
    public double cost(NodeUse node, Demand demand) {
        long accelerators = (long) node.totalFreeMillis() - demand.acceleratorMillis();
        return (double) (node.freeCpuMillis() - demand.cpuMillis()) / Math.max(1, largest.cpuMillis())
                + (double) accelerators / Math.max(1, largest.acceleratorMillis());
    }

    @Override
    public boolean survey(Hardware hardware) {
        boolean changed = !largest.equals(hardware.largest());
        largest = hardware.largest();
        return changed;
    }

    @Override
    public Packing frozen() {
        BestFit copy = new BestFit();
        copy.largest = largest;
        return copy;
    }
}
