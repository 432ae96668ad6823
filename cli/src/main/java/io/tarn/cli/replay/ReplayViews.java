package io.tarn.cli.replay;

import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Table;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** Each mode's table. */
final class ReplayViews {
    private ReplayViews() {}

    static List<String> fills(List<Fill.Summary> results) {
        return new Table<Fill.Summary>()
                .column("POLICY", Fill.Summary::policy)
                .column("PLACED", fill -> fill.placed() + " of " + fill.jobs())
                .column("GPU", fill -> percent(fill.gpuPercent()))
                .column("CPU", fill -> percent(fill.cpuPercent()))
                .column("MEMORY", fill -> percent(fill.memoryPercent()))
                .column("8-GPU JOBS", fill -> fill.eightGpuJobsPlaced() + " of " + fill.eightGpuJobs())
                .lines(results);
    }

    static List<String> seeded(List<SeededFills.Summary> results) {
        return new Table<SeededFills.Summary>()
                .column("POLICY", SeededFills.Summary::policy)
                .column("SEEDS", test -> test.runs().size())
                .column("GPU", test -> percent(test.gpuPercent()))
                .column("LOWEST", test -> percent(test.lowestGpuPercent()))
                .column("HIGHEST", test -> percent(test.highestGpuPercent()))
                .column(
                        "8-GPU JOBS",
                        test -> String.format(
                                Locale.ROOT, "%.1f of %.1f", test.eightGpuJobsPlaced(), test.eightGpuJobs()))
                .lines(results);
    }

    static List<String> timed(List<Timeline.Summary> results) {
        return new Table<Timeline.Summary>()
                .column("SCENARIO", Timeline.Summary::scenario)
                .column("POLICY", Timeline.Summary::policy)
                .column("NODES", Timeline.Summary::nodes)
                .column("MEAN WAIT", run -> wait(run, Timeline.Waits::mean))
                .column("MEDIAN", run -> wait(run, Timeline.Waits::median))
                .column("P95", run -> wait(run, Timeline.Waits::p95))
                .column("MAX", run -> wait(run, Timeline.Waits::max))
                .column("NEVER STARTED", run -> run.neverStarted() + " of " + run.jobs())
                .column("GPU", run -> percent(run.gpuPercent()))
                .column("PEAK", run -> percent(run.peakGpuPercent()))
                .column("CPU", run -> percent(run.cpuPercent()))
                .column("MEMORY", run -> percent(run.memoryPercent()))
                .lines(results);
    }

    private static String wait(Timeline.Summary run, ToDoubleFunction<Timeline.Waits> figure) {
        Timeline.Waits waits = run.waitSeconds();
        return waits == null ? "" : Cells.duration(Math.round(figure.applyAsDouble(waits)));
    }

    private static String percent(double percent) {
        return String.format(Locale.ROOT, "%.2f%%", percent);
    }
}
