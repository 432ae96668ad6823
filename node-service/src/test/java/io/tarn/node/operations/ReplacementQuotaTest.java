package io.tarn.node.operations;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplacementQuotaTest {
    private final ReplacementQuota quota = new ReplacementQuota(20, 5);

    @ParameterizedTest
    @CsvSource({"1, 1, 1", "4, 1, 1", "19, 3, 1", "20, 4, 1", "40, 8, 2", "100, 20, 5", "5000, 1000, 250"})
    void sharesAreRoundedDownToAtLeastOne(int nodes, int daily, int concurrent) {
        assertThat(List.of(quota.daily(nodes), quota.concurrent(nodes))).containsExactly(daily, concurrent);
    }

    @ParameterizedTest
    @CsvSource({
        "4, 0, 0, 1,",
        "4, 1, 0, 1, REPLACE_CONCURRENT_LIMIT",
        "4, 0, 1, 1, REPLACE_DAILY_LIMIT",
        "4, 0, 0, 2, REPLACE_DAILY_LIMIT",
        "40, 0, 0, 3, REPLACE_CONCURRENT_LIMIT",
        "40, 1, 6, 1,",
        "40, 1, 7, 1, REPLACE_DAILY_LIMIT"
    })
    void theLimitThatIsInTheWayIsNamed(int nodes, int running, int doneToday, int asked, Reason reason) {
        assertThat(quota.check(new ReplacementQuota.Use(nodes, running, doneToday), asked)
                        .map(Refusal::reason))
                .isEqualTo(Optional.ofNullable(reason));
    }
}
