package io.tarn.cli.replay;

import io.tarn.scheduler.model.Load;
import io.tarn.scheduler.model.Placement;
import io.tarn.scheduler.model.Slot;
import io.tarn.scheduler.model.Ticket;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Jobs placed one at a time, in order. None leaves, and none is tried twice. */
record Fill(Policy policy, Load capacity, List<Outcome> outcomes) {
    private static final int EIGHT_GPUS = 8_000;

    /** With no slot if the job did not fit. */
    record Outcome(TraceJob job, Optional<Slot> slot) {
        boolean isPlaced() {
            return slot.isPresent();
        }
    }

    /** The JSON's own shape. Jobs with more than eight GPUs count among those with eight. */
    record Summary(
            String policy,
            int jobs,
            long placed,
            long eightGpuJobs,
            long eightGpuJobsPlaced,
            double gpuPercent,
            double cpuPercent,
            double memoryPercent) {}

    static Fill run(List<TraceNode> nodes, List<TraceJob> jobs, Policy policy) {
        ReplayedPool pool = new ReplayedPool(nodes, policy);
        List<Outcome> outcomes = new ArrayList<>();
        for (TraceJob job : jobs) {
            Ticket ticket = pool.submit(outcomes.size() + 1, job.demand(), Ticket.NO_TIME_LIMIT);
            List<Placement> started = pool.start(Instant.EPOCH);
            if (started.isEmpty()) {
                pool.withdraw(ticket);
            }
            outcomes.add(new Outcome(
                    job, started.stream().map(start -> start.slots().get(0)).findFirst()));
        }
        return new Fill(policy, ReplayedPool.capacity(nodes), outcomes);
    }

    Summary summary() {
        Load held = outcomes.stream()
                .filter(Outcome::isPlaced)
                .map(outcome -> outcome.job().demand().load())
                .reduce(Load.NONE, Load::plus);
        List<Outcome> large = outcomes.stream()
                .filter(outcome -> outcome.job().demand().acceleratorMillis() >= EIGHT_GPUS)
                .toList();
        return new Summary(
                policy.label(),
                outcomes.size(),
                held.jobs(),
                large.size(),
                large.stream().filter(Outcome::isPlaced).count(),
                Figures.percent((double) held.acceleratorMillis(), (double) capacity.acceleratorMillis()),
                Figures.percent((double) held.cpuMillis(), (double) capacity.cpuMillis()),
                Figures.percent((double) held.memoryBytes(), (double) capacity.memoryBytes()));
    }
}
