package io.tarn.node.runs;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.RunReading;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdlenessTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    private final Idleness begun = Idleness.after(Optional.empty(), false, TIMEOUT, Instant.EPOCH);

    @Test
    void aRunThatIsSeenIdleThroughoutIsOverAtItsTimeout() {
        assertThat(at(at(begun, 30, false), 59, false).isOver()).isFalse();
        assertThat(at(at(begun, 30, false), 60, false).isOver()).isTrue();
    }

    @Test
    void activityStartsTheCountAgain() {
        assertThat(at(at(begun, 30, true), 89, false).isOver()).isFalse();
        assertThat(at(at(begun, 30, true), 90, false).isOver()).isTrue();
    }

    @Test
    void soDoesATimeInWhichItWasNotSeen() {
        assertThat(at(begun, 3_600, false).deadline()).isEqualTo(Instant.ofEpochSecond(3_660));
    }

    @ParameterizedTest
    @CsvSource({
        "99,4000,4,false",
        "100,4000,0,true",
        "0,4000,5,true",
        "50,100,0,true",
        "0,1,0,false",
        ",4000,5,true",
        ",4000,0,"
    })
    void computingIsActivity(Integer usedMillis, int heldMillis, double acceleratorPercent, Boolean busy) {
        RunReading.Builder reading = RunReading.newBuilder().setAcceleratorUtilizationPercent(acceleratorPercent);
        Optional.ofNullable(usedMillis).ifPresent(reading::setCpuMillis);

        assertThat(Idleness.isBusy(reading.build(), heldMillis)).isEqualTo(Optional.ofNullable(busy));
    }

    private static Idleness at(Idleness before, int second, boolean active) {
        return Idleness.after(Optional.of(before), active, TIMEOUT, Instant.ofEpochSecond(second));
    }
}
