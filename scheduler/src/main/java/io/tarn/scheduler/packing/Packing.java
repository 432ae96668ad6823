package io.tarn.scheduler.packing;

import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.nodes.Hardware;
import io.tarn.scheduler.nodes.NodeUse;

/** Chooses among the nodes that have room for a job. It never refuses one. */
public interface Packing {
    /** How many of a pool's latest submissions must be told to {@link #learn} after a restart. */
    int REMEMBERED = History.KEPT;

    /** What production uses for PACK. */
    static Packing pack() {
        return new LearntPacking();
    }

    /** The node that costs least is taken, and the first by name among equals. The job fits the node. */
    double cost(NodeUse node, Demand demand);

    /** The index of the device for a job that asks for a share of one. The job fits the node. */
    default int deviceFor(NodeUse node, Demand demand) {
        int fullest = -1;
        for (int index = 0; index < node.deviceCount(); index++) {
            int free = node.freeMillisOf(index);
            if (free >= demand.acceleratorShare() && (fullest < 0 || free < node.freeMillisOf(fullest))) {
                fullest = index;
            }
        }
        return fullest;
    }

    /** Is told each submitted job once, in the order of their sequences. Costs change only in {@link #survey}. */
    default void learn(long sequence, Demand demand) {}

    /** Is told what the pool has before costs are asked for, whether or not that changed. Returns whether costs have. */
    default boolean survey(Hardware hardware) {
        return false;
    }

    /** One that gives the costs that this one gives now, for another thread. */
    default Packing frozen() {
        return this;
    }
}
