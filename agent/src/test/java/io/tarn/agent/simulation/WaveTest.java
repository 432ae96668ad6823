package io.tarn.agent.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.tarn.api.v1.Spread;
import java.util.DoubleSummaryStatistics;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WaveTest {
    private static final int STEPS = 5000;

    @Test
    void itsSummaryIsWhatCloseSamplesWouldGive() {
        Random random = new Random(1);
        for (int attempt = 0; attempt < 100; attempt++) {
            Wave wave = new Wave(random.nextDouble(100), random.nextDouble(), random.nextDouble(100, 600));
            double seconds = random.nextDouble(1500);
            double level = random.nextDouble(100);
            double[] samples = IntStream.rangeClosed(0, STEPS)
                    .mapToDouble(step -> wave.at(seconds * step / STEPS))
                    .toArray();
            DoubleSummaryStatistics sampled = DoubleStream.of(samples).summaryStatistics();
            long below = DoubleStream.of(samples).filter(value -> value < level).count();

            Spread spread = wave.until(seconds);

            assertThat(spread.getPeak()).isEqualTo(sampled.getMax());
            assertThat(spread.getAverage()).isCloseTo(sampled.getAverage(), within(0.05));
            assertThat(spread.getMinimum()).isCloseTo(sampled.getMin(), within(0.05));
            assertThat(wave.secondsBelow(level, seconds)).isCloseTo(seconds * below / STEPS, within(seconds / 100));
        }
    }
}
