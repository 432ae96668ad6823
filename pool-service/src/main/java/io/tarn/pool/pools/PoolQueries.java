package io.tarn.pool.pools;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.GetPoolRequest;
import io.tarn.api.v1.ListPoolsRequest;
import io.tarn.api.v1.ListPoolsResponse;
import io.tarn.api.v1.ListSeatsRequest;
import io.tarn.api.v1.ListSeatsResponse;
import io.tarn.api.v1.Pool;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Page;
import io.tarn.kit.store.Database;
import io.tarn.pool.money.Tariff;
import jakarta.inject.Singleton;
import org.hibernate.reactive.mutiny.Mutiny;

@Singleton
final class PoolQueries {
    private final Database database;
    private final Tariff tariff;

    PoolQueries(Database database, Tariff tariff) {
        this.tariff = tariff;
        this.database = database;
    }

    Uni<Pool> get(Call call, GetPoolRequest request) {
        return database.read(session -> find(session, request.getProject(), request.getPool()))
                .map(pool -> pool.toProto(tariff));
    }

    Uni<ListPoolsResponse> list(Call call, ListPoolsRequest request) {
        Page page = Page.of(
                request.getPageSize(),
                request.getPageToken(),
                "pools",
                request.toBuilder().clearPageSize().clearPageToken().getAllFields());
        return database.read(session -> PoolFilter.select(session, request, page))
                .map(rows -> page.slice(rows, pool -> pool.name))
                .map(slice -> ListPoolsResponse.newBuilder()
                        .addAllPools(slice.map(pool -> pool.toProto(tariff)))
                        .setNextPageToken(slice.nextPageToken())
                        .build());
    }

    Uni<ListSeatsResponse> listSeats(Call call, ListSeatsRequest request) {
        Page page = Page.of(
                request.getPageSize(), request.getPageToken(), "seats", request.getProject(), request.getPool());
        return database.read(session -> find(session, request.getProject(), request.getPool())
                .chain(pool -> SeatRow.notClosed(session, pool.id, page.afterNumber(0))
                        .setMaxResults(page.fetchSize())
                        .getResultList()
                        .map(rows -> page.slice(rows, seat -> seat.number))
                        .map(slice -> ListSeatsResponse.newBuilder()
                                .addAllSeats(slice.map(seat -> seat.toProto(pool)))
                                .setNextPageToken(slice.nextPageToken())
                                .build())));
    }

    private static Uni<PoolRow> find(Mutiny.StatelessSession session, String project, String name) {
        return PoolRow.require(PoolRow.named(session, project, name), name);
    }
}
