package io.tarn.event.usage;

import io.tarn.api.v1.Statistic;
import io.tarn.kit.rules.Rule;

/** The values of one metric over some time, which are {@code count} 15-second slots and at least one. */
@Rule
record Cell(double minimum, double mean, double maximum, long count) {
    static Cell of(double value) {
        return new Cell(value, value, value, 1);
    }

    Cell and(Cell other) {
        long both = count + other.count;
        return new Cell(
                Math.min(minimum, other.minimum),
                mean + (other.mean - mean) * other.count / both,
                Math.max(maximum, other.maximum),
                both);
    }

    double value(Statistic statistic) {
        return switch (statistic) {
            case MINIMUM -> minimum;
            case MAXIMUM -> maximum;
            default -> mean;
        };
    }
}
