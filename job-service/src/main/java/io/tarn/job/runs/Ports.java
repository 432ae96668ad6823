package io.tarn.job.runs;

import io.tarn.kit.rules.Rule;
import java.util.HashSet;
import java.util.Set;

/**
 * The rendezvous ports of a pool's placed jobs, each on its job's first node. A job's row keeps its port, from which
 * this is rebuilt. Not thread-safe.
 */
@Rule
public final class Ports {
    /** Below the ports that Linux gives to outgoing connections, and below torchrun's own 29500. */
    private static final int FIRST = 20_000;

    /** Several times the most jobs that a node runs. */
    private static final int COUNT = 9_000;

    private final Set<Use> taken = new HashSet<>();

    private record Use(String nodeId, int port) {}

    /** Successive jobs get different ports even on different nodes, as two nodes can be one host. */
    public int take(String poolId, long sequence, String nodeId) {
        long next = poolId.hashCode() + sequence;
        while (!taken.add(new Use(nodeId, port(next)))) {
            next++;
        }
        return port(next);
    }

    /** Counts one that was taken earlier. */
    public void restore(String nodeId, int port) {
        taken.add(new Use(nodeId, port));
    }

    public void release(String nodeId, int port) {
        taken.remove(new Use(nodeId, port));
    }

    private static int port(long number) {
        return FIRST + Math.floorMod(number, COUNT);
    }
}
