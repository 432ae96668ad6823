package io.tarn.job.jobs;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Job;
import io.tarn.kit.store.Transaction;
import io.tarn.scheduler.model.Ticket;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Changes all the queued tasks of an array in one statement. The tasks that are queued or cancelled together have no
 * events of their own: the array has one when it is queued, and one when its last task has ended.
 */
final class ArrayMoves {
    private final Transaction transaction;
    private final String poolId;
    private final PoolState state;
    private final TouchedRows rows;
    private final JobMoves jobs;

    ArrayMoves(Transaction transaction, String poolId, PoolState state, TouchedRows rows, JobMoves jobs) {
        this.transaction = transaction;
        this.poolId = poolId;
        this.state = state;
        this.rows = rows;
        this.jobs = jobs;
    }

    /** The first task has been added to the rows. */
    Uni<?> queue(JobRow first, List<Integer> indexes) {
        String arrayId = first.submissionId();
        first.state = Job.State.QUEUED;
        state.unfinishedTasks.put(arrayId, indexes.size());
        state.lineUp(
                first,
                IntStream.range(0, indexes.size())
                        .mapToObj(at -> new TaskRows.Task(
                                TaskRows.idOf(arrayId, indexes.get(at)), first.sequence + at, first.held))
                        .toList());
        jobs.raise(first, JobEvents.arrayQueued(first), first.createTime);
        return rows.save().chain(() -> TaskRows.copy(transaction, first, indexes.subList(1, indexes.size())));
    }

    Uni<?> cancel(JobRow task, String why) {
        String arrayId = task.submissionId();
        Ticket like = task.ticket();
        return rows.saveAndForget(arrayId)
                .chain(() -> TaskRows.cancelQueued(transaction, arrayId, why))
                .invoke(cancelled -> cancelled.forEach(each -> {
                    state.scheduler.dequeue(each.ticket(like));
                    jobs.ended(each.id(), arrayId, Job.State.CANCELLED);
                }))
                .chain(() -> TaskRows.placed(transaction.session(), arrayId))
                .chain(rows::load)
                .invoke(placed -> placed.forEach(each -> jobs.cancel(each, why)));
    }

    Uni<?> setHeld(JobRow task, boolean held) {
        return rows.saveAndForget(task.submissionId())
                .chain(() -> TaskRows.setHeld(transaction, task.submissionId(), held))
                .invoke(changed -> state.lineUp(task, changed));
    }

    /** After a change in what the array waits for. */
    Uni<?> lineUp(JobRow task) {
        return rows.save()
                .chain(() -> TaskRows.queued(transaction, task.submissionId()))
                .invoke(queued -> state.lineUp(task, queued));
    }

    Uni<JobRow> firstTask(String arrayId) {
        return rows.save().chain(() -> TaskRows.first(transaction.session(), poolId, arrayId));
    }

    Uni<TaskTally> tally(String arrayId) {
        return rows.save().chain(() -> TaskRows.tally(transaction.session(), poolId, arrayId));
    }

    /** Tells everyone of the arrays whose last tasks have ended. */
    Uni<Void> announceEnds() {
        List<String> ended = List.copyOf(jobs.endedArrays);
        jobs.endedArrays.clear();
        return Transaction.each(
                ended,
                arrayId -> firstTask(arrayId)
                        .call(first -> tally(arrayId).invoke(tally -> {
                            state.dependencies.update(arrayId, tally.progress());
                            jobs.raise(first, JobEvents.arrayEnded(first, tally), transaction.now());
                        })));
    }
}
