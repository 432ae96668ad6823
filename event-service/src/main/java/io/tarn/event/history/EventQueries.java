package io.tarn.event.history;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.ListEventsRequest;
import io.tarn.api.v1.ListEventsResponse;
import io.tarn.api.v1.WatchEventsRequest;
import io.tarn.api.v1.WatchEventsResponse;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Page;
import io.tarn.kit.pools.KnownPools;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Signals;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

@Singleton
final class EventQueries {
    private final Database database;
    private final KnownPools pools;
    private final Signals signals;

    EventQueries(Database database, KnownPools pools, Signals signals) {
        this.database = database;
        this.pools = pools;
        this.signals = signals;
    }

    Uni<ListEventsResponse> list(Call call, ListEventsRequest request) {
        EventFilter filter = EventFilter.of(request);
        return pools.idOfLatest(call, request.getProject(), request.getPool())
                .chain(poolId -> {
                    Page page = Page.of(request.getPageSize(), request.getPageToken(), filter.listing(poolId));
                    long after = filter.newestFirst() ? 0 : page.afterNumber(0);
                    long last = filter.newestFirst() ? page.afterNumber(Long.MAX_VALUE) - 1 : Long.MAX_VALUE;
                    return database.read(session -> filter.select(session, poolId, after, last, page.fetchSize())
                                    .call(rows -> mayHaveExpired(request, rows)
                                            ? HistoryRow.requireKeptAfter(session, poolId, after)
                                            : Uni.createFrom().voidItem()))
                            .map(rows -> page.slice(rows, event -> event.cursor));
                })
                .map(slice -> ListEventsResponse.newBuilder()
                        .addAllEvents(slice.map(EventRow::toProto))
                        .setNextPageToken(slice.nextPageToken())
                        .build());
    }

    /** A token promises another event. Newest first, a listing ends with the oldest that is kept, unless that breaks the promise. */
    private static boolean mayHaveExpired(ListEventsRequest request, List<EventRow> rows) {
        return !request.getPageToken().isEmpty() && (!request.getNewestFirst() || rows.isEmpty());
    }

    Multi<WatchEventsResponse> watch(Call call, WatchEventsRequest request) {
        EventFilter filter = EventFilter.ofWatch(request.getType(), request.getCauseList());
        return pools.idOfLatest(call, request.getProject(), request.getPool())
                .chain(poolId -> database.read(session -> session.get(HistoryRow.class, poolId)))
                .onItem()
                .transformToMulti(history -> {
                    long start = Cursors.start(
                            history.poolId, request.getCursor(), history.expiredCursor, history.lastCursor);
                    history.requireKeptAfter(start);
                    return Multi.createBy()
                            .concatenating()
                            .streams(
                                    Multi.createFrom()
                                            .item(WatchEventsResponse.newBuilder()
                                                    .setCursor(Cursors.of(history.poolId, start))
                                                    .build()),
                                    follow(history.poolId, filter, start));
                });
    }

    private Multi<WatchEventsResponse> follow(String poolId, EventFilter filter, long start) {
        AtomicLong position = new AtomicLong(start);
        return Multi.createBy()
                .repeating()
                .uni(() -> signals.until(HistoryRow.grown(poolId), () -> look(poolId, filter, position.get()))
                        .invoke(news -> position.set(news.stretch().end())))
                .whilst(news -> !news.last())
                .onItem()
                .transformToIterable(news -> news.stretch().events())
                .map(row -> WatchEventsResponse.newBuilder()
                        .setEvent(row.toProto())
                        .setCursor(Cursors.of(poolId, row.cursor))
                        .build());
    }

    /** Empty while the history goes on and has nothing after the position. */
    private Uni<Optional<News>> look(String poolId, EventFilter filter, long position) {
        return database.read(session -> session.get(HistoryRow.class, poolId).chain(history -> {
            if (history.lastCursor == position && !history.ended) {
                return Uni.createFrom().item(Optional.empty());
            }
            return Stretch.read(session, poolId, filter, position, history.lastCursor)
                    .map(stretch ->
                            Optional.of(new News(stretch, history.ended && stretch.end() == history.lastCursor)));
        }));
    }

    private record News(Stretch stretch, boolean last) {}
}
