package io.tarn.system.benchmarks.jobs;

import java.util.Locale;
import java.util.stream.DoubleStream;

/** What one round measured. A figure that was not measured is NaN. */
record Figures(double startMillis, double slowStartMillis, double runASecond, double acceptedASecond) {
    /** Interpolated between the two nearest values. */
    static double percentile(int percent, DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        if (sorted.length == 0) {
            return Double.NaN;
        }
        double place = (sorted.length - 1) * percent / 100.0;
        double below = sorted[(int) place];
        return below + (sorted[(int) Math.ceil(place)] - below) * (place - Math.floor(place));
    }

    static String format(double figure) {
        return Double.isNaN(figure) ? "-" : String.format(Locale.ROOT, figure < 20 ? "%.1f" : "%.0f", figure);
    }

    String describe() {
        return "%s run/s, %s accepted/s, submit to start %s ms (95th percentile %s)"
                .formatted(format(runASecond), format(acceptedASecond), format(startMillis), format(slowStartMillis));
    }
}
