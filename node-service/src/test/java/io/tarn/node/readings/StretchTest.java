package io.tarn.node.readings;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import org.junit.jupiter.api.Test;

class StretchTest {
    private static final Duration INTERVAL = Duration.ofSeconds(15);
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    @Test
    void readingsThatJitterStandForOneIntervalEach() {
        Random random = new Random(1);
        Stretch last = Stretch.first(START, INTERVAL);
        for (int i = 1; i < 1_000; i++) {
            Stretch next = last.next(START.plusMillis(i * 15_000L + random.nextInt(-3_500, 3_500)), INTERVAL);

            assertThat(next.start()).isEqualTo(last.end());
            assertThat(next.end()).isEqualTo(last.end().plus(INTERVAL));
            last = next;
        }
    }

    @Test
    void atAnyPaceStretchesNeverOverlapStayNearTheirReadingAndPartOnlyWhereOneWasMissed() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            int shortest = random.nextInt(1, 20_000);
            int longest = shortest + random.nextInt(1, 20_000);
            Stretch last = Stretch.first(START, INTERVAL);
            for (int i = 0; i < 100; i++) {
                int pause = random.nextInt(shortest, longest);
                Stretch next = last.next(last.measured().plusMillis(pause), INTERVAL);

                assertThat(next.start()).as("seed %d", seed).isBetween(last.end(), next.end());
                assertThat(next.start().equals(last.end())).isEqualTo(pause <= 22_500);
                assertThat(Duration.between(next.measured(), next.end()).abs())
                        .isLessThanOrEqualTo(INTERVAL.dividedBy(2));
                last = next;
            }
        }
    }

    @Test
    void aWrongClockGivesWayToTheTimeOfArrival() {
        assertThat(Stretch.plausible(START.minusSeconds(2), START)).isEqualTo(START.minusSeconds(2));
        assertThat(Stretch.plausible(START.minusSeconds(60), START)).isEqualTo(START);
        assertThat(Stretch.plausible(START.plusSeconds(1), START)).isEqualTo(START);
    }
}
