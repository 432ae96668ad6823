package io.tarn.event.history;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Event;
import java.util.List;
import java.util.Set;
import org.hibernate.reactive.mutiny.Mutiny;

/** Which of a pool's events a caller wants. */
record EventFilter(Event.Type type, Set<Cause> causes) {
    /** The first of them whose cursors are above {@code after} and at most {@code last}. */
    Uni<List<EventRow>> select(Mutiny.StatelessSession session, String poolId, long after, long last, int most) {
        // Spelt out, so that PostgreSQL can use the index that leaves jobs' events out.
        String noJobs = causes.contains(Cause.JOB_STATUS) ? "" : " and cause <> '" + Cause.JOB_STATUS.label() + "'";
        return session.createSelectionQuery(
                        "from EventRow where poolId = :pool and cursor > :after and cursor <= :last and cause in :causes and type in :types"
                                + noJobs + " order by cursor",
                        EventRow.class)
                .setParameter("pool", poolId)
                .setParameter("after", after)
                .setParameter("last", last)
                .setParameter("causes", causes.stream().map(Cause::label).toList())
                .setParameter(
                        "types",
                        type == Event.Type.TYPE_UNSPECIFIED
                                ? List.of(Event.Type.NORMAL, Event.Type.WARNING)
                                : List.of(type))
                .setMaxResults(most)
                .getResultList();
    }
}
