package io.tarn.node.nodes;

import static java.util.stream.Collectors.groupingBy;

import io.smallrye.mutiny.Uni;
import io.tarn.agent.v1.Host;
import io.tarn.api.v1.GetNodeRequest;
import io.tarn.api.v1.ListNodesRequest;
import io.tarn.api.v1.ListNodesResponse;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Seat;
import io.tarn.contracts.Refusal;
import io.tarn.internal.v1.BusyNode;
import io.tarn.internal.v1.BusyNodes;
import io.tarn.internal.v1.ListBusyNodesRequest;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Page;
import io.tarn.kit.pools.KnownPools;
import io.tarn.kit.rules.Times;
import io.tarn.kit.store.Database;
import io.tarn.node.runs.Holding;
import io.tarn.node.runs.RunRow;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.hibernate.reactive.mutiny.Mutiny;

@Singleton
public final class NodeQueries {
    private final Database database;
    private final KnownPools pools;
    private final Nodes nodes;

    NodeQueries(Database database, KnownPools pools, Nodes nodes) {
        this.database = database;
        this.pools = pools;
        this.nodes = nodes;
    }

    Uni<ListNodesResponse> list(Call call, ListNodesRequest request) {
        Page page = Page.of(
                request.getPageSize(), request.getPageToken(), "nodes", request.getProject(), request.getPool());
        return pools.idOf(call, request.getProject(), request.getPool())
                .chain(poolId -> database.read(session -> SeatedMachine.where(
                                session, "n.poolId = :pool and n.name > :after order by n.name")
                        .setParameter("pool", poolId)
                        .setParameter("after", page.afterText())
                        .setMaxResults(page.fetchSize())
                        .getResultList()
                        .map(rows -> page.slice(rows, seated -> seated.node().name))
                        .chain(slice -> describe(session, slice.items())
                                .map(described -> ListNodesResponse.newBuilder()
                                        .addAllNodes(described)
                                        .setNextPageToken(slice.nextPageToken())
                                        .build()))));
    }

    Uni<Node> get(Call call, GetNodeRequest request) {
        return pools.idOf(call, request.getProject(), request.getPool())
                .chain(poolId ->
                        database.read(session -> SeatedMachine.where(session, "n.poolId = :pool and n.name = :name")
                                .setParameter("pool", poolId)
                                .setParameter("name", request.getNode())
                                .getResultList()
                                .chain(found -> describe(session, found))))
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

    private Uni<List<Node>> describe(Mutiny.StatelessSession session, List<SeatedMachine> page) {
        return RunRow.unfinishedOn(
                        session,
                        page.stream().map(seated -> seated.machine().id).toList())
                .map(runs -> {
                    Map<String, List<Holding>> holdings = runs.stream()
                            .collect(groupingBy(
                                    run -> run.machineId, Collectors.mapping(RunRow::holding, Collectors.toList())));
                    return page.stream()
                            .map(seated -> describe(seated, holdings.getOrDefault(seated.machine().id, List.of())))
                            .toList();
                });
    }

    private Node describe(SeatedMachine seated, List<Holding> holdings) {
        Host host = seated.machine().host();
        Node.Builder node = NodeLoad.describe(seated.node().state, host.getSize(), nodes.capacity(host), holdings);
        Optional.ofNullable(seated.seat().expireTime).map(Times::toProto).ifPresent(node::setExpireTime);
        return node.setLocked(seated.seat().locked)
                .setRemovalVerb(seated.seat().verb)
                .setName(seated.node().name)
                .setPool(seated.seat().pool)
                .setFlavor(seated.seat().flavor)
                .setSeat(seated.seat().id)
                .setBillingMode(seated.seat().billingMode)
                .setSimulated(host.getSimulated())
                .setSingleUser(host.getSingleUser())
                .setComment(seated.status().comment())
                .setCreateTime(Times.toProto(seated.node().createTime))
                .build();
    }
}
