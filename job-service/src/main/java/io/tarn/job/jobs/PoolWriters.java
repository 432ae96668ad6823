package io.tarn.job.jobs;

import io.quarkus.runtime.Startup;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Pool;
import io.tarn.kit.store.Chores;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Signals;
import io.tarn.kit.store.Transaction;
import io.tarn.scheduler.Scheduler;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jboss.logging.Logger;

/**
 * Makes a transaction a pool's one scheduling writer. The pool's row is the fence: each writer locks it and leaves a
 * random mark. The state in memory is used only if the row still bears the mark that it was saved under. After a
 * rollback, a restart or another replica's turn it does not, and the state is read again.
 *
 * <p>A commit does a bounded amount. One that leaves the pool behind says so in the row, and another follows it. The row
 * also says when a cycle is next due: a reservation starts or ends, or a burst's jobs get in line.
 */
@Startup
@Singleton
public final class PoolWriters {
    private static final Logger LOG = Logger.getLogger(PoolWriters.class);
    private static final Duration LOOK_FOR_DUE_POOLS = Duration.ofSeconds(1);

    private final Map<String, Saved> saved = new ConcurrentHashMap<>();
    private final Set<String> catchingUp = ConcurrentHashMap.newKeySet();
    private final Set<String> inBurst = ConcurrentHashMap.newKeySet();
    private final Database database;
    private final Signals signals;
    private final JobSettings settings;
    private final Vertx vertx;

    PoolWriters(Database database, Signals signals, Chores chores, JobSettings settings, Vertx vertx) {
        this.database = database;
        this.signals = signals;
        this.settings = settings;
        this.vertx = vertx;
        if (settings.burstDelay().isNegative()) {
            throw new IllegalArgumentException("TARN_JOBS_BURST_DELAY must not be negative");
        }
        if (settings.fairShareHalfLife().toSeconds() < 1) {
            throw new IllegalArgumentException("TARN_JOBS_FAIR_SHARE_HALF_LIFE must be at least a second");
        }
        if (settings.maxRequeues() < 0) {
            throw new IllegalArgumentException("TARN_JOBS_MAX_REQUEUES must not be negative");
        }
        chores.every(
                LOOK_FOR_DUE_POOLS,
                "look for pools that are due a cycle",
                transaction -> transaction
                        .select(
                                "select id from pool where behind or wake_time <= $1",
                                transaction.now().atOffset(ZoneOffset.UTC))
                        .invoke(rows -> rows.forEach(row -> catchUp((String) row[0]))));
        chores.regularly(
                "prune deleted pools' usage",
                transaction -> transaction.execute(
                        "delete from account_usage where pool_id in (select id from known_pool where deleted)"));
    }

    /**
     * Runs a change to the pool's queues or reservations, and then reads those again and runs a cycle. The change may
     * read the scheduler, as it was before, but not alter it.
     */
    public <T> Uni<T> changeRules(Transaction transaction, String poolId, Function<Scheduler, Uni<T>> change) {
        return write(
                transaction, poolId, pool -> change.apply(pool.state.scheduler).call(pool::readRules));
    }

    /** Holds the pool still while the work reads its scheduler, and any rows. It may follow a change in its transaction. */
    public <T> Uni<T> read(Transaction transaction, String poolId, Function<Scheduler, Uni<T>> work) {
        return readState(transaction, poolId, state -> work.apply(state.scheduler));
    }

    /** As the other, in a transaction of its own, in which the work must write nothing. */
    public <T> Uni<T> read(String poolId, BiFunction<Transaction, Scheduler, Uni<T>> work) {
        return database.transact(
                transaction -> read(transaction, poolId, scheduler -> work.apply(transaction, scheduler)));
    }

    /** A state that has to be read again is given a cycle first, since that is what finds the jobs' reasons. */
    <T> Uni<T> readState(Transaction transaction, String poolId, Function<PoolState, Uni<T>> work) {
        return transaction
                .select("select writer from pool where id = $1 for no key update", poolId)
                .chain(rows -> {
                    Saved last = saved.remove(poolId);
                    if (last == null || rows.isEmpty() || !last.mark().equals(rows.get(0)[0])) {
                        return write(
                                transaction,
                                poolId,
                                pool -> pool.serve().call(pool.rows::save).chain(() -> work.apply(pool.state)));
                    }
                    return Uni.createFrom()
                            .deferred(() -> work.apply(last.state()))
                            .eventually(() -> {
                                saved.putIfAbsent(poolId, last);
                            });
                });
    }

    /** Lets the work change the pool, then places whatever fits and saves it all. */
    <T> Uni<T> write(Transaction transaction, String poolId, Function<LockedPool, Uni<T>> work) {
        String mark = UUID.randomUUID().toString();
        return transaction
                .select("""
                        insert into pool (id, writer) values ($1, $2)
                        on conflict (id) do update set previous_writer = pool.writer, writer = excluded.writer, behind = false
                        returning previous_writer""", poolId, mark)
                .chain(rows -> {
                    Saved last = saved.remove(poolId);
                    return last != null && last.mark().equals(rows.get(0)[0])
                            ? Uni.createFrom().item(last.state())
                            : PoolLoader.load(transaction, poolId, settings);
                })
                .chain(state -> {
                    LockedPool pool = new LockedPool(transaction, signals, poolId, state);
                    return work.apply(pool)
                            .call(pool::finish)
                            .call(() -> pool.isBehind()
                                    ? markBehind(transaction, poolId)
                                    : Uni.createFrom().voidItem())
                            .invoke(() -> {
                                if (!state.isDeleting()
                                        && state.bursts.deadline().isPresent()) {
                                    transaction.afterCommit(() -> catchUpAfterPause(poolId));
                                }
                                if (state.pool().getState() != Pool.State.DELETED || pool.isBehind()) {
                                    saved.put(poolId, new Saved(mark, state));
                                }
                            });
                });
    }

    private Uni<?> markBehind(Transaction transaction, String poolId) {
        transaction.afterCommit(() -> catchUp(poolId));
        return transaction.execute("update pool set behind = true where id = $1", poolId);
    }

    /** No event says that a burst is over. */
    private void catchUpAfterPause(String poolId) {
        if (inBurst.add(poolId)) {
            vertx.setTimer(Bursts.PAUSE.toMillis() / 2, timer -> {
                inBurst.remove(poolId);
                catchUp(poolId);
            });
        }
    }

    /** At most one such commit waits for a pool at a time. */
    private void catchUp(String poolId) {
        if (catchingUp.add(poolId)) {
            database.transact(transaction ->
                            write(transaction, poolId, pool -> Uni.createFrom().item(catchingUp.remove(poolId))))
                    .subscribe()
                    .with(done -> {}, failure -> {
                        catchingUp.remove(poolId);
                        LOG.warnf("The queue of pool %s waits: %s", poolId, failure.toString());
                    });
        }
    }

    private record Saved(String mark, PoolState state) {}
}
