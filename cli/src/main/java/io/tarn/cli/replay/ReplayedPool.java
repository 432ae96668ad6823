package io.tarn.cli.replay;

import io.tarn.scheduler.Scheduler;
import io.tarn.scheduler.model.Account;
import io.tarn.scheduler.model.Allowance;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Load;
import io.tarn.scheduler.model.Placement;
import io.tarn.scheduler.model.QueuePolicy;
import io.tarn.scheduler.model.TaskArray;
import io.tarn.scheduler.model.Ticket;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The production scheduler with a trace's nodes, one queue and one user. */
final class ReplayedPool {
    private static final Account ACCOUNT = new Account(QueuePolicy.DEFAULT, "replay");
    /** With one user, fair share decides nothing. */
    private static final Duration HALF_LIFE = Duration.ofDays(7);

    private final Scheduler scheduler;

    ReplayedPool(List<TraceNode> nodes, Policy policy) {
        scheduler = new Scheduler(HALF_LIFE, policy.packing());
        nodes.forEach(node -> scheduler.putNode(node.offer()));
    }

    static Load capacity(List<TraceNode> nodes) {
        return nodes.stream()
                .map(node -> new Load(0, node.cpuMillis(), node.memoryBytes(), node.gpus() * 1000L))
                .reduce(Load.NONE, Load::plus);
    }

    /** Sequences count from 1. */
    Ticket submit(int sequence, Demand demand, Duration timeLimit) {
        Ticket job = new Ticket(Integer.toString(sequence), sequence, 0, ACCOUNT, demand, timeLimit, TaskArray.NONE, 0);
        scheduler.learn(sequence, demand);
        scheduler.enqueue(job);
        return job;
    }

    List<Placement> start(Instant now) {
        return scheduler.cycle(now, Allowance.unlimited()).starts();
    }

    /** When a cycle is due even if no job comes or goes. */
    Instant nextWake(Instant now) {
        return scheduler.nextWake(now).orElse(Ticket.NEVER);
    }

    void withdraw(Ticket job) {
        scheduler.dequeue(job);
    }

    void end(Ticket job, Instant now) {
        scheduler.release(job.id(), now);
    }
}
