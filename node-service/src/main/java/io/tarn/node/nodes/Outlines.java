package io.tarn.node.nodes;

import com.google.common.collect.Lists;
import io.smallrye.mutiny.Uni;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Transaction;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import org.hibernate.reactive.mutiny.Mutiny;

/**
 * Every node's outline, in memory. Triggers note the transaction that last changed each machine, whichever replica made
 * it, so a reader reads again only what has changed, and sees exactly what its snapshot holds.
 */
@Singleton
final class Outlines {
    private static final int MACHINES_A_QUERY = 500;
    private static final String CHANGES = """
            select cast(cast(oldest_running as text) as bigint), machine_id
            from pg_snapshot_xmin(pg_current_snapshot()) oldest_running left join machine_change on transaction_id >= ?1""";

    private final Database database;
    private final NodeViews views;
    private volatile Known known = new Known(0, Map.of(), ConditionTally.EMPTY);

    /** Has all that transactions before the horizon did. Its map is never changed. */
    private record Known(long horizon, Map<String, Outline> byMachine, ConditionTally tally) {
        Known with(long laterHorizon, List<String> changedMachines, List<Outline> fresh) {
            if (changedMachines.isEmpty()) {
                return new Known(laterHorizon, byMachine, tally);
            }
            Map<String, Outline> changed = new HashMap<>(byMachine);
            List<Outline> stale = new ArrayList<>();
            changedMachines.forEach(
                    id -> Optional.ofNullable(changed.remove(id)).ifPresent(stale::add));
            fresh.forEach(node -> changed.put(node.machineId(), node));
            return new Known(laterHorizon, changed, tally.replacing(stale, fresh));
        }
    }

    Outlines(Database database, NodeViews views) {
        this.database = database;
        this.views = views;
    }

    /** Runs queries that agree with the outlines. */
    <T> Uni<T> read(BiFunction<Mutiny.StatelessSession, Collection<Outline>, Uni<T>> queries) {
        return database.snapshot(session -> current(session)
                .chain(current -> queries.apply(session, current.byMachine().values())));
    }

    Uni<ConditionTally> tally() {
        return database.snapshot(this::current).map(Known::tally);
    }

    /** The snapshot is taken by the first query, so it is no older than what is known here. */
    private Uni<Known> current(Mutiny.StatelessSession session) {
        return catchUp(session, known).invoke(current -> known = current);
    }

    private Uni<Known> catchUp(Mutiny.StatelessSession session, Known before) {
        return session.createNativeQuery(CHANGES, Object[].class)
                .setParameter(1, before.horizon())
                .getResultList()
                .chain(rows -> {
                    List<String> changed = rows.stream()
                            .map(row -> (String) row[1])
                            .filter(Objects::nonNull)
                            .distinct()
                            .toList();
                    List<Outline> fresh = new ArrayList<>();
                    return Transaction.each(
                                    Lists.partition(changed, MACHINES_A_QUERY),
                                    ids -> SeatedMachine.ofMachines(session, ids)
                                            .chain(seated -> views.outline(session, seated))
                                            .invoke(fresh::addAll))
                            .map(read -> before.with((Long) rows.get(0)[0], changed, fresh));
                });
    }
}
