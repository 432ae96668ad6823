package io.tarn.event.history;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.AuditRecorded;
import io.tarn.api.v1.BillingEvent;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolWarning;
import io.tarn.events.v1.PoolChanged;
import io.tarn.kit.events.Event;
import io.tarn.kit.pools.KnownPools;
import io.tarn.kit.store.Signals;
import io.tarn.kit.store.Transaction;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Writes each pool's history from the other services' facts. */
@Singleton
public final class HistoryWriter {
    private final KnownPools pools;
    private final Signals signals;

    HistoryWriter(KnownPools pools, Signals signals) {
        this.pools = pools;
        this.signals = signals;
    }

    /** Gives the warnings about pools and nodes that it wrote. */
    public Uni<List<PoolWarning>> write(Transaction transaction, List<Event<?>> facts) {
        // Sorted, so that transactions which lock the histories in turn cannot deadlock.
        Map<String, List<Event<?>>> byPool = facts.stream()
                .filter(fact -> !poolOf(fact).isEmpty())
                .collect(groupingBy(HistoryWriter::poolOf, TreeMap::new, toList()));
        List<PoolWarning> warnings = new ArrayList<>();
        return pools.record(transaction, facts)
                .chain(() -> Transaction.each(
                        byPool.entrySet(),
                        ofPool -> append(transaction, ofPool.getKey(), ofPool.getValue())
                                .chain(rows -> warnings(transaction, ofPool.getKey(), rows))
                                .invoke(warnings::addAll)))
                .replaceWith(warnings);
    }

    /** The billing and audit topics are keyed by project. Of them, only a term's changes belong in a history. */
    private static String poolOf(Event<?> fact) {
        if (fact.payload() instanceof BillingEvent billing) {
            return billing.getTerm().getPoolId();
        }
        return fact.payload() instanceof AuditRecorded ? "" : fact.key();
    }

    private Uni<List<EventRow>> append(Transaction transaction, String poolId, List<Event<?>> facts) {
        var events = facts.stream()
                .flatMap(fact -> Narration.of(fact.payload(), fact.time()).stream())
                .toList();
        boolean gone = Event.select(facts, PoolChanged.class).stream()
                .anyMatch(fact -> fact.payload().getPool().getState() == Pool.State.DELETED);
        signals.sendAfterCommit(transaction, HistoryRow.grown(poolId));
        String advance = """
                insert into history (pool_id, last_cursor, ended)
                values ($1, $2::bigint + (select coalesce(max(first_number), 0) from restore), $3)
                on conflict (pool_id) do update
                set last_cursor = history.last_cursor + $2, ended = history.ended or excluded.ended
                returning last_cursor, coalesce((select project from known_pool where id = $1), '')""";
        return transaction
                .select(advance, poolId, (long) events.size(), gone)
                .invoke(rows -> signals.sendAfterCommit(transaction, HistoryRow.grownIn((String) rows.get(0)[1])))
                .map(rows -> {
                    long first = (Long) rows.get(0)[0] - events.size() + 1;
                    return IntStream.range(0, events.size())
                            .mapToObj(i -> new EventRow(poolId, first + i, events.get(i)))
                            .toList();
                })
                .call(transaction::insert);
    }

    private static Uni<List<PoolWarning>> warnings(Transaction transaction, String poolId, List<EventRow> rows) {
        List<EventRow> alarming =
                rows.stream().filter(EventRow::warnsOfPoolOrNode).toList();
        if (alarming.isEmpty()) {
            return Uni.createFrom().item(List.of());
        }
        return transaction
                .select("select project, name from known_pool where id = $1", poolId)
                .map(found -> found.stream()
                        .flatMap(pool -> alarming.stream()
                                .map(row -> PoolWarning.newBuilder()
                                        .setProject((String) pool[0])
                                        .setPool((String) pool[1])
                                        .setPoolId(poolId)
                                        .setEvent(row.toProto())
                                        .build()))
                        .toList());
    }
}
