package io.tarn.scheduler.benchmarks;

import io.tarn.scheduler.model.Allowance;
import io.tarn.scheduler.model.Ticket;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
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

/** One job is learnt from, queued and placed, and random jobs end so that 80% of the accelerators stay in use. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 3, time = 2)
@Measurement(iterations = 5, time = 2)
@Fork(
        value = 1,
        jvmArgs = {"-XX:+UseSerialGC", "-Xms1g", "-Xmx1g"})
public class PlacementBenchmark {
    @Param
    public Workload.Shapes mix;

    @Param({"500", "5000"})
    public int nodes;

    private final List<Ticket> running = new ArrayList<>();
    private Workload workload;
    private long heldMillis;
    private Instant now = Instant.EPOCH;

    @Setup
    public void fill() {
        workload = new Workload(nodes, 50, mix);
        for (int job = 0; job < 8 * nodes; job++) {
            place();
        }
    }

    /** The odd job that has no room is withdrawn, and its time is counted with the next one's. */
    @Benchmark
    public Ticket place() {
        now = now.plusMillis(1);
        while (heldMillis > workload.acceleratorMillis() * 0.8) {
            Collections.swap(running, workload.random.nextInt(running.size()), running.size() - 1);
            Ticket ended = running.remove(running.size() - 1);
            workload.scheduler.release(ended.id(), now);
            heldMillis -= ended.demand().acceleratorMillis();
        }
        Ticket job = workload.submit();
        while (workload.scheduler.cycle(now, Allowance.unlimited()).starts().isEmpty()) {
            workload.scheduler.dequeue(job);
            job = workload.submit();
        }
        running.add(job);
        heldMillis += job.demand().acceleratorMillis();
        return job;
    }
}
