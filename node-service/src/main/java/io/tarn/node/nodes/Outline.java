package io.tarn.node.nodes;

import io.tarn.api.v1.Node;

/** What lists of nodes are filtered, sorted and counted by. The amounts are those that are available. */
record Outline(
        String machineId,
        String name,
        String poolId,
        String project,
        String pool,
        Node.State state,
        Node.Condition condition,
        long cpuMillis,
        long memoryBytes,
        long acceleratorMillis) {}
