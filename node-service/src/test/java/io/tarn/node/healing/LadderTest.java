package io.tarn.node.healing;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LadderTest {
    @ParameterizedTest
    @CsvSource({
        "UNTRIED, faulty, NONE",
        "UNTRIED, faulty lasting, ISOLATE",
        "UNTRIED, faulty lasting busy, ISOLATE",
        "UNTRIED, faulty lasting tripped, NONE",
        "ISOLATED, faulty lasting, REBOOT",
        "ISOLATED, faulty lasting busy, NONE",
        "ISOLATED, faulty lasting flapping, REPLACE",
        "TRIED, faulty lasting, REPLACE",
        "BARRED, faulty lasting tripped, NONE",
        "LEFT_ALONE, faulty lasting, NONE",
        "LEFT_ALONE, tripped, RELEASE",
        "UNTRIED, busy, NONE"
    })
    void itRequeuesThenRebootsThenReplaces(Ladder.Rung rung, String is, Ladder.Action action) {
        assertThat(Ladder.next(new Ladder.Facts(
                        rung,
                        is.contains("faulty"),
                        is.contains("lasting"),
                        is.contains("flapping"),
                        is.contains("busy"),
                        is.contains("tripped"))))
                .isEqualTo(action);
    }
}
