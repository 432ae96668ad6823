package io.tarn.cli.pools;

import io.tarn.api.v1.ListSeatsRequest;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.Seat;
import io.tarn.cli.Session;
import io.tarn.contracts.Refusal;
import java.util.List;

/** Pools' seats, which say what pool a node is in. */
public final class Seats {
    private Seats() {}

    public static List<Seat> of(Session session, String pool) {
        ListSeatsRequest request = ListSeatsRequest.newBuilder()
                .setProject(session.project())
                .setPool(pool)
                .build();
        return session.api().list(PoolServiceGrpc.getListSeatsMethod(), request).getSeatsList();
    }

    /** The only pool that could be meant, or else the one that has this node or seat. */
    public static String poolOf(Session session, String nodeOrSeat, PoolChoice pools) {
        List<String> names = pools.all(session);
        if (names.size() == 1) {
            return names.get(0);
        }
        return pools.find(session, "node", nodeOrSeat, pool -> {
            if (of(session, pool).stream()
                    .noneMatch(seat ->
                            seat.getNode().equals(nodeOrSeat) || seat.getId().equals(nodeOrSeat))) {
                throw Refusal.notFound("node", nodeOrSeat);
            }
            return pool;
        });
    }
}
