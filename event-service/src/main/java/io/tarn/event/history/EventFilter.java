package io.tarn.event.history;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Event;
import io.tarn.api.v1.ListEventsRequest;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.hibernate.reactive.mutiny.Mutiny;

/**
 * Which of a pool's events a caller wants, and in what order.
 *
 * @param subject empty for any
 */
record EventFilter(Event.Type type, Set<Cause> causes, String subject, boolean newestFirst) {
    static EventFilter ofWatch(Event.Type type, List<String> causes) {
        return new EventFilter(type, Cause.asked(causes), "", false);
    }

    static EventFilter of(ListEventsRequest request) {
        boolean anyCause = request.getCauseCount() == 0 && !request.getSubject().isEmpty();
        return new EventFilter(
                request.getType(),
                anyCause ? EnumSet.allOf(Cause.class) : Cause.asked(request.getCauseList()),
                request.getSubject(),
                request.getNewestFirst());
    }

    /** What a page token is sealed with. Subject and order count only where set, as tokens are older than they are. */
    Object[] listing(String poolId) {
        List<Object> listing = new ArrayList<>(List.of("events", poolId, type, causes));
        if (!subject.isEmpty() || newestFirst) {
            listing.addAll(List.of(subject, newestFirst));
        }
        return listing.toArray();
    }

    /** The first of them whose cursors are above {@code after} and at most {@code last}. */
    Uni<List<EventRow>> select(Mutiny.StatelessSession session, String poolId, long after, long last, int most) {
        Mutiny.SelectionQuery<EventRow> query = session.createSelectionQuery(
                        "from EventRow where poolId = :pool and cursor > :after and cursor <= :last and cause in :causes and type in :types"
                                + indexed() + " order by cursor" + (newestFirst ? " desc" : ""),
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
                .setMaxResults(most);
        return (subject.isEmpty() ? query : query.setParameter("subject", subject)).getResultList();
    }

    /** The cause is spelt out, so that PostgreSQL can use the index that leaves jobs' events out. */
    private String indexed() {
        if (!subject.isEmpty()) {
            return " and subject = :subject";
        }
        return causes.contains(Cause.JOB_STATUS) ? "" : " and cause <> '" + Cause.JOB_STATUS.label() + "'";
    }
}
