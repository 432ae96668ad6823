package io.tarn.node.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.ConditionCounts;
import io.tarn.api.v1.Node;
import io.tarn.kit.rules.Conditions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ConditionTallyTest {
    @Test
    void afterAnyChangesItEqualsACountOfTheNodes() {
        Random random = new Random(1);
        Map<String, Outline> nodes = new HashMap<>();
        ConditionTally tally = ConditionTally.EMPTY;
        for (int step = 0; step < 2_000; step++) {
            String machine = "machine" + random.nextInt(6);
            List<Outline> before = Stream.ofNullable(nodes.remove(machine)).toList();
            if (random.nextInt(4) > 0) {
                String pool = "pool" + random.nextInt(3);
                Node.Condition condition = Node.Condition.forNumber(1 + random.nextInt(5));
                nodes.put(
                        machine,
                        new Outline(machine, machine, pool, "lab", pool, Node.State.AVAILABLE, condition, 0, 0, 0));
            }
            tally = tally.replacing(
                    before, Stream.ofNullable(nodes.get(machine)).toList());

            List<ConditionCounts> counted = nodes.values().stream()
                    .map(Outline::pool)
                    .distinct()
                    .sorted()
                    .map(pool -> Conditions.count(
                            "lab",
                            pool,
                            nodes.values().stream()
                                    .filter(node -> node.pool().equals(pool))
                                    .map(Outline::condition)))
                    .toList();
            assertThat(tally.byPool((project, pool) -> true)).isEqualTo(counted);
        }
    }
}
