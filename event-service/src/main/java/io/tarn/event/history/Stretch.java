package io.tarn.event.history;

import io.smallrye.mutiny.Uni;
import java.util.List;
import org.hibernate.reactive.mutiny.Mutiny;

/** The wanted events of one pool up to the cursor {@code end}: all that a watch holds in memory. */
record Stretch(List<EventRow> events, long end) {
    private static final int MOST_EVENTS = 500;

    /** It ends at {@code last}, or sooner where there are too many. */
    static Uni<Stretch> read(
            Mutiny.StatelessSession session, String poolId, EventFilter filter, long after, long last) {
        return filter.select(session, poolId, after, last, MOST_EVENTS)
                .call(() -> HistoryRow.requireKeptAfter(session, poolId, after))
                .map(events ->
                        new Stretch(events, events.size() == MOST_EVENTS ? events.get(MOST_EVENTS - 1).cursor : last));
    }
}
