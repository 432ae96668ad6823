package io.tarn.job.jobs;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.CancelJobRequest;
import io.tarn.api.v1.Job;
import io.tarn.kit.access.Access;
import io.tarn.kit.api.Call;
import io.tarn.kit.pools.KnownPools;
import io.tarn.kit.store.Idempotency;
import io.tarn.kit.store.Transaction;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.Supplier;

@Singleton
final class CancelJob {
    private final Idempotency idempotency;
    private final KnownPools pools;
    private final PoolWriters writers;

    CancelJob(Idempotency idempotency, KnownPools pools, PoolWriters writers) {
        this.idempotency = idempotency;
        this.pools = pools;
        this.writers = writers;
    }

    Uni<Job> cancel(Call call, CancelJobRequest request) {
        return pools.idOf(call, request.getProject(), request.getPool())
                .chain(poolId -> idempotency.once(
                        call, request, Job.parser(), transaction -> cancelIn(transaction, poolId, call, request)));
    }

    private Uni<Job> cancelIn(Transaction transaction, String poolId, Call call, CancelJobRequest request) {
        Supplier<Uni<JobRow>> find = () -> JobRow.find(transaction.session(), poolId, request.getJob());
        // Refusing before the pool is locked spares its writer from reading the pool again after a rollback.
        return find.get()
                .invoke(job -> Access.requireControlOfJob(call.caller(), request.getProject(), job.userId))
                .invoke(job -> Lifecycle.afterCancel(job.state).orThrow())
                .chain(() -> writers.write(
                        transaction, poolId, pool -> find.get().invoke(job -> pool.cancel(job, "It was cancelled."))))
                .call(job -> RequestRow.attach(transaction.session(), List.of(job)))
                .map(job -> JobMessages.describe(job, call.caller()).build());
    }
}
