package io.tarn.job.scheduler;

import io.tarn.api.v1.Job;
import io.tarn.api.v1.Node;
import io.tarn.kit.rules.Rule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** One node, and what is placed on it. */
@Rule
final class NodeUse {
    /** However little they ask for: each costs the machine a few processes. */
    static final int MOST_JOBS = 1_000;

    private final Map<Integer, Integer> acceleratorMillisUsed = new HashMap<>();
    private Offer offer;
    private long cpuMillisUsed;
    private long memoryBytesUsed;
    private int jobs;
    private int exclusiveJobs;

    NodeUse(Offer offer) {
        this.offer = offer;
    }

    Offer offer() {
        return offer;
    }

    /** What is placed stays, even if the node has been measured smaller. */
    void setOffer(Offer changed) {
        offer = changed;
    }

    boolean isOpenTo(Demand demand) {
        return offer.state() == Node.State.AVAILABLE && offer.suits(demand);
    }

    /** The first thing that the node lacks for the job; empty if it fits. */
    Optional<Job.WaitCause> lack(Demand demand) {
        if (exclusiveJobs > 0 || (demand.exclusive() && jobs > 0)) {
            return Optional.of(Job.WaitCause.EXCLUSIVE);
        }
        if (jobs >= MOST_JOBS) {
            return Optional.of(Job.WaitCause.JOB_COUNT);
        }
        if (acceleratorsFor(demand).size() < demand.accelerators()) {
            return Optional.of(Job.WaitCause.ACCELERATORS);
        }
        if (freeCpuMillis() < demand.cpuMillis()) {
            return Optional.of(Job.WaitCause.CPU);
        }
        return freeMemoryBytes() < demand.memoryBytes() ? Optional.of(Job.WaitCause.MEMORY) : Optional.empty();
    }

    Placement placementOf(String jobId, Demand demand) {
        return new Placement(jobId, demand, offer.nodeId(), offer.name(), acceleratorsFor(demand));
    }

    void hold(Placement placement) {
        add(placement, 1);
    }

    void release(Placement placement) {
        add(placement, -1);
    }

    private void add(Placement placement, int sign) {
        Demand demand = placement.demand();
        cpuMillisUsed += (long) sign * demand.cpuMillis();
        memoryBytesUsed += sign * demand.memoryBytes();
        jobs += sign;
        exclusiveJobs += demand.exclusive() ? sign : 0;
        placement
                .acceleratorIndexes()
                .forEach(index -> acceleratorMillisUsed.merge(index, sign * demand.acceleratorShare(), Integer::sum));
    }

    private List<Integer> acceleratorsFor(Demand demand) {
        if (demand.accelerators() == 0) {
            return List.of();
        }
        return accelerators()
                .filter(index -> freeMillisOf(index) >= demand.acceleratorShare())
                .limit(demand.accelerators())
                .boxed()
                .toList();
    }

    /** The most accelerator that one job could get: all the wholly free ones, or else the largest free share. */
    long freeAcceleratorMillis() {
        long whole = accelerators().filter(index -> freeMillisOf(index) == 1000).count();
        return whole > 0
                ? whole * 1000
                : accelerators().map(this::freeMillisOf).max().orElse(0);
    }

    /** Those that are in service. */
    private IntStream accelerators() {
        return IntStream.range(0, offer.capacity().getAccelerators())
                .filter(index -> !offer.disabledAccelerators().contains(index));
    }

    private int freeMillisOf(int index) {
        return 1000 - acceleratorMillisUsed.getOrDefault(index, 0);
    }

    long freeCpuMillis() {
        return Math.max(0, offer.capacity().getCpuMillis() - cpuMillisUsed);
    }

    long freeMemoryBytes() {
        return Math.max(0, offer.capacity().getMemoryBytes() - memoryBytesUsed);
    }

    int jobs() {
        return jobs;
    }
}
