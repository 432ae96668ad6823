package io.tarn.event.history;

import io.quarkus.runtime.Startup;
import io.smallrye.mutiny.Uni;
import io.tarn.kit.store.Chores;
import io.tarn.kit.store.Retentions;
import io.tarn.kit.store.Transaction;
import jakarta.inject.Singleton;
import java.time.OffsetDateTime;
import javax.sql.DataSource;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Deletes each history from its beginning, up to its first event that is still to be kept, so that what stays has no gap. */
@Startup
@Singleton
final class OldEvents {
    private static final String DUE_POOLS = """
            select pool_id, expired_cursor from history
            where (select time from pool_event where pool_id = history.pool_id and cursor > expired_cursor order by cursor limit 1) < $1
            order by pool_id collate "C" limit 10""";

    private static final String DELETE_OLDEST = """
            with oldest as (select cursor, time from pool_event where pool_id = $1 and cursor > $2 order by cursor limit 1000),
                due as (select coalesce(min(cursor) filter (where time >= $3) - 1, max(cursor)) as last from oldest),
                deleted as (delete from pool_event where pool_id = $1 and cursor > $2 and cursor <= (select last from due))
            update history set expired_cursor = greatest(expired_cursor, (select last from due)) where pool_id = $1""";

    OldEvents(
            Chores chores,
            DataSource database,
            @ConfigProperty(name = "tarn.events.retention", defaultValue = "365d") String retention) {
        Retentions.parse("TARN_EVENTS_RETENTION", retention)
                .ifPresent(
                        kept -> chores.prune("pool events", kept, Retentions.start(database), OldEvents::deleteSome));
    }

    private static Uni<Boolean> deleteSome(Transaction transaction, OffsetDateTime before) {
        return transaction
                .select(DUE_POOLS, before)
                .call(pools ->
                        Transaction.each(pools, pool -> transaction.execute(DELETE_OLDEST, pool[0], pool[1], before)))
                .map(pools -> !pools.isEmpty());
    }
}
