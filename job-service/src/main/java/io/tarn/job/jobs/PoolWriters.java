package io.tarn.job.jobs;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Pool;
import io.tarn.kit.store.Signals;
import io.tarn.kit.store.Transaction;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Makes a transaction a pool's one scheduling writer. The pool's row is the fence: each writer locks it and leaves a
 * random mark. The state in memory is used only if the row still bears the mark that it was saved under. After a
 * rollback, a restart or another replica's turn it does not, and the state is read again.
 */
@Singleton
final class PoolWriters {
    private final Map<String, Saved> saved = new ConcurrentHashMap<>();
    private final Signals signals;

    PoolWriters(Signals signals) {
        this.signals = signals;
    }

    /** Lets the work change the pool, then places whatever fits and saves it all. */
    <T> Uni<T> write(Transaction transaction, String poolId, Function<LockedPool, Uni<T>> work) {
        String mark = UUID.randomUUID().toString();
        return transaction
                .select("""
                        insert into pool (id, writer) values ($1, $2)
                        on conflict (id) do update set previous_writer = pool.writer, writer = excluded.writer
                        returning previous_writer""", poolId, mark)
                .chain(rows -> {
                    Saved last = saved.remove(poolId);
                    return last != null && last.mark().equals(rows.get(0)[0])
                            ? Uni.createFrom().item(last.state())
                            : PoolState.load(transaction, poolId);
                })
                .chain(state -> {
                    LockedPool pool = new LockedPool(transaction, signals, poolId, state);
                    return work.apply(pool).call(pool::placeAndSave).invoke(() -> {
                        if (state.pool().getState() != Pool.State.DELETED) {
                            saved.put(poolId, new Saved(mark, state));
                        }
                    });
                });
    }

    private record Saved(String mark, PoolState state) {}
}
