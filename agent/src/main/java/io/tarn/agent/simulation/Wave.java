package io.tarn.agent.simulation;

import io.tarn.api.v1.Spread;

/**
 * A simulated quantity that starts at its peak, dips and returns. Its past follows from the time alone, so nothing is
 * kept while a run lasts.
 *
 * @param dip the part of the peak that it loses at its lowest
 */
record Wave(double peak, double dip, double periodSeconds) {
    double at(double seconds) {
        return peak * (1 - dip * (1 - Math.cos(angle(seconds))) / 2);
    }

    /** From the start until then. */
    Spread until(double seconds) {
        double lowest = at(Math.min(seconds, periodSeconds / 2));
        double meanCosine = seconds > 0 ? Math.sin(angle(seconds)) / angle(seconds) : 1;
        return Spread.newBuilder()
                .setMinimum(lowest)
                .setAverage(Math.max(lowest, peak * (1 - dip * (1 - meanCosine) / 2)))
                .setPeak(peak)
                .build();
    }

    /** For how long it has been below the level, from the start until then. */
    double secondsBelow(double level, double seconds) {
        if (level > peak || level <= peak * (1 - dip)) {
            return level > peak ? seconds : 0;
        }
        double firstFall = Math.acos(Math.max(1 - 2 * (1 - level / peak) / dip, -1)) / angle(1);
        double eachPeriod = periodSeconds - 2 * firstFall;
        return Math.floor(seconds / periodSeconds) * eachPeriod
                + Math.min(Math.max(seconds % periodSeconds - firstFall, 0), eachPeriod);
    }

    Wave times(double factor) {
        return new Wave(peak * factor, dip, periodSeconds);
    }

    private double angle(double seconds) {
        return 2 * Math.PI * seconds / periodSeconds;
    }
}
