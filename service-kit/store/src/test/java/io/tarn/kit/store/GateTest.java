package io.tarn.kit.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GateTest {
    private final AtomicLong time = new AtomicLong();
    private final Gate gate = new Gate(2, time::get);
    private final List<Integer> admitted = new ArrayList<>();
    private final List<Integer> refused = new ArrayList<>();

    @Test
    void admitsInTurnAsPlacesComeFree() {
        come(1, 4);
        assertThat(admitted).containsExactly(1, 2);

        gate.leave();
        assertThat(admitted).containsExactly(1, 2, 3);
        assertThat(refused).isEmpty();
    }

    @Test
    void refusesAllAtOnceWhileNobodyLeavesAndLosesNoPlaceByIt() {
        come(1, 3);
        pass(Gate.STUCK_AFTER.minusMillis(1));
        assertThat(refused).isEmpty();
        pass(Duration.ofMillis(1));
        come(4, 4);
        assertThat(refused).containsExactly(3, 4);

        gate.leave();
        gate.leave();
        come(5, 7);
        assertThat(admitted).containsExactly(1, 2, 5, 6);
        assertThat(refused).containsExactly(3, 4);
    }

    @Test
    void boundsTheWaitInALineThatMoves() {
        come(1, 7);
        for (int step = 0; step < 4; step++) {
            gate.leave();
            assertThat(refused).isEmpty();
            pass(Gate.LONGEST_WAIT.dividedBy(4));
        }
        gate.leave();

        assertThat(admitted).containsExactly(1, 2, 3, 4, 5, 6);
        assertThat(refused).containsExactly(7);
    }

    @Test
    void boundsTheLine() {
        come(1, Gate.MOST_WAITING + 3);

        assertThat(refused).containsExactly(Gate.MOST_WAITING + 3);
    }

    private void come(int first, int last) {
        IntStream.rangeClosed(first, last)
                .forEach(comer -> gate.enter(() -> admitted.add(comer), () -> refused.add(comer)));
    }

    private void pass(Duration duration) {
        time.addAndGet(duration.toNanos());
        gate.refuseOverdue();
    }
}
