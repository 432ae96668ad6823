package io.tarn.job.jobs;

import static java.util.stream.Collectors.toSet;

import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobDependency;
import io.tarn.api.v1.Pool;
import io.tarn.events.v1.NodeChanged;
import io.tarn.events.v1.PoolChanged;
import io.tarn.job.queues.PoolRules;
import io.tarn.job.runs.Ports;
import io.tarn.job.scheduler.Admission;
import io.tarn.job.scheduler.Offers;
import io.tarn.scheduler.Scheduler;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.model.Turn;
import io.tarn.scheduler.model.Wait;
import io.tarn.scheduler.packing.Packing;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a pool's writer keeps in memory between transactions. All of it can be read back from the rows: see {@link PoolLoader}. */
final class PoolState {
    private static final Wait HELD = new Wait(Job.WaitCause.HELD, "is held; 'tarn job release' lets it start");

    final Scheduler scheduler;
    final Dependencies dependencies = new Dependencies();
    final Ports ports = new Ports();
    final Outlook outlook = new Outlook();
    final Bursts bursts;
    /** By array. */
    final Map<String, Integer> unfinishedTasks = new HashMap<>();

    long lastSequence;
    /** Counts the cycles, one of which follows every change. */
    long version;
    /** As the rows have them. */
    List<Turn> savedTurns = List.of();

    Optional<Instant> savedWake = Optional.empty();

    private final Map<String, NodeChanged> nodes = new HashMap<>();
    private PoolChanged description = PoolChanged.getDefaultInstance();
    private PoolRules rules;
    private @Nullable Admission admission;

    PoolState(JobSettings settings, PoolRules rules) {
        this.scheduler = new Scheduler(settings.fairShareHalfLife(), Packing.pack());
        this.bursts = new Bursts(settings.burstDelay());
        this.rules = rules;
        setRules(rules);
    }

    Pool pool() {
        return description.getPool();
    }

    boolean isDeleting() {
        return pool().getState() == Pool.State.DELETING || pool().getState() == Pool.State.DELETED;
    }

    void describe(PoolChanged changed) {
        description = changed;
        scheduler.setPlacement(pool().getPlacement());
        admission = null;
    }

    PoolRules rules() {
        return rules;
    }

    void setRules(PoolRules changed) {
        rules = changed;
        scheduler.setQueues(rules.policies());
        scheduler.setBookings(rules.bookings());
        admission = null;
    }

    Optional<NodeChanged> node(String nodeId) {
        return Optional.ofNullable(nodes.get(nodeId));
    }

    int nodeCount() {
        return nodes.size();
    }

    void putNode(NodeChanged node) {
        nodes.put(node.getNodeId(), node);
        scheduler.putNode(Offers.of(node));
        admission = null;
    }

    void removeNode(String nodeId) {
        nodes.remove(nodeId);
        scheduler.removeNode(nodeId);
        admission = null;
    }

    Admission admission() {
        if (admission == null) {
            admission = new Admission(description, nodes.values(), scheduler::mayUse);
        }
        return admission;
    }

    /** As {@link #lineUp(JobRow)}, for a job that has just been submitted and may be part of a burst. */
    void lineUpNew(JobRow job) {
        Ticket ticket = job.ticket();
        if (!job.held && dependencies.unmet(job.id).isEmpty() && bursts.setAside(job.userId, ticket, job.createTime)) {
            scheduler.park(ticket, Bursts.WAIT, Set.of());
        } else {
            lineUp(job);
        }
    }

    /** For the jobs that a burst gives back, some of which may have been held or cancelled meanwhile. */
    void lineUpAfterBurst(List<Ticket> jobs) {
        jobs.stream().filter(job -> scheduler.isParked(job, Bursts.WAIT)).forEach(scheduler::enqueue);
    }

    /** Puts a queued job in line, or aside if it is held or waits for others. */
    void lineUp(JobRow job) {
        lineUp(job, List.of(new TaskRows.Task(job.id, job.sequence, job.held)));
    }

    /** The same for queued tasks of this one's array. */
    void lineUp(JobRow like, List<TaskRows.Task> tasks) {
        Ticket ticket = like.ticket();
        List<JobDependency> unmet = dependencies.unmet(like.submissionId());
        Set<String> after = unmet.stream().map(JobDependency::getJob).collect(toSet());
        Wait waiting = unmet.isEmpty() ? null : Dependencies.waitFor(unmet);
        for (TaskRows.Task task : tasks) {
            if (task.held()) {
                scheduler.park(task.ticket(ticket), HELD, Set.of());
            } else if (waiting != null) {
                scheduler.park(task.ticket(ticket), waiting, after);
            } else {
                scheduler.enqueue(task.ticket(ticket));
            }
        }
    }
}
