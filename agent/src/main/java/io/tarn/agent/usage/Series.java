package io.tarn.agent.usage;

import io.tarn.api.v1.Spread;
import java.util.Optional;

/**
 * A quantity over time.
 *
 * @param area the sum of each value times the seconds for which it held
 */
record Series(double minimum, double peak, double area, double seconds) {
    static final Series EMPTY = new Series(0, 0, 0, 0);

    Series and(double value, double lasting) {
        if (lasting <= 0) {
            return this;
        }
        return new Series(
                seconds == 0 ? value : Math.min(minimum, value),
                Math.max(peak, value),
                area + value * lasting,
                seconds + lasting);
    }

    Optional<Spread> spread() {
        return seconds == 0 ? Optional.empty() : Optional.of(around(area / seconds));
    }

    /** With an average that is known better than the samples give it. */
    Spread around(double average) {
        return Spread.newBuilder()
                .setMinimum(seconds == 0 ? average : Math.min(minimum, average))
                .setAverage(average)
                .setPeak(Math.max(peak, average))
                .build();
    }
}
