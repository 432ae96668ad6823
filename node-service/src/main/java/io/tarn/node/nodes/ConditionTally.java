package io.tarn.node.nodes;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import io.tarn.api.v1.ConditionCounts;
import io.tarn.api.v1.Node;
import io.tarn.kit.rules.Conditions;
import io.tarn.kit.rules.Rule;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/** How many of each pool's nodes are in each condition. It never changes. */
@Rule
final class ConditionTally {
    static final ConditionTally EMPTY = new ConditionTally(Map.of());

    private final Map<Cell, Integer> counts;

    private record Cell(String project, String pool, Node.Condition condition) {}

    private ConditionTally(Map<Cell, Integer> counts) {
        this.counts = counts;
    }

    ConditionTally replacing(Collection<Outline> before, Collection<Outline> after) {
        Map<Cell, Integer> changed = new HashMap<>(counts);
        before.forEach(node -> changed.merge(cellOf(node), -1, Integer::sum));
        after.forEach(node -> changed.merge(cellOf(node), 1, Integer::sum));
        changed.values().removeIf(count -> count == 0);
        return new ConditionTally(changed);
    }

    /** Of the pools that are wanted, by their project and name, in the order of {@link #placeOf}. */
    List<ConditionCounts> byPool(BiPredicate<String, String> wanted) {
        return counts.keySet().stream()
                .filter(cell -> wanted.test(cell.project(), cell.pool()))
                .collect(groupingBy(cell -> List.of(cell.project(), cell.pool())))
                .values()
                .stream()
                .map(this::ofPool)
                .sorted(Comparator.comparing(ConditionTally::placeOf))
                .toList();
    }

    static String placeOf(ConditionCounts counts) {
        return counts.getProject() + " " + counts.getPool();
    }

    private static Cell cellOf(Outline node) {
        return new Cell(node.project(), node.pool(), node.condition());
    }

    private ConditionCounts ofPool(List<Cell> cells) {
        return Conditions.counts(
                cells.get(0).project(),
                cells.get(0).pool(),
                cells.stream().collect(toMap(Cell::condition, cell -> counts.getOrDefault(cell, 0))));
    }
}
