package io.tarn.scheduler.packing;

import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.nodes.Hardware;
import io.tarn.scheduler.nodes.NodeUse;

/** PACK: {@link LeastWaste} for the mix of jobs that the pool was lately sent. */
final class LearntPacking implements Packing {
    private final History history = new History();
    private Hardware hardware = Hardware.NONE;
    private long checkpoint;
    private Mix mix = Mix.NONE;
    private LeastWaste costs = new LeastWaste(mix);

    @Override
    public double cost(NodeUse node, Demand demand) {
        return costs.cost(node, demand);
    }

    @Override
    public int deviceFor(NodeUse node, Demand demand) {
        return costs.deviceFor(node, demand);
    }

    @Override
    public void learn(long sequence, Demand demand) {
        history.add(sequence, demand);
    }

    @Override
    public boolean survey(Hardware surveyed) {
        long latest = history.checkpoint(surveyed.nodes());
        if (latest == checkpoint && surveyed.equals(hardware)) {
            return false;
        }
        checkpoint = latest;
        hardware = surveyed;
        Mix sampled = Mix.of(history.sampleAt(checkpoint), hardware);
        if (sampled.equals(mix)) {
            return false;
        }
        mix = sampled;
        costs = new LeastWaste(mix);
        return true;
    }

    @Override
    public Packing frozen() {
        return costs;
    }
}
