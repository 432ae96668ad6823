package io.tarn.node.health;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlappingTest {
    @ParameterizedTest
    @CsvSource({"0 10 59, true", "0 10 60, false", "0 50 100 109, true", "0 61 122 183, false"})
    void threeFaultsWithinAnyHourAreFlapping(String minutes, boolean flaps) {
        Flapping rule = new Flapping(3, Duration.ofHours(1));
        List<Instant> starts = List.of();
        for (String minute : List.of(minutes.split(" "))) {
            starts = rule.after(starts, Instant.EPOCH.plus(Duration.ofMinutes(Long.parseLong(minute))));
        }
        assertThat(rule.isShownBy(starts)).isEqualTo(flaps);
    }
}
