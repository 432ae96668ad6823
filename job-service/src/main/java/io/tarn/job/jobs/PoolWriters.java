package io.tarn.job.jobs;

import io.quarkus.runtime.Startup;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Pool;
import io.tarn.kit.store.Chores;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Signals;
import io.tarn.kit.store.Transaction;
import io.tarn.scheduler.Scheduler;
import jakarta.inject.Singleton;
import java.time.Duration;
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
 * <p>A commit does a bounded amount. One that leaves the pool behind says so in the row, and another follows it.
 */
@Startup
@Singleton
public final class PoolWriters {
    private static final Logger LOG = Logger.getLogger(PoolWriters.class);
    /** For pools that a crash or an outage left behind. */
    private static final Duration SAFETY_NET = Duration.ofSeconds(5);

    private final Map<String, Saved> saved = new ConcurrentHashMap<>();
    private final Set<String> catchingUp = ConcurrentHashMap.newKeySet();
    private final Database database;
    private final Signals signals;

    PoolWriters(Database database, Signals signals, Chores chores) {
        this.database = database;
        this.signals = signals;
        chores.every(
                SAFETY_NET,
                "look for pools that are behind",
                transaction -> transaction
                        .select("select id from pool where behind")
                        .invoke(rows -> rows.forEach(row -> catchUp((String) row[0]))));
    }

    /**
     * Runs a change to the pool's queues or reservations, and then reads those again and runs a cycle. The change may
     * read the scheduler, as it was before, but not alter it.
     */
    public <T> Uni<T> changeRules(Transaction transaction, String poolId, Function<Scheduler, Uni<T>> change) {
        throw new UnsupportedOperationException();
    }

    /** Holds the pool still while the work reads its scheduler, and any rows. It may follow a change in its transaction. */
    public <T> Uni<T> read(Transaction transaction, String poolId, Function<Scheduler, Uni<T>> work) {
        throw new UnsupportedOperationException();
    }

    /** As the other, in a transaction of its own that is cheaper, and must write nothing. */
    public <T> Uni<T> read(String poolId, BiFunction<Transaction, Scheduler, Uni<T>> work) {
        throw new UnsupportedOperationException();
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
                            : PoolState.load(transaction, poolId);
                })
                .chain(state -> {
                    LockedPool pool = new LockedPool(transaction, signals, poolId, state);
                    return work.apply(pool)
                            .call(pool::finish)
                            .call(() -> pool.isBehind()
                                    ? markBehind(transaction, poolId)
                                    : Uni.createFrom().voidItem())
                            .invoke(() -> {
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
