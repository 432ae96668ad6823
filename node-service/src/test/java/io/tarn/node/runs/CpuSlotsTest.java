package io.tarn.node.runs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CpuSlotsTest {
    @ParameterizedTest
    @CsvSource({
        "2000 1000, a/0 a/1 b/2",
        "500 500 500, a/0 b/0 c/1",
        "500 1500 1000, a/0 b/0 b/1 c/2",
        "600 600 600 600 1000, a/0 e/0 b/1 c/2 d/3"
    })
    void jobsTakeTheLowestSlotsWithRoom(String cpuMillis, String listed) {
        List<Holding> held = new ArrayList<>();
        CpuSlots slots = new CpuSlots(4000);
        for (int millis : Stream.of(cpuMillis.split(" ")).map(Integer::valueOf).toList()) {
            held.add(new Holding(
                    Character.toString('a' + held.size()), millis, 1, 0, false, slots.take(millis), List.of()));
        }
        assertThat(String.join(" ", CpuSlots.list(held))).isEqualTo(listed);
    }

    @Test
    void slotsThatANodeNoLongerHasAreCountedAndNotGiven() {
        CpuSlots slots = new CpuSlots(2000);
        slots.add(2500, List.of(0, 3, 1));

        assertThat(slots.take(500)).containsExactly(1);
        assertThat(slots.take(1000)).containsExactly(0);
    }
}
