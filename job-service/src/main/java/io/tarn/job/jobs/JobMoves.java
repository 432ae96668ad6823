package io.tarn.job.jobs;

import com.google.protobuf.Message;
import io.tarn.api.v1.Job;
import io.tarn.events.v1.NodeChanged;
import io.tarn.events.v1.RunAssigned;
import io.tarn.events.v1.RunEnded;
import io.tarn.events.v1.RunStarted;
import io.tarn.kit.api.Trace;
import io.tarn.kit.store.Signals;
import io.tarn.kit.store.Transaction;
import io.tarn.scheduler.model.Placement;
import io.tarn.scheduler.model.Slot;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Moves single jobs, and tasks, between their states. Every change goes to the scheduler, the rows and the events together. */
final class JobMoves {
    private final Transaction transaction;
    private final Signals signals;
    private final PoolState state;
    private final TouchedRows rows;
    /** Those whose waiters have been told of a task that did not succeed. */
    private final Set<String> flawedArrays = new HashSet<>();
    /** Those whose last tasks have ended, until {@link ArrayMoves} has told of it. */
    final Set<String> endedArrays = new LinkedHashSet<>();

    JobMoves(Transaction transaction, Signals signals, PoolState state, TouchedRows rows) {
        this.transaction = transaction;
        this.signals = signals;
        this.state = state;
        this.rows = rows;
    }

    /** For a job that the scheduler has placed, and that has its request. */
    void start(JobRow job, Placement placement) {
        List<Slot> slots = placement.slots();
        job.beginRun(
                placement,
                state.ports.take(job.poolId, job.sequence, slots.get(0).nodeId()));
        move(job, Job.State.STARTING, transaction.now());
        List<String> addresses = slots.stream()
                .map(slot ->
                        state.node(slot.nodeId()).map(NodeChanged::getAddress).orElse(""))
                .toList();
        JobEvents.assigned(job, addresses).forEach(run -> raise(job, withEngineSize(withNode(run)), transaction.now()));
    }

    /** So that a reader can price the run with no copy of the nodes. */
    private RunAssigned withNode(RunAssigned run) {
        return state.node(run.getNodeId())
                .map(node -> run.toBuilder()
                        .setNode(node.getName())
                        .setFlavor(node.getFlavor())
                        .setCapacity(node.getCapacity())
                        .build())
                .orElse(run);
    }

    private RunAssigned withEngineSize(RunAssigned run) {
        if (run.getSpec().getImage().isEmpty()) {
            return run;
        }
        RunAssigned.Builder sized = run.toBuilder();
        state.pool().getResourcesList().stream()
                .filter(resource -> resource.getFlavor().equals(run.getFlavor()))
                .forEach(resource -> sized.getSpecBuilder().setContainerEngineGib(resource.getContainerEngineGib()));
        return sized.build();
    }

    /** The job must have been loaded. */
    void runStarted(RunStarted run, Instant time) {
        rows.find(run.getJobId())
                .filter(job -> job.liveRankOf(run.getRunId()).isPresent())
                .filter(job -> Lifecycle.afterStart(job.state) != job.state)
                .ifPresent(job -> {
                    job.startTime = time;
                    move(job, Lifecycle.afterStart(job.state), time);
                });
    }

    /** The job must have been loaded. */
    void runEnded(RunEnded run, Instant time) {
        rows.find(run.getJobId())
                .ifPresent(job -> job.liveRankOf(run.getRunId()).ifPresent(rank -> rankEnded(job, rank, run, time)));
    }

    /** The job holds all of its nodes until its last rank has ended. */
    private void rankEnded(JobRow job, int rank, RunEnded run, Instant time) {
        job.ranks.end(rank);
        job.logBytes[rank] = run.getLogBytes();
        Fate fate =
                job.fate().after(run, job.nodeCount() == 1 ? "" : "Rank " + rank + " on " + job.ranks.nodeNames[rank]);
        if (job.ranks.liveRanks.length > 0) {
            meet(job, fate);
            return;
        }
        job.setFate(fate);
        rows.changed(state.scheduler.release(job.id, time));
        state.ports.release(job.ranks.nodeIds[0], job.ranks.port);
        Lifecycle.Outcome outcome = Lifecycle.afterEnd(fate, job.chances(), state.isDeleting());
        job.endRun(outcome);
        move(job, outcome.state(), time);
    }

    void evict(JobRow job, String why) {
        meet(job, job.fate().and(Fate.evicted(why)));
    }

    /** Does nothing to a job that has ended. */
    void cancel(JobRow job, String why) {
        if (job.state == Job.State.QUEUED) {
            job.message = why;
            job.privateMessage = "";
            job.held = false;
            state.scheduler.dequeue(job.ticket());
            move(job, Job.State.CANCELLED, transaction.now());
        } else if (!job.isFinal()) {
            meet(job, job.fate().and(Fate.cancelled(why)));
        }
    }

    /** Does nothing to a job that is not queued. */
    void setHeld(JobRow job, boolean held) {
        if (job.state == Job.State.QUEUED && job.held != held) {
            job.held = held;
            state.lineUp(job);
            rows.changed(job);
        }
    }

    /** Records what is to become of a job that still runs, and stops it if that calls for it. */
    private void meet(JobRow job, Fate fate) {
        job.setFate(fate);
        rows.changed(job);
        if (fate.stopsAll() && job.state != Job.State.STOPPING) {
            state.scheduler.stopping(job.id);
            move(job, Job.State.STOPPING, transaction.now());
            JobEvents.stops(job).forEach(stop -> raise(job, stop, transaction.now()));
        }
    }

    void move(JobRow job, Job.State next, Instant time) {
        Job.State before = job.state;
        job.state = next;
        if (next == Job.State.QUEUED && before == Job.State.STATE_UNSPECIFIED) {
            state.lineUpNew(job);
        } else if (next == Job.State.QUEUED) {
            state.lineUp(job);
        } else if (job.isFinal()) {
            job.endTime = time;
            ended(job.id, job.arrayId, next);
        }
        rows.changed(job);
        raise(job, JobEvents.changed(job, before), time);
    }

    /** Tells those who follow the job's log, those that wait for it, and its array. */
    void ended(String jobId, @Nullable String arrayId, Job.State last) {
        signals.sendAfterCommit(transaction, JobRow.changed(jobId));
        stopWaiting(jobId);
        state.dependencies.update(jobId, Progress.of(last));
        if (arrayId == null) {
            return;
        }
        if (last != Job.State.SUCCEEDED && flawedArrays.add(arrayId)) {
            state.dependencies.update(arrayId, new Progress(false, true));
        }
        if (state.unfinishedTasks.computeIfPresent(arrayId, (id, tasks) -> tasks == 1 ? null : tasks - 1) == null) {
            stopWaiting(arrayId);
            endedArrays.add(arrayId);
        }
    }

    void stopWaiting(String waiter) {
        if (state.dependencies.forget(waiter)) {
            rows.waitIsOver(waiter);
        }
    }

    void raise(JobRow job, Message event, Instant time) {
        transaction.raise(job.poolId, event, new Trace(job.trace), time);
    }
}
