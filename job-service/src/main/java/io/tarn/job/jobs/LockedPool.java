package io.tarn.job.jobs;

import static java.util.Objects.requireNonNull;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.events.v1.NodeChanged;
import io.tarn.events.v1.PoolChanged;
import io.tarn.events.v1.RunEnded;
import io.tarn.events.v1.RunStarted;
import io.tarn.events.v1.StopAsked;
import io.tarn.job.scheduler.Allowance;
import io.tarn.job.scheduler.Offer;
import io.tarn.job.scheduler.Placement;
import io.tarn.job.scheduler.Schedule;
import io.tarn.kit.api.Trace;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.rules.JobTypes;
import io.tarn.kit.store.Signals;
import io.tarn.kit.store.Transaction;
import io.vertx.core.buffer.Buffer;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A pool in the hands of its writer. Every change goes to the schedule, the rows and the events together. */
final class LockedPool {
    private static final int MOST_QUEUED = 1_000_000;
    private static final int JOBS_A_COMMIT = 1_000;
    private static final int REQUEST_BYTES_A_COMMIT = 8 << 20;

    private final Transaction transaction;
    private final Signals signals;
    private final String id;
    private final PoolState state;
    private final Map<String, JobRow> loaded = new HashMap<>();
    private final Set<JobRow> added = new LinkedHashSet<>();
    private final Set<JobRow> changed = new LinkedHashSet<>();
    private final Allowance allowance = new Allowance(JOBS_A_COMMIT, REQUEST_BYTES_A_COMMIT);

    LockedPool(Transaction transaction, Signals signals, String id, PoolState state) {
        this.transaction = transaction;
        this.signals = signals;
        this.id = id;
        this.state = state;
    }

    Schedule schedule() {
        return state.schedule;
    }

    Decision<JobRow> submit(Submission submission) {
        if (state.isDeleting()) {
            return Decision.refuse(new Refusal(
                    Reason.POOL_DELETING, "Pool " + Refusal.quote(state.pool().getName()) + " is being deleted."));
        }
        if (schedule().queued() >= MOST_QUEUED) {
            return Decision.refuse(
                    new Refusal(Reason.QUEUE_FULL, "The limit is " + MOST_QUEUED + " queued jobs a pool.")
                            .with("limit", MOST_QUEUED));
        }
        return JobTypes.check(state.pool(), submission.request().getType())
                .or(() -> state.admission().check(submission.demand()))
                .map(Decision::<JobRow>refuse)
                .orElseGet(() -> {
                    JobRow job = new JobRow(submission, id, ++state.lastSequence, transaction.now());
                    loaded.put(job.id, job);
                    added.add(job);
                    move(job, Job.State.QUEUED, job.createTime);
                    return Decision.accept(job);
                });
    }

    void cancel(JobRow job, String why) {
        Job.State next = Lifecycle.afterCancel(job.state).orThrow();
        if (next == job.state) {
            return;
        }
        loaded.put(job.id, job);
        job.message = why;
        job.privateMessage = "";
        move(job, next, transaction.now());
        if (next == Job.State.STOPPING) {
            transaction.raise(
                    id,
                    StopAsked.newBuilder().setPoolId(id).setRunId(job.runId()).build(),
                    new Trace(job.trace));
        }
    }

    /** The job must have been loaded. */
    void runStarted(RunStarted run, Instant time) {
        running(run.getJobId(), run.getRunId())
                .filter(job -> Lifecycle.afterStart(job.state) != job.state)
                .ifPresent(job -> {
                    job.startTime = time;
                    move(job, Lifecycle.afterStart(job.state), time);
                });
    }

    /** The job must have been loaded. */
    void runEnded(RunEnded run, Instant time) {
        running(run.getJobId(), run.getRunId()).ifPresent(job -> {
            Lifecycle.Outcome outcome = Lifecycle.afterEnd(job.state, job.requeues, run, state.isDeleting());
            schedule().release(job.placement());
            job.requeues = outcome.requeues();
            job.message = outcome.message();
            job.privateMessage = outcome.privateMessage();
            job.exitCode = run.hasExitCode() ? run.getExitCode() : null;
            job.logBytes = run.getLogBytes();
            if (outcome.state() == Job.State.QUEUED) {
                job.unplace();
            }
            move(job, outcome.state(), time);
        });
    }

