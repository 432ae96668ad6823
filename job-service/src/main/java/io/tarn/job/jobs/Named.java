package io.tarn.job.jobs;

import static java.util.Objects.requireNonNullElse;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Job;
import io.tarn.kit.access.Caller;
import java.util.List;
import java.util.Optional;
import org.hibernate.reactive.mutiny.Mutiny;

/**
 * The job or the array that a caller has named.
 *
 * @param job with its request. For an array: its first queued task, or else its first
 * @param tally only for an array
 */
record Named(JobRow job, Optional<TaskTally> tally) {
    static Uni<Named> find(Mutiny.StatelessSession session, String poolId, String id) {
        return JobRow.findOrFirstTask(session, poolId, id)
                .chain(job -> job.id.equals(id)
                        ? Uni.createFrom().item(new Named(job, Optional.empty()))
                        : ofArray(session, job))
                .call(named -> RequestRow.attach(session, List.of(named.job)));
    }

    private static Uni<Named> ofArray(Mutiny.StatelessSession session, JobRow first) {
        return TaskRows.tally(session, first.poolId, first.submissionId())
                .chain(tally -> TaskRows.at(
                                session, first.poolId, requireNonNullElse(tally.firstQueued(), first.sequence))
                        .map(task -> new Named(task, Optional.of(tally))));
    }

    Job.State state() {
        return tally.map(TaskTally::state).orElse(job.state);
    }

    /** Whether the job is, or any task of the array. */
    boolean hasQueued() {
        return job.state == Job.State.QUEUED;
    }

    /** As the reply to a change, in a pool that is still locked. */
    Job describe(QueueView view, Caller caller) {
        Job.Builder described = tally.map(tasks -> JobMessages.describeArray(job, tasks, caller))
                .orElseGet(() -> JobMessages.describe(job, caller));
        return (state() == Job.State.QUEUED ? view.standing(job).onto(described) : described).build();
    }
}
