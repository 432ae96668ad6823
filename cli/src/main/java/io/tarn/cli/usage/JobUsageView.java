package io.tarn.cli.usage;

import io.tarn.api.v1.Held;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobResources;
import io.tarn.api.v1.JobUsage;
import io.tarn.api.v1.Metric;
import io.tarn.api.v1.Money;
import io.tarn.api.v1.RunUsage;
import io.tarn.api.v1.Spread;
import io.tarn.api.v1.UsageHistory;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Details;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What a job asked for, drawn against what it used, and the advice. */
record JobUsageView(Job job, JobUsage usage, UsageHistory history, Drawing drawing) {
    private static final String ROW = "%-12s%-11s%-9s%s";
    private static final Set<JobUsage.Verdict> CHANGES = Set.of(JobUsage.Verdict.LESS, JobUsage.Verdict.MORE);

    List<String> lines() {
        Held asked = usage.getAsked();
        RunUsage used = usage.getUsed();
        List<String> lines = new ArrayList<>(List.of(heading()));
        draw(lines, "CPUs", Metric.CPU_USED_MILLIS, asked.getCpuMillis(), used.hasCpuMillis(), used.getCpuMillis());
        draw(
                lines,
                "Memory",
                Metric.MEMORY_USED_BYTES,
                (double) asked.getMemoryBytes(),
                used.hasMemoryBytes(),
                used.getMemoryBytes());
        if (asked.getAcceleratorMillis() > 0) {
            double share = Math.min(1, asked.getAcceleratorMillis() / 1000.0);
            long memory = used.getAcceleratorsList().stream()
                    .mapToLong(RunUsage.AcceleratorUse::getMemoryTotalBytes)
                    .sum();
            draw(
                    lines,
                    "GPU use",
                    Metric.ACCELERATOR_UTILIZATION_PERCENT,
                    100 * share,
                    used.hasAcceleratorUtilizationPercent(),
                    used.getAcceleratorUtilizationPercent());
            draw(
                    lines,
                    "GPU memory",
                    Metric.ACCELERATOR_MEMORY_USED_BYTES,
                    memory * share,
                    used.hasAcceleratorMemoryBytes(),
                    used.getAcceleratorMemoryBytes());
        }
        lines.add("");
        lines.addAll(advice().lines());
        return lines;
    }

    private String heading() {
        String time = usage.getUsed().hasDuration()
                ? ", measured for "
                        + Cells.duration(usage.getUsed().getDuration().getSeconds())
                : "";
        String each = job.hasTasks()
                ? " Amounts are for each task."
                : job.getNodeCount() > 1 ? " Amounts are for each node." : "";
        return (job.hasTasks() ? "Array " : "Job ") + usage.getJob()
                + (usage.getName().isEmpty() ? "" : " (" + usage.getName() + ")") + ": " + job.getState() + time + "."
                + each;
    }

    /** What was asked is 0 where it is not known. */
    private void draw(List<String> lines, String title, Metric metric, double asked, boolean known, Spread used) {
        Measure measure = Measure.of(metric);
        double top = Math.max(asked, used.getPeak());
        List<List<String>> rows = new ArrayList<>();
        if (asked > 0) {
            rows.add(List.of("asked", measure.show(asked), drawing.bar(asked, top)));
        }
        if (known) {
            rows.add(List.of("minimum", measure.show(used.getMinimum()), drawing.bar(used.getMinimum(), top)));
            rows.add(List.of("average", measure.show(used.getAverage()), drawing.bar(used.getAverage(), top)));
            rows.add(List.of("peak", measure.show(used.getPeak()), drawing.bar(used.getPeak(), top)));
        } else {
            rows.add(List.of("not measured", "", ""));
        }
        // A history sums the amounts of a job's nodes.
        double height = measure == Measure.PERCENT ? 100 : top * Math.max(1, job.getNodeCount());
        history.getSeriesList().stream()
                .filter(series -> series.getMetric() == metric && series.getPointsCount() > 0)
                .forEach(series ->
                        rows.add(List.of("over time", "", drawing.sparkline(history, series.getPointsList(), height))));
        lines.add("");
        for (int i = 0; i < rows.size(); i++) {
            List<String> row = rows.get(i);
            lines.add(ROW.formatted(i == 0 ? title : "", row.get(0), row.get(1), row.get(2))
                    .stripTrailing());
        }
    }

    private Details advice() {
        Details details = new Details();
        for (JobUsage.Advice advice : usage.getAdviceList()) {
            String resource = switch (advice.getResource()) {
                case CPU -> "CPUs";
                case MEMORY -> "Memory";
                case ACCELERATORS -> "GPUs";
                default -> "Other";
            };
            details.field(resource, advice.getMessage());
        }
        details.field("Based on", Cells.count(usage.getRunsConsidered(), "measured run"));
        if (usage.getAdviceList().stream().anyMatch(advice -> CHANGES.contains(advice.getVerdict()))) {
            JobResources next = usage.getNextRequest();
            boolean gpus = usage.getAsked().getAcceleratorMillis() > 0
                    || !next.getGpu().matches("0?");
            details.field(
                    "Next time",
                    "--cpus " + next.getCpu() + " --memory " + next.getMemory()
                            + (gpus ? " --gpus " + next.getGpu() : ""));
            saving(details);
        }
        return details;
    }

    private void saving(Details details) {
        if (!usage.hasSaving()) {
            details.field("Saving", "not known, since its node's flavor has no price");
        } else if (job.getExclusive()) {
            details.field("Saving", "none while it holds whole nodes with --exclusive");
        } else {
            boolean dearer = usage.getSaving().getAmount().startsWith("-")
                    || usage.getHourlySaving().getAmount().startsWith("-");
            details.field(
                    dearer ? "Extra cost" : "Saving",
                    unsigned(usage.getSaving()) + " for " + (job.hasTasks() ? "an array" : "a run") + " this long ("
                            + unsigned(usage.getHourlySaving()) + " an hour on each node)");
        }
    }

    private static String unsigned(Money money) {
        return Cells.money(money).replaceFirst("^-", "");
    }
}
