package io.tarn.scheduler.model;

import java.util.Set;

/**
 * What a job needs: so much of each of {@code nodeCount} nodes. Jobs with equal demands fit the same places.
 *
 * @param acceleratorMillis under 1000 a share of one accelerator, and otherwise 1000 for each whole one
 * @param models empty for any; see {@link Models}
 * @param askedNodes empty for any
 * @param trusted whether a single-user machine may run it
 * @param workdir empty, or a normalised absolute path that the node must share
 * @param contained whether it names an image, and so needs a container engine
 */
public record Demand(
        int cpuMillis,
        long memoryBytes,
        int acceleratorMillis,
        Set<String> models,
        int nodeCount,
        boolean exclusive,
        Set<String> askedNodes,
        boolean trusted,
        String workdir,
        boolean contained) {
    /** Part of any one node. */
    public static Demand of(int cpuMillis, long memoryBytes, int acceleratorMillis) {
        return new Demand(cpuMillis, memoryBytes, acceleratorMillis, Set.of(), 1, false, Set.of(), true, "", false);
    }

    public Demand withSize(int cpu, long memory) {
        return new Demand(
                cpu, memory, acceleratorMillis, models, nodeCount, exclusive, askedNodes, trusted, workdir, contained);
    }

    public Demand withModels(Set<String> any) {
        return new Demand(
                cpuMillis,
                memoryBytes,
                acceleratorMillis,
                any,
                nodeCount,
                exclusive,
                askedNodes,
                trusted,
                workdir,
                contained);
    }

    public Demand withNodeCount(int count) {
        return new Demand(
                cpuMillis,
                memoryBytes,
                acceleratorMillis,
                models,
                count,
                exclusive,
                askedNodes,
                trusted,
                workdir,
                contained);
    }

    public int accelerators() {
        return (acceleratorMillis + 999) / 1000;
    }

    /** How much it takes of each of its accelerators. */
    public int acceleratorShare() {
        return Math.min(acceleratorMillis, 1000);
    }

    /** What it holds on all of its nodes together. */
    public Load load() {
        return new Load(1, (long) cpuMillis * nodeCount, memoryBytes * nodeCount, (long) acceleratorMillis * nodeCount);
    }
}
