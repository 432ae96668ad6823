package io.tarn.event.prometheus;

import static io.tarn.event.prometheus.Family.counter;
import static io.tarn.event.prometheus.Family.gauge;

import io.tarn.api.v1.Held;
import io.tarn.api.v1.NodeReading;
import io.tarn.api.v1.RunReading;
import io.tarn.event.prometheus.Family.Subject;
import io.tarn.kit.rules.Rule;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The series of one run on one node: what it uses, and what it holds. */
@Rule
final class RunSeries {
    static final Group<RunReading> USED = new Group<>(
            node -> node.getReading().getRunsList().stream()
                    .map(run -> new Subject<>(labels(Labels.of(node), run), run)),
            List.of(
                    gauge(
                            "tarn_run_cpu_used_cores",
                            "CPUs that it kept busy, as an average since the reading before.",
                            RunReading::hasCpuMillis,
                            run -> run.getCpuMillis() / 1000.0),
                    counter(
                            "tarn_run_cpu_seconds_total",
                            "CPU time that it has used.",
                            run -> run.getSoFar().hasCpuSeconds(),
                            run -> run.getSoFar().getCpuSeconds()),
                    counter(
                            "tarn_run_cpu_throttled_seconds_total",
                            "Time for which its CPU limit has held it back.",
                            run -> run.getSoFar().hasThrottledSeconds(),
                            run -> run.getSoFar().getThrottledSeconds()),
                    gauge(
                            "tarn_run_memory_used_bytes",
                            "Memory that it uses.",
                            RunReading::hasMemoryBytes,
                            RunReading::getMemoryBytes),
                    gauge(
                            "tarn_run_memory_peak_bytes",
                            "The most memory that it has used.",
                            run -> run.getSoFar().hasMemoryBytes(),
                            run -> run.getSoFar().getMemoryBytes().getPeak()),
                    gauge(
                            "tarn_run_accelerator_utilization_ratio",
                            "The mean of its accelerators' utilisation.",
                            RunReading::hasAcceleratorUtilizationPercent,
                            run -> run.getAcceleratorUtilizationPercent() / 100),
                    gauge(
                            "tarn_run_accelerator_memory_used_bytes",
                            "Memory in use on its accelerators.",
                            RunReading::hasAcceleratorMemoryBytes,
                            RunReading::getAcceleratorMemoryBytes)));

    static final Group<Held> HELD = new Group<>(
            RunSeries::held,
            List.of(
                    gauge("tarn_run_cpu_held_cores", "CPUs that it asked for.", held -> held.getCpuMillis() / 1000.0),
                    gauge("tarn_run_memory_held_bytes", "Memory that it asked for.", Held::getMemoryBytes),
                    gauge(
                            "tarn_run_accelerators_held",
                            "Accelerators that it asked for, with a share as a fraction.",
                            held -> held.getAcceleratorMillis() / 1000.0)));

    private RunSeries() {}

    /** The label {@code job} is Prometheus's own. */
    static Labels labels(Labels place, RunReading run) {
        return place.with("job_id", run.getJob()).with("run_id", run.getRunId()).with("user", run.getUser());
    }

    private static Stream<Subject<Held>> held(NodeReading node) {
        List<RunReading> runs = node.getReading().getRunsList();
        Labels place = Labels.of(node);
        return IntStream.range(0, Math.min(runs.size(), node.getHeldCount()))
                .mapToObj(index -> new Subject<>(labels(place, runs.get(index)), node.getHeld(index)));
    }
}
