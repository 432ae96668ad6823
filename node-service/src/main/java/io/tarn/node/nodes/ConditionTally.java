package io.tarn.node.nodes;

import static java.util.stream.Collectors.groupingBy;

import io.tarn.api.v1.ConditionCounts;
import io.tarn.kit.rules.Conditions;
import io.tarn.kit.rules.Rule;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** How many of each pool's nodes are in each condition. */
@Rule
final class ConditionTally {
    private ConditionTally() {}

    /** In the order of {@link #placeOf}. */
    static List<ConditionCounts> byPool(Stream<Outline> nodes) {
        return nodes.collect(groupingBy(node -> List.of(node.project(), node.pool()))).values().stream()
                .map(ConditionTally::ofPool)
                .sorted(Comparator.comparing(ConditionTally::placeOf))
                .toList();
    }

    static String placeOf(ConditionCounts counts) {
        return counts.getProject() + " " + counts.getPool();
    }

    private static ConditionCounts ofPool(List<Outline> nodes) {
        return Conditions.count(
                nodes.get(0).project(), nodes.get(0).pool(), nodes.stream().map(Outline::condition));
    }
}
