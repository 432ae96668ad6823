package io.tarn.contracts;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ElapsedTest {
    @ParameterizedTest
    @CsvSource({"0,false", "999,false", "1000,true", "-999,false", "-1000,true"})
    void aSecondPassesInEitherDirection(long millis, boolean passed) {
        assertThat(Elapsed.hasPassed(Duration.ofSeconds(1), Instant.EPOCH, Instant.ofEpochMilli(millis)))
                .isEqualTo(passed);
    }
}
