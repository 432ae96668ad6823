package io.tarn.job.queues;

import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import io.quarkus.runtime.Startup;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.events.v1.PoolChanged;
import io.tarn.job.jobs.PoolWriters;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Requests;
import io.tarn.kit.pools.KnownPools;
import io.tarn.kit.pools.NodeLag;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.store.Blobs;
import io.tarn.kit.store.Chores;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Idempotency;
import io.tarn.kit.store.Transaction;
import io.tarn.scheduler.Scheduler;
import io.vertx.core.buffer.Buffer;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Makes a caller's change to a pool's queues or reservations, once, in the pool's writer. */
@Startup
@Singleton
public final class RuleChanges {
    private final Database database;
    private final Idempotency idempotency;
    private final KnownPools pools;
    private final PoolWriters writers;

    RuleChanges(Database database, Idempotency idempotency, KnownPools pools, PoolWriters writers, Chores chores) {
        this.database = database;
        this.idempotency = idempotency;
        this.pools = pools;
        this.writers = writers;
        chores.forget("reservation", "end_time", Duration.ofHours(1));
        for (String table : List.of("queue", "reservation")) {
            chores.regularly(
                    "prune deleted pools' " + table + "s",
                    transaction -> transaction.execute(
                            "delete from " + table + " where pool_id in (select id from known_pool where deleted)"));
        }
    }

    /**
     * Makes the change, unless the call is a repeat.
     *
     * @param change must refuse before it writes: a refusal is committed, since a rollback would cost the writer its
     *     memory of the pool
     * @param reply sees the scheduler after the change
     */
    public <T, R extends Message> Uni<R> make(
            Call call,
            Message request,
            Parser<R> replies,
            Function<HeldPool, Uni<T>> change,
            BiFunction<HeldPool, T, R> reply) {
        Idempotency.Attempt attempt = Idempotency.Attempt.of(call, request);
        return pools.idOf(call, Requests.field(request, "project"), Requests.field(request, "pool"))
                .chain(poolId -> NodeLag.tolerate(database.transact(transaction -> idempotency
                                .claim(transaction, List.of(attempt), replies)
                                .chain(claims -> claims.earlier(attempt)
                                        .map(Uni.createFrom()::item)
                                        .orElseGet(() -> carryOut(call, transaction, poolId, change, (pool, made) -> {
                                                    R answer = reply.apply(pool, made);
                                                    claims.remember(attempt, answer);
                                                    return answer;
                                                })
                                                .invoke(claims::save))))
                        .map(Decision::orThrow)));
    }

    private <T, R> Uni<Decision<R>> carryOut(
            Call call,
            Transaction transaction,
            String poolId,
            Function<HeldPool, Uni<T>> change,
            BiFunction<HeldPool, T, R> reply) {
        return writers.changeRules(
                        transaction,
                        poolId,
                        scheduler -> hold(call, transaction, poolId, scheduler)
                                .invoke(held -> requireStaying(held.pool()))
                                .chain(change::apply)
                                .map(Decision::accept)
                                .onFailure(Refusal.class)
                                .recoverWithItem(refusal -> Decision.refuse((Refusal) refusal)))
                .chain(outcome -> writers.read(
                        transaction,
                        poolId,
                        scheduler -> hold(call, transaction, poolId, scheduler)
                                .map(held -> outcome.map(made -> reply.apply(held, made)))));
    }

    private static Uni<HeldPool> hold(Call call, Transaction transaction, String poolId, Scheduler scheduler) {
        return transaction
                .select("select description from pool where id = $1", poolId)
                .map(rows -> Blobs.read(PoolChanged.parser(), ((Buffer) rows.get(0)[0]).getBytes()))
                .map(described -> new HeldPool(call, transaction, described.getPool(), scheduler));
    }

    private static void requireStaying(Pool pool) {
        if (pool.getState() == Pool.State.DELETING || pool.getState() == Pool.State.DELETED) {
            throw new Refusal(Reason.POOL_DELETING, "Pool " + Refusal.quote(pool.getName()) + " is being deleted.");
        }
    }
}
