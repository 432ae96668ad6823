package io.tarn.node.nodes;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.GetNodeRequest;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Seat;
import io.tarn.contracts.Refusal;
import io.tarn.internal.v1.BusyNode;
import io.tarn.internal.v1.BusyNodes;
import io.tarn.internal.v1.ListBusyNodesRequest;
import io.tarn.kit.api.Call;
import io.tarn.kit.pools.KnownPools;
import io.tarn.kit.store.Database;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.hibernate.reactive.mutiny.Mutiny;

@Singleton
public final class NodeQueries {
    private final Database database;
    private final KnownPools pools;
    private final NodeViews views;

    NodeQueries(Database database, KnownPools pools, NodeViews views) {
        this.database = database;
        this.pools = pools;
        this.views = views;
    }

    Uni<Node> get(Call call, GetNodeRequest request) {
        return pools.idOf(call, request.getProject(), request.getPool())
                .chain(poolId ->
                        database.read(session -> SeatedMachine.where(session, "n.poolId = :pool and n.name = :name")
                                .setParameter("pool", poolId)
                                .setParameter("name", request.getNode())
                                .getResultList()
                                .chain(found -> views.describe(session, found))))
                .map(found ->
                        found.stream().findFirst().orElseThrow(() -> Refusal.notFound("node", request.getNode())));
    }

    public Uni<BusyNodes> listBusy(Call call, ListBusyNodesRequest request) {
        return pools.idOf(call, request.getProject(), request.getPool())
                .chain(poolId -> database.read(session -> busy(session, poolId)
                        .chain(busy -> openSeats(session, poolId, request.getNodesList())
                                .map(seats ->
                                        busy.toBuilder().addAllSeats(seats).build()))));
    }

    private static Uni<List<Seat>> openSeats(Mutiny.StatelessSession session, String poolId, List<String> names) {
        if (names.isEmpty()) {
            return Uni.createFrom().item(List.of());
        }
        return SeatedMachine.where(session, "n.poolId = :pool and n.name in :names and not s.closing order by n.name")
                .setParameter("pool", poolId)
                .setParameter("names", names)
                .getResultList()
                .map(found -> found.stream()
                        .map(seated -> seated.seat()
                                .billing()
                                .setNode(seated.node().name)
                                .build())
                        .toList());
    }

    private static Uni<BusyNodes> busy(Mutiny.StatelessSession session, String poolId) {
        return session.createSelectionQuery("""
                                select n.name, r.jobId, n.seatId from NodeRow n join RunRow r on r.machineId = n.machineId
                                where n.poolId = :pool and r.endTime is null order by r.assignTime""", Object[].class)
                .setParameter("pool", poolId)
                .getResultList()
                .map(rows -> {
                    Map<String, BusyNode.Builder> busy = new TreeMap<>();
                    rows.forEach(row -> busy.computeIfAbsent(
                                    (String) row[0],
                                    name -> BusyNode.newBuilder().setName(name))
                            .setSeat((String) row[2])
                            .addJobIds((String) row[1]));
                    return BusyNodes.newBuilder()
                            .addAllNodes(busy.values().stream()
                                    .map(BusyNode.Builder::build)
                                    .toList())
                            .build();
                });
    }
}