    Uni<?> poolChanged(PoolChanged event) {
        state.describe(event);
        return transaction.execute(
                "update pool set description = $2 where id = $1", id, Buffer.buffer(event.toByteArray()));
    }

    Uni<?> nodeChanged(NodeChanged node) {
        state.putNode(Offer.of(node));
        return transaction.execute(
                "insert into node (id, pool_id, description) values ($1, $2, $3) on conflict (id) do update set description = excluded.description",
                node.getNodeId(),
                id,
                Buffer.buffer(node.toByteArray()));
    }

    Uni<?> nodeLeft(String nodeId) {
        state.removeNode(nodeId);
        return transaction.execute("delete from node where id = $1", nodeId);
    }

    Uni<Void> load(Collection<String> jobIds) {
        List<String> missing = jobIds.stream()
                .distinct()
                .filter(jobId -> !loaded.containsKey(jobId))
                .toList();
        if (missing.isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        return transaction
                .session()
                .createSelectionQuery("from JobRow where id in :ids", JobRow.class)
                .setParameter("ids", missing)
                .getResultList()
                .invoke(jobs ->
                        jobs.stream().filter(job -> job.poolId.equals(id)).forEach(job -> loaded.put(job.id, job)))
                .replaceWithVoid();
    }

    /** Places the queued jobs that fit, up to what one commit may. */
    Uni<Void> place() {
        if (state.isDeleting()) {
            return Uni.createFrom().voidItem();
        }
        List<Placement> placements = schedule().place(state.pool().getPlacement(), allowance);
        List<String> jobIds = placements.stream().map(Placement::jobId).toList();
        return load(jobIds)
                .chain(() -> RequestRow.attach(
                        transaction.session(),
                        jobIds.stream().map(this::loadedJob).toList()))
                .invoke(() -> placements.forEach(placement -> {
                    JobRow job = loadedJob(placement.jobId());
                    job.beginRun(placement);
                    move(job, Job.State.STARTING, transaction.now());
                    transaction.raise(id, JobMessages.assigned(job), new Trace(job.trace));
                }));
    }

    /** Serves the queue, and saves every change. */
    Uni<Void> finish() {
        return (state.isDeleting() ? cancelSomeQueued() : place())
                .invoke(() -> changed.removeAll(added))
                .chain(() -> transaction.insert(added))
                .chain(() ->
                        transaction.insert(added.stream().map(RequestRow::new).toList()))
                .chain(() -> transaction.update(changed));
    }

    /** Whether the queue needs more than this commit could do. */
    boolean isBehind() {
        return state.isDeleting() ? schedule().queued() > 0 : schedule().mayPlaceMore();
    }

    private Uni<Void> cancelSomeQueued() {
        List<String> jobIds = schedule().someQueued(JOBS_A_COMMIT);
        return load(jobIds).invoke(() -> jobIds.forEach(jobId -> cancel(loadedJob(jobId), Lifecycle.POOL_DELETED)));
    }

    private JobRow loadedJob(String jobId) {
        return requireNonNull(loaded.get(jobId));
    }

    private Optional<JobRow> running(String jobId, String runId) {
        return Optional.ofNullable(loaded.get(jobId)).filter(job -> job.isRunningAs(runId));
    }

    private void move(JobRow job, Job.State next, Instant time) {
        Job.State before = job.state;
        job.state = next;
        if (next == Job.State.QUEUED) {
            schedule().enqueue(job.waiting());
        } else if (before == Job.State.QUEUED) {
            schedule().dequeue(job.waiting());
        }
        if (job.isFinal()) {
            job.endTime = time;
            signals.sendAfterCommit(transaction, JobRow.changed(job.id));
        }
        changed.add(job);
        transaction.raise(id, JobMessages.changed(job, before), new Trace(job.trace), time);
    }
}
