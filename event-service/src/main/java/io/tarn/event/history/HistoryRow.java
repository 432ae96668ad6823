package io.tarn.event.history;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.hibernate.reactive.mutiny.Mutiny;

/** How far a pool's history has got. Every event up to its cursor is committed. */
@Entity
@Table(name = "history")
class HistoryRow {
    @Id
    String poolId;

    long lastCursor;

    /** The events up to it are no longer kept. */
    long expiredCursor;

    boolean ended;

    HistoryRow() {}

    /** Call it after reading the events that follow a cursor, as they may have been deleted just before. */
    static Uni<?> requireKeptAfter(Mutiny.StatelessSession session, String poolId, long cursor) {
        return session.get(HistoryRow.class, poolId).invoke(history -> history.requireKeptAfter(cursor));
    }

    void requireKeptAfter(long cursor) {
        if (cursor < expiredCursor) {
            throw new Refusal(
                    Reason.EVENTS_EXPIRED,
                    "Events that come next have expired. Start again from those that are kept: a watch with"
                            + " the cursor 0, or a listing without its pageToken.");
        }
    }

    /** Signalled when the pool's history has grown. */
    static String grown(String poolId) {
        return "history/" + poolId;
    }

    /** Signalled when the history of one of the project's pools has grown. */
    static String grownIn(String project) {
        return "histories/" + project;
    }
}
