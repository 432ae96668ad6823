package io.tarn.agent.usage;

import io.tarn.api.v1.RunUsage;
import io.tarn.api.v1.Spread;

/**
 * A run's CPU time so far.
 *
 * @param seconds all that it has used
 * @param markAge the run's age at the end of the last interval in the series
 * @param markSeconds what it had used by then
 */
record CpuTally(Series millis, double seconds, double markAge, double markSeconds) {
    static final CpuTally EMPTY = new CpuTally(Series.EMPTY, 0, 0, 0);

    /** A limit is kept over periods of 0.1 s, so in a shorter time a run can seem to pass it by far. */
    private static final double SHORTEST_INTERVAL = 0.9;

    /** One more period than fits the shortest interval, and the kernel's slack. */
    private static final double MOST_OVERSHOOT = 1.25;

    /** A sum over processes falls when one leaves without being waited for. */
    CpuTally and(double age, double usedSeconds) {
        double total = Math.max(seconds, usedSeconds);
        double interval = age - markAge;
        return interval < SHORTEST_INTERVAL
                ? new CpuTally(millis, total, markAge, markSeconds)
                : new CpuTally(millis.and(1000 * (total - markSeconds) / interval, interval), total, age, total);
    }

    /** A rate that is a little over the limit, if there is one, comes only from where the samples fell in its periods. */
    static RunUsage within(int limitMillis, RunUsage usage) {
        Spread seen = usage.getCpuMillis();
        if (limitMillis == 0 || seen.getPeak() <= limitMillis || seen.getPeak() > limitMillis * MOST_OVERSHOOT) {
            return usage;
        }
        return usage.toBuilder()
                .setCpuMillis(Spread.newBuilder()
                        .setMinimum(Math.min(seen.getMinimum(), limitMillis))
                        .setAverage(Math.min(seen.getAverage(), limitMillis))
                        .setPeak(limitMillis))
                .build();
    }

    void describe(RunUsage.Builder usage, double age) {
        if (seconds > 0 && age > 0) {
            usage.setCpuSeconds(seconds).setCpuMillis(millis.around(1000 * seconds / age));
        }
    }
}
