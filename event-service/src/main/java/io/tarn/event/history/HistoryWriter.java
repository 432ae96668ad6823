package io.tarn.event.history;

import com.google.protobuf.Message;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Pool;
import io.tarn.events.v1.JobChanged;
import io.tarn.events.v1.NodeChanged;
import io.tarn.events.v1.PoolChanged;
import io.tarn.events.v1.SeatEmptied;
import io.tarn.kit.events.Event;
import io.tarn.kit.events.EventReader;
import io.tarn.kit.pools.KnownPools;
import io.tarn.kit.store.Signals;
import io.tarn.kit.store.Transaction;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.stream.IntStream;

/** Writes each pool's history from the other services' facts. */
@Singleton
final class HistoryWriter implements EventReader {
    private final KnownPools pools;
    private final Signals signals;

    HistoryWriter(KnownPools pools, Signals signals) {
        this.pools = pools;
        this.signals = signals;
    }

    @Override
    public List<Message> reads() {
        return List.of(
                PoolChanged.getDefaultInstance(),
                NodeChanged.getDefaultInstance(),
                SeatEmptied.getDefaultInstance(),
                JobChanged.getDefaultInstance());
    }

    @Override
    public Uni<Void> apply(Transaction transaction, List<Event<?>> facts) {
        return pools.record(transaction, facts)
                .chain(() -> Transaction.each(
                        Event.byKey(facts).entrySet(),
                        ofPool -> append(transaction, ofPool.getKey(), ofPool.getValue())));
    }

    private Uni<Void> append(Transaction transaction, String poolId, List<Event<?>> facts) {
        var events = facts.stream()
                .flatMap(fact -> Narration.of(fact.payload(), fact.time()).stream())
                .toList();
        boolean gone = Event.select(facts, PoolChanged.class).stream()
                .anyMatch(fact -> fact.payload().getPool().getState() == Pool.State.DELETED);
        signals.sendAfterCommit(transaction, HistoryRow.grown(poolId));
        return transaction.select("""
                        insert into history (pool_id, last_cursor, ended) values ($1, $2, $3)
                        on conflict (pool_id) do update
                        set last_cursor = history.last_cursor + excluded.last_cursor, ended = history.ended or excluded.ended
                        returning last_cursor""", poolId, (long) events.size(), gone).chain(rows -> {
            long first = (Long) rows.get(0)[0] - events.size() + 1;
            return transaction.insert(IntStream.range(0, events.size())
                    .mapToObj(i -> new EventRow(poolId, first + i, events.get(i)))
                    .toList());
        });
    }
}
