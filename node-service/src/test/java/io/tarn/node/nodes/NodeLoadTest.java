package io.tarn.node.nodes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tarn.api.v1.Node;
import io.tarn.api.v1.Size;
import io.tarn.node.runs.Holding;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeLoadTest {
    private static final Size SIZE = Size.newBuilder()
            .setCpuMillis(4000)
            .setMemoryBytes(100)
            .setAccelerators(1)
            .build();

    @ParameterizedTest
    @CsvSource({
        "ABNORMAL, 1000, 1, 0, false, ATTENTION, 0",
        "DELETING, 1000, 1, 0, false, UNAVAILABLE, 0",
        "AVAILABLE, 4000, 1, 0, false, IN_USE, 0",
        "AVAILABLE, 1000, 100, 0, false, IN_USE, 3000",
        "AVAILABLE, 1000, 1, 1000, false, IN_USE, 3000",
        "AVAILABLE, 1000, 1, 0, true, IN_USE, 0",
        "AVAILABLE, 1000, 1, 500, false, FREE, 3000"
    })
    void theFirstConditionThatAppliesWins(
            Node.State state,
            int cpu,
            long memory,
            int gpu,
            boolean exclusive,
            Node.Condition condition,
            int available) {
        Node.Builder node = NodeLoad.describe(
                state,
                SIZE,
                SIZE,
                List.of(),
                List.of(new Holding("job", cpu, memory, gpu, exclusive, List.of(), List.of())));
        assertThat(tuple(node.getCondition(), node.getCpuMillis().getAvailable()))
                .isEqualTo(tuple(condition, available));
    }

    @Test
    void theReserveIsTakenOffFirst() {
        Node.Builder node =
                NodeLoad.describe(Node.State.AVAILABLE, SIZE, NodeLoad.capacity(SIZE, 500, 30), List.of(), List.of());
        assertThat(node.getCondition()).isEqualTo(Node.Condition.IDLE);
        assertThat(node.getCpuMillis())
                .isEqualTo(Node.Millis.newBuilder()
                        .setPhysical(4000)
                        .setTotal(3500)
                        .setAvailable(3500)
                        .build());
        assertThat(node.getMemoryBytes().getAvailable()).isEqualTo(70);
    }

    @Test
    void aRunOnAnAcceleratorThatIsOutOfServiceTakesNothingFromTheOthers() {
        Size two = SIZE.toBuilder().setAccelerators(2).build();
        Holding finishing = new Holding("job", 1000, 1, 1000, false, List.of(0), List.of(1));

        assertThat(NodeLoad.describe(Node.State.AVAILABLE, two, two, List.of(1), List.of(finishing))
                        .getAcceleratorMillis())
                .isEqualTo(Node.Millis.newBuilder()
                        .setPhysical(2000)
                        .setTotal(1000)
                        .setUsed(1000)
                        .setAvailable(1000)
                        .build());
    }
}
