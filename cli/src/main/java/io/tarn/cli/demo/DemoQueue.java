package io.tarn.cli.demo;

import io.tarn.api.v1.QueueSettings;
import java.util.List;

/** A queue that has some of its pool's nodes to itself, by their places in the pool. */
record DemoQueue(String name, int weight, int firstPlace, int nodeCount) {
    int lastPlace() {
        return firstPlace + nodeCount - 1;
    }

    QueueSettings settings(List<String> poolNodes) {
        return QueueSettings.newBuilder()
                .setWeight(weight)
                .setDedicated(true)
                .addAllNodes(poolNodes.subList(firstPlace, firstPlace + nodeCount))
                .build();
    }
}
