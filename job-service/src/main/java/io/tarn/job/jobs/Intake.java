package io.tarn.job.jobs;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobDependency;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.rules.JobTypes;
import io.tarn.scheduler.packing.Packing;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Accepts jobs and arrays into a locked pool. */
final class Intake {
    private final LockedPool pool;
    private final PoolState state;
    private final Map<String, Progress> targets;
    private final int mostQueued;

    private Intake(LockedPool pool, Map<String, Progress> targets, int mostQueued) {
        this.pool = pool;
        this.state = pool.state;
        this.targets = targets;
        this.mostQueued = mostQueued;
    }

    /** It serves these submissions until the pool is next served, as no job ends before that. */
    static Uni<Intake> open(LockedPool pool, List<Submission> batch, int mostQueued) {
        batch.stream()
                .collect(toMap(submission -> submission.call().caller().id(), submission -> 1, Integer::sum))
                .forEach((user, count) -> pool.state.bursts.arrived(user, count, pool.transaction.now()));
        Set<String> named = batch.stream()
                .flatMap(submission -> submission.request().getDependenciesList().stream())
                .map(JobDependency::getJob)
                .collect(toSet());
        return new Targets(pool.transaction.session(), pool.id)
                .read(named)
                .map(found -> new Intake(pool, found, mostQueued));
    }

    /** Of an array, gives the first task. */
    Uni<Decision<JobRow>> submit(Submission submission) {
        Decision<JobRow> admitted = admit(submission)
                .map(request ->
                        new JobRow(submission, request, pool.id, state.lastSequence + 1, pool.transaction.now()));
        return admitted instanceof Decision.Accepted<JobRow> accepted
                ? queue(accepted.plan(), submission).replaceWith(admitted)
                : Uni.createFrom().item(admitted);
    }

    private Decision<SubmitJobRequest> admit(Submission submission) {
        return checkRoom(submission)
                .or(() -> JobTypes.check(state.pool(), submission.request().getType()))
                .or(() -> checkDependencies(submission.request()))
                .map(Decision::<SubmitJobRequest>refuse)
                .orElseGet(() -> state.rules().admit(submission.request(), submission.demand()))
                .then(request -> state.admission()
                        .check(request.getQueue(), submission.demand())
                        .map(Decision::<SubmitJobRequest>refuse)
                        .orElseGet(() -> Decision.accept(request)));
    }

    private Optional<Refusal> checkRoom(Submission submission) {
        if (state.isDeleting()) {
            return Optional.of(new Refusal(
                    Reason.POOL_DELETING, "Pool " + Refusal.quote(state.pool().getName()) + " is being deleted."));
        }
        if (state.scheduler.queued() + submission.jobs() > mostQueued) {
            return Optional.of(new Refusal(Reason.QUEUE_FULL, "The limit is " + mostQueued + " queued jobs a pool.")
                    .with("limit", mostQueued));
        }
        return Optional.empty();
    }

    private Optional<Refusal> checkDependencies(SubmitJobRequest request) {
        return request.getDependenciesList().stream()
                .map(JobDependency::getJob)
                .filter(id -> !targets.containsKey(id))
                .findFirst()
                .map(id -> new Refusal(
                                Reason.UNKNOWN_DEPENDENCY,
                                "It depends on " + Refusal.quote(id) + ", which is no job or array of this pool.")
                        .with("job", id));
    }

    private Uni<?> queue(JobRow job, Submission submission) {
        state.lastSequence += submission.jobs();
        for (long sequence = Math.max(job.sequence, state.lastSequence - Packing.REMEMBERED + 1);
                sequence <= state.lastSequence;
                sequence++) {
            state.scheduler.learn(sequence, submission.demand());
        }
        pool.rows.add(job);
        awaitOthers(job);
        if (job.arrayId != null) {
            // Or its tasks would pass its user's earlier jobs.
            state.lineUpAfterBurst(state.bursts.takeAll(job.userId));
            return pool.arrays.queue(job, submission.indexes());
        }
        pool.jobs.move(job, Job.State.QUEUED, job.createTime);
        return Uni.createFrom().voidItem();
    }

    /** A dependency that can no longer be met makes the job due to be cancelled, like any other. */
    private void awaitOthers(JobRow job) {
        List<JobDependency> unmet = Dependencies.of(job.request()).stream()
                .filter(dependency -> !progressOf(dependency).meets(dependency.getAfter()))
                .toList();
        if (!unmet.isEmpty()) {
            state.dependencies.add(job.submissionId(), unmet);
            pool.rows.add(new WaitRow(job, unmet));
            unmet.stream()
                    .filter(dependency -> progressOf(dependency).rulesOut(dependency.getAfter()))
                    .forEach(dependency -> state.dependencies.update(dependency.getJob(), progressOf(dependency)));
        }
    }

    private Progress progressOf(JobDependency dependency) {
        return requireNonNull(targets.get(dependency.getJob()));
    }
}
