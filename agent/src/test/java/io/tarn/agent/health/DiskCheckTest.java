package io.tarn.agent.health;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;

class DiskCheckTest {
    @Test
    void isFullBelowTheThresholdAndUntilHalfAsMuchAgainIsFree() {
        List<Long> free = List.of(100L, 99L, 100L, 149L, 150L, 100L, 0L);
        Iterator<Long> readings = free.iterator();
        DiskCheck check = new DiskCheck(Path.of("/jobs"), 100, readings::next);

        assertThat(free.stream().map(reading -> check.run().isPresent()))
                .containsExactly(false, true, true, true, false, false, true);
    }

    @Test
    void isNeverFullWithAThresholdOfNothing() {
        assertThat(new DiskCheck(Path.of("/jobs"), 0, () -> 0).run()).isEmpty();
    }
}
