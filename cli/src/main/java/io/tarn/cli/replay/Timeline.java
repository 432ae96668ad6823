package io.tarn.cli.replay;

import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Load;
import io.tarn.scheduler.model.Placement;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.nodes.NodeUse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Jobs arrive, wait, run and leave on a simulated clock, until the last has ended. */
final class Timeline {
    /** The JSON's own shape. Use is averaged from the first arrival to the last end. */
    record Summary(
            String scenario,
            String policy,
            int nodes,
            long gpus,
            int jobs,
            int neverStarted,
            @Nullable Waits waitSeconds,
            double spanSeconds,
            double gpuPercent,
            double peakGpuPercent,
            double cpuPercent,
            double memoryPercent) {}

    /** Of the jobs that started. Percentiles are by nearest rank. */
    record Waits(double mean, double median, double p95, double max) {
        static @Nullable Waits of(List<Double> seconds) {
            if (seconds.isEmpty()) {
                return null;
            }
            List<Double> sorted = seconds.stream().sorted().toList();
            double mean = sorted.stream().mapToDouble(wait -> wait).average().orElseThrow();
            return new Waits(Figures.rounded(mean), rank(sorted, 50), rank(sorted, 95), rank(sorted, 100));
        }

        private static double rank(List<Double> sorted, long percent) {
            return sorted.get((int) ((sorted.size() * percent + 99) / 100) - 1);
        }
    }

    private record End(Instant time, Ticket job) {}

    private final List<TraceNode> nodes;
    private final Policy policy;
    private final ReplayedPool pool;
    private final Queue<End> ends = new PriorityQueue<>(
            Comparator.comparing(End::time).thenComparingLong(end -> end.job().sequence()));
    /** By sequence, less one. */
    private final List<TimedJob> submitted = new ArrayList<>();

    private final List<Double> waits = new ArrayList<>();
    private Instant now = Instant.EPOCH;
    private Load held = Load.NONE;
    private long peakGpuMillis;
    private double gpuSeconds;
    private double cpuSeconds;
    private double memorySeconds;

    private Timeline(List<TraceNode> nodes, Policy policy) {
        this.nodes = nodes;
        this.policy = policy;
        pool = new ReplayedPool(nodes, policy);
    }

    /** With {@code timeLimits}, each job gives its duration as its limit, which lets the scheduler backfill. */
    static Summary run(String scenario, List<TraceNode> nodes, List<TimedJob> jobs, Policy policy, boolean timeLimits) {
        Timeline timeline = new Timeline(nodes, policy);
        timeline.play(accepted(nodes, jobs), timeLimits);
        return timeline.summary(scenario, jobs.size());
    }

    /** In the order of arrival, without those that a pool refuses because no node is large enough. */
    private static List<TimedJob> accepted(List<TraceNode> nodes, List<TimedJob> jobs) {
        List<NodeUse> kinds = nodes.stream()
                .map(node -> node.named(""))
                .distinct()
                .map(node -> new NodeUse(node.offer()))
                .toList();
        Map<Demand, Boolean> fits = new HashMap<>();
        return jobs.stream()
                .filter(timed -> fits.computeIfAbsent(
                        timed.job().demand(),
                        demand -> kinds.stream()
                                .anyMatch(kind ->
                                        kind.fits(demand) && kind.offer().suits(demand))))
                .sorted(Comparator.comparing(TimedJob::arrival))
                .toList();
    }

    private void play(List<TimedJob> jobs, boolean timeLimits) {
        while (submitted.size() < jobs.size() || !ends.isEmpty()) {
            advanceTo(Collections.min(List.of(nextArrival(jobs), nextEnd(), pool.nextWake(now))));
            while (nextEnd().equals(now)) {
                Ticket job = ends.remove().job();
                pool.end(job, now);
                held = held.minus(job.demand().load());
            }
            while (nextArrival(jobs).equals(now)) {
                TimedJob timed = jobs.get(submitted.size());
                submitted.add(timed);
                pool.submit(
                        submitted.size(), timed.job().demand(), timeLimits ? timed.duration() : Ticket.NO_TIME_LIMIT);
            }
            pool.start(now).forEach(this::started);
        }
    }

    private Instant nextArrival(List<TimedJob> jobs) {
        return submitted.size() == jobs.size()
                ? Ticket.NEVER
                : Instant.EPOCH.plus(jobs.get(submitted.size()).arrival());
    }

    private Instant nextEnd() {
        return ends.isEmpty() ? Ticket.NEVER : ends.element().time();
    }

    private void advanceTo(Instant next) {
        double seconds = seconds(Duration.between(now, next));
        gpuSeconds += held.acceleratorMillis() * seconds;
        cpuSeconds += held.cpuMillis() * seconds;
        memorySeconds += held.memoryBytes() * seconds;
        now = next;
    }

    private void started(Placement placement) {
        Ticket job = placement.job();
        TimedJob timed = submitted.get((int) job.sequence() - 1);
        waits.add(seconds(Duration.between(Instant.EPOCH.plus(timed.arrival()), now)));
        ends.add(new End(now.plus(timed.duration()), job));
        held = held.plus(job.demand().load());
        peakGpuMillis = Math.max(peakGpuMillis, held.acceleratorMillis());
    }

    private Summary summary(String scenario, int jobs) {
        Load capacity = ReplayedPool.capacity(nodes);
        double span = seconds(Duration.between(Instant.EPOCH, now));
        return new Summary(
                scenario,
                policy.label(),
                nodes.size(),
                capacity.acceleratorMillis() / 1000,
                jobs,
                jobs - waits.size(),
                Waits.of(waits),
                span,
                Figures.percent(gpuSeconds, capacity.acceleratorMillis() * span),
                Figures.percent((double) peakGpuMillis, (double) capacity.acceleratorMillis()),
                Figures.percent(cpuSeconds, capacity.cpuMillis() * span),
                Figures.percent(memorySeconds, capacity.memoryBytes() * span));
    }

    private static double seconds(Duration time) {
        return time.toMillis() / 1000.0;
    }
}
