package io.tarn.job.jobs;

import com.google.protobuf.Message;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.CancelJobRequest;
import io.tarn.api.v1.HoldJobRequest;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.ReleaseJobRequest;
import io.tarn.contracts.Refusal;
import io.tarn.kit.access.Access;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Requests;
import io.tarn.kit.pools.KnownPools;
import io.tarn.kit.store.Idempotency;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/** Cancels, holds and releases a job, or all the tasks of an array. */
@Singleton
final class JobControls {
    private final Idempotency idempotency;
    private final KnownPools pools;
    private final PoolWriters writers;

    JobControls(Idempotency idempotency, KnownPools pools, PoolWriters writers) {
        this.idempotency = idempotency;
        this.pools = pools;
        this.writers = writers;
    }

    Uni<Job> cancel(Call call, CancelJobRequest request) {
        return control(
                call,
                request,
                named -> Lifecycle.checkCancel(named.state()),
                (pool, job) -> pool.jobs.cancel(job, Lifecycle.CANCELLED),
                (pool, task) -> pool.arrays.cancel(task, Lifecycle.CANCELLED));
    }

    Uni<Job> hold(Call call, HoldJobRequest request) {
        return control(
                call,
                request,
                named -> Lifecycle.checkHold(named.state(), named.hasQueued()),
                (pool, job) -> pool.jobs.setHeld(job, true),
                (pool, task) -> pool.arrays.setHeld(task, true));
    }

    /** Releasing a job that is not held is harmless. */
    Uni<Job> release(Call call, ReleaseJobRequest request) {
        return control(
                call,
                request,
                named -> Lifecycle.checkUnfinished(named.state()),
                (pool, job) -> pool.jobs.setHeld(job, false),
                (pool, task) -> pool.arrays.setHeld(task, false));
    }

    private Uni<Job> control(
            Call call,
            Message request,
            Function<Named, Optional<Refusal>> check,
            BiConsumer<LockedPool, JobRow> onJob,
            BiFunction<LockedPool, JobRow, Uni<?>> onArray) {
        String project = Requests.field(request, "project");
        String id = Requests.field(request, "job");
        Consumer<Named> require = named -> {
            Access.requireControlOfJob(call.caller(), project, named.job().userId);
            check.apply(named).ifPresent(refusal -> {
                throw refusal;
            });
        };
        Function<LockedPool, Uni<Job>> change = pool -> pool.find(id)
                .invoke(require)
                .call(named -> named.tally().isPresent()
                        ? onArray.apply(pool, named.job())
                        : Uni.createFrom().voidItem().invoke(() -> onJob.accept(pool, named.job())))
                .call(pool::serve)
                .chain(() -> pool.find(id))
                .map(named -> named.describe(new QueueView(pool.state, pool.transaction.now()), call.caller()));
        // Refusing before the pool is locked spares its writer from reading the pool again after a rollback.
        return pools.idOf(call, project, Requests.field(request, "pool"))
                .chain(poolId -> idempotency.once(
                        call,
                        request,
                        Job.parser(),
                        transaction -> Named.find(transaction.session(), poolId, id)
                                .invoke(require)
                                .chain(() -> writers.write(transaction, poolId, change))));
    }
}
