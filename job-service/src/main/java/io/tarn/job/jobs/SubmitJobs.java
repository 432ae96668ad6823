package io.tarn.job.jobs;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.job.scheduler.Demand;
import io.tarn.job.uploads.Uploads;
import io.tarn.kit.api.Call;
import io.tarn.kit.pools.KnownPools;
import io.tarn.kit.pools.NodeLag;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.store.Batcher;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Idempotency;
import io.tarn.kit.store.Transaction;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;

/** Takes jobs in. Those that reach one pool together share a commit, which also places as many as fit. */
@Singleton
final class SubmitJobs {
    private final Database database;
    private final Idempotency idempotency;
    private final KnownPools pools;
    private final PoolWriters writers;
    private final Uploads uploads;
    private final Batcher<Submission, Job> batcher =
            new Batcher<>(submission -> submission.request().getSerializedSize(), this::commit);

    SubmitJobs(Database database, Idempotency idempotency, KnownPools pools, PoolWriters writers, Uploads uploads) {
        this.database = database;
        this.idempotency = idempotency;
        this.pools = pools;
        this.writers = writers;
        this.uploads = uploads;
    }

    Uni<Job> submit(Call call, SubmitJobRequest request) {
        Demand demand = JobRequests.demand(request, call.caller().isPlatformAdmin());
        return pools.idOf(call, request.getProject(), request.getPool())
                .chain(poolId -> uploads.keyOf(call.caller(), request.getProject(), request.getUpload())
                        .map(uploadKey ->
                                new Submission(call, request, demand, uploadKey, Idempotency.Attempt.of(call, request)))
                        .chain(submission -> NodeLag.tolerate(batcher.submit(poolId, submission))));
    }

    private Uni<List<Decision<Job>>> commit(String poolId, List<Submission> batch) {
        return database.transact(transaction -> idempotency
                .claim(transaction, batch.stream().map(Submission::attempt).toList(), Job.parser())
                .chain(claims -> writers.write(transaction, poolId, pool -> answerAll(pool, claims, batch))
                        .call(claims::save)));
    }

    /** Each job is placed before the next is looked at, so that its reply tells where it stands. */
    private static Uni<List<Decision<Job>>> answerAll(
            LockedPool pool, Idempotency.Claims<Job> claims, List<Submission> batch) {
        List<Decision<Job>> answers = new ArrayList<>();
        return Transaction.each(
                        batch,
                        submission -> claims.earlier(submission.attempt())
                                .map(Uni.createFrom()::item)
                                .orElseGet(() -> answer(pool, claims, submission))
                                .invoke(answers::add))
                .replaceWith(answers);
    }

    private static Uni<Decision<Job>> answer(LockedPool pool, Idempotency.Claims<Job> claims, Submission submission) {
        Decision<JobRow> admitted = pool.submit(submission);
        return pool.place()
                .map(placed -> admitted.map(row -> {
                    Job.Builder job =
                            JobMessages.describe(row, submission.call().caller());
                    if (row.state == Job.State.QUEUED) {
                        JobMessages.queued(
                                job,
                                pool.schedule().queuedFrom(row.priority),
                                pool.schedule().explain(submission.demand()));
                    }
                    Job reply = job.build();
                    claims.remember(submission.attempt(), reply);
                    return reply;
                }));
    }
}
