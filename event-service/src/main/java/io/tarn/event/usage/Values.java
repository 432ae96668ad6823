package io.tarn.event.usage;

import io.tarn.api.v1.Metric;
import io.tarn.kit.rules.Rule;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The metrics of one thing at one instant, or of several things together. What is unknown takes no part. */
@Rule
final class Values {
    static final List<Metric> METRICS = Stream.of(Metric.values())
            .filter(metric -> metric != Metric.METRIC_UNSPECIFIED && metric != Metric.UNRECOGNIZED)
            .toList();
    private static final int UTILIZATION = Metric.ACCELERATOR_UTILIZATION_PERCENT_VALUE;
    private static final int TEMPERATURE = Metric.ACCELERATOR_TEMPERATURE_CELSIUS_VALUE;

    /** By the metric's number. NaN is unknown. */
    private final double[] amounts = new double[METRICS.size() + 1];
    /** How much of accelerators, in thousandths, the utilisation is the mean of. */
    private long weight;

    Values() {
        Arrays.fill(amounts, Double.NaN);
    }

    Values set(Metric metric, double value) {
        return set(metric, true, value);
    }

    Values set(Metric metric, boolean known, double value) {
        if (known && Double.isFinite(value)) {
            amounts[metric.getNumber()] = value;
        }
        return this;
    }

    Values weighing(long acceleratorMillis) {
        weight = acceleratorMillis;
        return this;
    }

    boolean has(Metric metric) {
        return !Double.isNaN(get(metric));
    }

    double get(Metric metric) {
        return amounts[metric.getNumber()];
    }

    long weight() {
        return Double.isNaN(amounts[UTILIZATION]) ? 0 : Math.max(weight, 1);
    }

    /** Amounts are summed, utilisation is averaged over the accelerators, and the highest temperature is taken. */
    void add(Values other) {
        long both = weight() + other.weight();
        for (int metric = 1; metric < amounts.length; metric++) {
            double mine = amounts[metric];
            double theirs = other.amounts[metric];
            if (Double.isNaN(mine)) {
                amounts[metric] = theirs;
            } else if (!Double.isNaN(theirs)) {
                amounts[metric] = switch (metric) {
                    case UTILIZATION -> mine + (theirs - mine) * other.weight() / both;
                    case TEMPERATURE -> Math.max(mine, theirs);
                    default -> mine + theirs;
                };
            }
        }
        weight = both;
    }
}
