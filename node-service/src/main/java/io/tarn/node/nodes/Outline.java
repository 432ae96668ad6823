package io.tarn.node.nodes;

import io.tarn.api.v1.Node;
import io.tarn.kit.rules.Rule;

/** What lists of nodes are filtered, sorted and counted by. The amounts are those that are available. */
@Rule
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
