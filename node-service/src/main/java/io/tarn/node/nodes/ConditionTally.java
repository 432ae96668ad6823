package io.tarn.node.nodes;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import io.tarn.api.v1.ConditionCounts;
import io.tarn.api.v1.Node;
import io.tarn.kit.rules.Rule;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** How many of each pool's nodes are in each condition. */
@Rule
final class ConditionTally {
    private ConditionTally() {}

    /** In the order of {@link #placeOf}. */
    static List<ConditionCounts> byPool(List<Node> nodes) {
        return nodes.stream().collect(groupingBy(node -> List.of(node.getProject(), node.getPool()))).values().stream()
                .map(ConditionTally::ofPool)
                .sorted(Comparator.comparing(ConditionTally::placeOf))
                .toList();
    }

    static String placeOf(ConditionCounts counts) {
        return counts.getProject() + " " + counts.getPool();
    }

    private static ConditionCounts ofPool(List<Node> nodes) {
        Map<Node.Condition, Integer> tally = nodes.stream().collect(toMap(Node::getCondition, node -> 1, Integer::sum));
        return ConditionCounts.newBuilder()
                .setProject(nodes.get(0).getProject())
                .setPool(nodes.get(0).getPool())
                .setAttention(tally.getOrDefault(Node.Condition.ATTENTION, 0))
                .setUnavailable(tally.getOrDefault(Node.Condition.UNAVAILABLE, 0))
                .setInUse(tally.getOrDefault(Node.Condition.IN_USE, 0))
                .setIdle(tally.getOrDefault(Node.Condition.IDLE, 0))
                .setFree(tally.getOrDefault(Node.Condition.FREE, 0))
                .build();
    }
}
