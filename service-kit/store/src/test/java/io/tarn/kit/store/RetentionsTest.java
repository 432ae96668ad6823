package io.tarn.kit.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RetentionsTest {
    @Test
    void aRetentionIsALengthOfTimeOrForever() {
        assertThat(Retentions.parse("TARN_KEPT", "90d")).contains(Duration.ofDays(90));
        assertThat(Retentions.parse("TARN_KEPT", "24h")).contains(Duration.ofDays(1));
        assertThat(Retentions.parse("TARN_KEPT", "Forever")).isEmpty();
    }

    /** A bare number would be seconds, and a 0 that was meant as no limit would delete everything. */
    @ParameterizedTest
    @ValueSource(strings = {"0", "365", "-5d", "23h", "36501d", "1y", "never", " ", "99999999999999999999"})
    void anythingElseIsRefusedByTheSettingsName(String text) {
        assertThatThrownBy(() -> Retentions.parse("TARN_KEPT", text))
                .hasMessageStartingWith("TARN_KEPT must be from 1d to 36500d, or forever");
    }
}
