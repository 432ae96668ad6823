package io.tarn.job.jobs;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.job.uploads.Uploads;
import io.tarn.kit.api.Call;
import io.tarn.kit.pools.KnownPools;
import io.tarn.kit.pools.NodeLag;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.rules.Limits;
import io.tarn.kit.store.Batcher;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Idempotency;
import io.tarn.kit.store.Transaction;
import io.tarn.scheduler.model.Demand;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Takes jobs in. Those that reach one pool together share a commit, and a cycle that places as many as fit. */
@Singleton
final class SubmitJobs {
    private final Database database;
    private final Idempotency idempotency;
    private final KnownPools pools;
    private final PoolWriters writers;
    private final Uploads uploads;
    private final JobSettings settings;
    private final Limits limits;
    private final Batcher<Submission, Job> batcher = new Batcher<>(Submission::bytes, this::commit);

    SubmitJobs(
            Database database,
            Idempotency idempotency,
            KnownPools pools,
            PoolWriters writers,
            Uploads uploads,
            JobSettings settings,
            Limits limits) {
        this.database = database;
        this.idempotency = idempotency;
        this.pools = pools;
        this.writers = writers;
        this.uploads = uploads;
        this.settings = settings;
        this.limits = limits;
    }

    Uni<Job> submit(Call call, SubmitJobRequest request) {
        Demand demand = JobRequests.demand(request, call.caller().isPlatformAdmin(), limits);
        List<Integer> indexes = JobRequests.indexes(request, limits);
        int maxRequeues = request.hasMaxRequeues() ? request.getMaxRequeues() : settings.maxRequeues();
        return pools.idOf(call, request.getProject(), request.getPool())
                .chain(poolId -> uploads.keyOf(call.caller(), request.getProject(), request.getUpload())
                        .map(uploadKey -> new Submission(
                                call,
                                request,
                                demand,
                                indexes,
                                maxRequeues,
                                uploadKey,
                                Idempotency.Attempt.of(call, request)))
                        .chain(submission -> NodeLag.tolerate(batcher.submit(poolId, submission))));
    }

    private Uni<List<Decision<Job>>> commit(String poolId, List<Submission> batch) {
        return database.transact(transaction -> {
            Uni<Idempotency.Claims<Job>> claimed = transaction.sendAhead(idempotency.claim(
                    transaction, batch.stream().map(Submission::attempt).toList(), Job.parser()));
            return writers.write(
                    transaction,
                    poolId,
                    pool -> claimed.chain(claims -> admitAll(pool, claims, batch)
                            .call(pool::serve)
                            .chain(admitted -> answerAll(pool, claims, batch, admitted))
                            .invoke(claims::save)));
        });
    }

    /** Gives the new jobs' and arrays' ids, by place in the batch. A repeat has no entry, even of a call in this batch. */
    private Uni<Map<Integer, Decision<String>>> admitAll(
            LockedPool pool, Idempotency.Claims<Job> claims, List<Submission> batch) {
        Map<Integer, Decision<String>> admitted = new HashMap<>();
        Set<String> keysUsed = new HashSet<>();
        return Intake.open(pool, batch, limits.queuedJobs())
                .call(intake -> Transaction.each(places(batch), place -> {
                    Idempotency.Attempt attempt = batch.get(place).attempt();
                    if (claims.earlier(attempt).isPresent()
                            || attempt.key().filter(keysUsed::contains).isPresent()) {
                        return Uni.createFrom().voidItem();
                    }
                    return intake.submit(batch.get(place)).invoke(decision -> {
                        admitted.put(place, decision.map(JobRow::submissionId));
                        if (decision instanceof Decision.Accepted) {
                            attempt.key().ifPresent(keysUsed::add);
                        }
                    });
                }))
                .replaceWith(admitted);
    }

    private static Uni<List<Decision<Job>>> answerAll(
            LockedPool pool,
            Idempotency.Claims<Job> claims,
            List<Submission> batch,
            Map<Integer, Decision<String>> admitted) {
        QueueView view = new QueueView(pool.state, pool.transaction.now());
        List<Decision<Job>> answers = new ArrayList<>();
        return Transaction.each(places(batch), place -> {
                    Submission submission = batch.get(place);
                    Decision<String> decision = admitted.get(place);
                    if (decision instanceof Decision.Accepted<String> accepted) {
                        return pool.find(accepted.plan()).invoke(named -> {
                            Job reply = named.describe(view, submission.call().caller());
                            claims.remember(submission.attempt(), reply);
                            answers.add(Decision.accept(reply));
                        });
                    }
                    answers.add(
                            decision instanceof Decision.Refused<String> refused
                                    ? Decision.refuse(refused.refusal())
                                    : claims.earlier(submission.attempt()).orElseThrow());
                    return Uni.createFrom().voidItem();
                })
                .replaceWith(answers);
    }

    private static List<Integer> places(List<Submission> batch) {
        return IntStream.range(0, batch.size()).boxed().toList();
    }
}
