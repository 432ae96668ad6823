package io.tarn.event.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.kit.rules.Decision;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WindowTest {
    private static final long NOW = 1_800_000_007;
    private static final Retention KEPT =
            new Retention(Duration.ofHours(1), Duration.ofDays(2), Duration.ofDays(35), Duration.ofDays(400));

    @ParameterizedTest
    @CsvSource({
        "1,1,15",
        "6,6,15",
        "24,24,60",
        "48,48,120",
        "72,1,300",
        "720,720,1800",
        "1000,1,3600",
        "8760,8760,43200"
    })
    void theDefaultPeriodIsTheShortestThatIsKeptAndFits(long hoursAgo, long hours, long period) {
        long start = NOW - hoursAgo * 3_600;

        assertThat(Window.of(start, start + hours * 3_600, OptionalLong.empty(), KEPT, NOW)
                        .orThrow()
                        .period())
                .isEqualTo(period);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            24 | 15 | period gives more than 1,440 points in this range. 60s would do.
            72 | 180 | period is no longer kept for startTime. 300s would do.
            1 | 20 | period must be a multiple of 15s. 15s would do.
            0 | 15 | startTime must be at least a second before endTime.
            """)
    void aPeriodThatCannotBeHadIsRefusedWithOneThatCan(long hoursAgo, long period, String message) {
        assertThatThrownBy(() -> Window.of(NOW - hoursAgo * 3_600, NOW, OptionalLong.of(period), KEPT, NOW)
                        .orThrow())
                .hasMessage(message);
    }

    @Test
    void anyRangeHasAWindowOfAtMost1440WholePeriods() {
        Random random = new Random(1);
        for (int i = 0; i < 10_000; i++) {
            long start = NOW - (long) Math.exp(random.nextDouble(21));
            long end = start + (long) Math.exp(random.nextDouble(24));
            Window window =
                    Window.of(start, end, OptionalLong.empty(), KEPT, NOW).orThrow();

            assertThat(window.points()).isBetween(1, Window.MOST_POINTS);
            assertThat(window.start() % window.period() + window.period() % window.tier().step)
                    .isZero();
            assertThat(Math.abs(window.start() - start)).isLessThan(window.period());
            assertThat(window.end() - end).isBetween(0L, window.period() - 1);
            assertThat(Window.of(start, end, OptionalLong.of(window.period()), KEPT, NOW))
                    .isEqualTo(Decision.accept(window));
        }
    }

    @Test
    void aTierMustOutlastTheRollUpsThatReadIt() {
        assertThatThrownBy(() ->
                        new Retention(Duration.ofHours(3), Duration.ofHours(3), KEPT.fiveMinutes(), KEPT.hourly()))
                .hasMessageStartingWith("TARN_USAGE_DETAIL_RETENTION must");
    }
}
