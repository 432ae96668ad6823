package io.tarn.event.history;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.WatchProjectEventsRequest;
import io.tarn.api.v1.WatchProjectEventsResponse;
import io.tarn.event.history.Bookmarks.End;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Signals;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import org.hibernate.reactive.mutiny.Mutiny;

/** Follows the stored histories of all of a project's pools, at the reader's pace. */
@Singleton
final class ProjectWatches {
    private final Database database;
    private final Signals signals;

    ProjectWatches(Database database, Signals signals) {
        this.database = database;
        this.signals = signals;
    }

    Multi<WatchProjectEventsResponse> watch(WatchProjectEventsRequest request) {
        EventFilter filter = EventFilter.ofWatch(request.getType(), request.getCauseList());
        return database.read(session -> ends(session, request.getProject()))
                .onItem()
                .transformToMulti(start -> Multi.createBy()
                        .concatenating()
                        .streams(
                                Multi.createFrom().item(WatchProjectEventsResponse.getDefaultInstance()),
                                follow(request.getProject(), filter, new Bookmarks(start))));
    }

    private Multi<WatchProjectEventsResponse> follow(String project, EventFilter filter, Bookmarks bookmarks) {
        return Multi.createBy()
                .repeating()
                .uni(() -> signals.until(HistoryRow.grownIn(project), () -> look(project, filter, bookmarks))
                        .invoke(news -> bookmarks.move(
                                news.of().poolId(), news.stretch().end())))
                .indefinitely()
                .onItem()
                .transformToIterable(News::replies);
    }

    /** Empty while no pool has anything after its bookmark. */
    private Uni<Optional<News>> look(String project, EventFilter filter, Bookmarks bookmarks) {
        return database.read(session -> ends(session, project)
                .chain(ends -> bookmarks
                        .next(ends)
                        .map(end -> Stretch.read(
                                        session, end.poolId(), filter, bookmarks.in(end.poolId()), end.cursor())
                                .map(stretch -> Optional.of(new News(end, stretch))))
                        .orElseGet(() -> Uni.createFrom().item(Optional.empty()))));
    }

    /** Of deleted pools too: one can come and go between two looks, and its nodes' last events can follow its end. */
    private static Uni<List<End>> ends(Mutiny.StatelessSession session, String project) {
        return session.createNativeQuery("""
                        select p.id, p.name, h.last_cursor from known_pool p join history h on h.pool_id = p.id
                        where p.project = ?1""", Object[].class)
                .setParameter(1, project)
                .getResultList()
                .map(rows -> rows.stream()
                        .map(row -> new End((String) row[0], (String) row[1], (Long) row[2]))
                        .toList());
    }

    private record News(End of, Stretch stretch) {
        List<WatchProjectEventsResponse> replies() {
            return stretch.events().stream()
                    .map(row -> WatchProjectEventsResponse.newBuilder()
                            .setPool(of.pool())
                            .setEvent(row.toProto())
                            .build())
                    .toList();
        }
    }
}
