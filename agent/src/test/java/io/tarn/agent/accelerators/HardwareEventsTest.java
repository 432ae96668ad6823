package io.tarn.agent.accelerators;

import static io.tarn.agent.accelerators.Reports.reading;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.AcceleratorReading;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HardwareEventsTest {
    private static final String GPU = "uuid: 'a' pci_bus_id: '00000000:3B:00.0' healthy: true ";

    private final HardwareEvents events = new HardwareEvents(Duration.ofMinutes(60));

    @ParameterizedTest
    @ValueSource(ints = {48, 64, 79, 95, 119})
    void anXidOfHardwareMarksItsOwnGpuUntilItIsOld(int code) {
        log(code, 0);
        log(13, 1);

        assertThat(judge(GPU, 59).getProblem()).contains("Xid " + code);
        assertThat(judge("uuid: 'b' pci_bus_id: '00000001:3B:00.0' healthy: true", 59)
                        .getHealthy())
                .isTrue();
        assertThat(judge(GPU, 60)).isEqualTo(reading(GPU + "last_xid: 13"));
        log(code, 61);
        assertThat(judge(GPU, 120).getHealthy()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 13, 31, 43, 45, 63, 68, 69, 94, 109, 9999})
    void anyOtherXidIsOnlyShown(int code) {
        log(code, 0);

        assertThat(judge(GPU, 0)).isEqualTo(reading(GPU + "last_xid: " + code));
    }

    @Test
    void uncorrectableErrorsMarkItUntilTheyAreOldOrItIsReset() {
        assertThat(withErrors(1, 0).getProblem()).contains("1 uncorrectable ECC error ");
        assertThat(judge(GPU, 30).getHealthy()).as("while the count is unknown").isFalse();
        assertThat(withErrors(1, 59).getHealthy()).isFalse();
        assertThat(withErrors(1, 60).getHealthy()).isTrue();
        assertThat(withErrors(2, 100).getHealthy()).isFalse();
        assertThat(withErrors(0, 101).getHealthy()).isTrue();
    }

    @Test
    void errorsOfLongAgoAndCorrectedOnesMarkNothing() {
        String counts = "ecc_uncorrected_errors: 0 lifetime_ecc_uncorrected_errors: 7 ecc_corrected_errors: 900";

        assertThat(judge(GPU + counts, 0)).isEqualTo(reading(GPU + counts));
    }

    private AcceleratorReading withErrors(int count, int minute) {
        return judge(GPU + "ecc_uncorrected_errors: " + count, minute);
    }

    private AcceleratorReading judge(String fields, int minute) {
        return events.judge(reading(fields), at(minute));
    }

    private void log(int code, int minute) {
        events.logged(List.of(Xid.in("NVRM: Xid (PCI:0000:3b:00): " + code + ", pid=1, words", at(minute))
                .orElseThrow()));
    }

    private static Instant at(int minute) {
        return Instant.EPOCH.plusSeconds(60L * minute);
    }
}
