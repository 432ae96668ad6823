package io.tarn.scheduler.benchmarks;

import io.tarn.scheduler.model.Allowance;
import io.tarn.scheduler.model.Placement;
import io.tarn.scheduler.model.Plan;
import io.tarn.scheduler.model.Ticket;
import java.time.Instant;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * In a full pool of 500 nodes, the next job ends and a cycle runs. Each job that starts is submitted again, so that the
 * queue keeps its length and its mix.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 3, time = 2)
@Measurement(iterations = 5, time = 2)
@Fork(
        value = 1,
        jvmArgs = {"-XX:+UseSerialGC", "-Xms1g", "-Xmx1g"})
public class BlockedCycleBenchmark {
    private record End(Instant time, Ticket job) {}

    @Param
    public Workload.Shapes mix;

    /** Whether each user may run one job at a time, so that the jobs wait for that limit and not for room. */
    @Param({"false", "true"})
    public boolean limited;

    @Param({"50", "1000"})
    public int users;

    @Param({"10000", "100000"})
    public int queued;

    private final Queue<End> ends = new PriorityQueue<>(Comparator.comparing(End::time));
    private Workload workload;

    @Setup
    public void fill() {
        workload = new Workload(500, users, mix);
        if (limited) {
            workload.limitEachUserToOneJob();
        }
        for (int job = 0; job < queued; job++) {
            workload.submit();
        }
        cycle(Instant.EPOCH);
    }

    @Benchmark
    public Plan cycleAfterAnEnd() {
        End end = ends.remove();
        workload.scheduler.release(end.job().id(), end.time());
        return cycle(end.time());
    }

    private Plan cycle(Instant now) {
        Plan plan = workload.scheduler.cycle(now, Allowance.unlimited());
        for (Placement started : plan.starts()) {
            Ticket job = started.job();
            ends.add(new End(
                    now.plusMillis(workload.random.nextLong(job.timeLimit().toMillis())), job));
            workload.submit(job.account(), job.demand(), job.timeLimit());
        }
        return plan;
    }
}
