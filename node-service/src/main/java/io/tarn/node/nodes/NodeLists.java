package io.tarn.node.nodes;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.ListConditionCountsRequest;
import io.tarn.api.v1.ListConditionCountsResponse;
import io.tarn.api.v1.ListNodesRequest;
import io.tarn.api.v1.ListNodesResponse;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Permission;
import io.tarn.api.v1.SearchNodesRequest;
import io.tarn.contracts.Refusal;
import io.tarn.kit.access.Access;
import io.tarn.kit.access.Caller;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Page;
import io.tarn.kit.pools.KnownPools;
import io.tarn.kit.store.Database;
import jakarta.inject.Singleton;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.hibernate.reactive.mutiny.Mutiny;

/** Lists and counts of nodes, in one pool or in all that a caller can see. */
@Singleton
final class NodeLists {
    private static final int MOST_NAMES = 1_000;

    private final Database database;
    private final KnownPools pools;
    private final NodeViews views;

    NodeLists(Database database, KnownPools pools, NodeViews views) {
        this.database = database;
        this.pools = pools;
        this.views = views;
    }

    Uni<ListNodesResponse> list(Call call, ListNodesRequest request) {
        SearchNodesRequest search = SearchNodesRequest.newBuilder()
                .addProjects(request.getProject())
                .addPools(request.getPool())
                .setPageSize(request.getPageSize())
                .setPageToken(request.getPageToken())
                .addAllCondition(request.getConditionList())
                .addAllState(request.getStateList())
                .setName(request.getName())
                .setOrderBy(request.getOrderBy())
                .build();
        if (request.getNodeCount() > MOST_NAMES) {
            throw Refusal.overLimit("nodes in a filter", MOST_NAMES);
        }
        List<String> named = request.getNodeList().stream().distinct().sorted().toList();
        return pools.idOf(call, request.getProject(), request.getPool())
                .chain(poolId -> page(search, Map.of("n.poolId", List.of(poolId)), named));
    }

    Uni<ListNodesResponse> search(Call call, SearchNodesRequest request) {
        return page(request, visible(call.caller(), request.getProjectsList(), request.getPoolsList()), List.of());
    }

    Uni<ListConditionCountsResponse> count(Call call, ListConditionCountsRequest request) {
        Page page = Page.of(
                request.getPageSize(),
                request.getPageToken(),
                "conditions",
                request.getProjectsList(),
                request.getPoolsList());
        Map<String, List<?>> among = visible(call.caller(), request.getProjectsList(), request.getPoolsList());
        return database.snapshot(session ->
                        select(session, among, "", "").getResultList().chain(all -> views.outline(session, all)))
                .map(nodes -> ConditionTally.byPool(nodes).stream()
                        .filter(counts -> ConditionTally.placeOf(counts).compareTo(page.afterText()) > 0)
                        .toList())
                .map(counts -> page.slice(counts, ConditionTally::placeOf))
                .map(slice -> ListConditionCountsResponse.newBuilder()
                        .addAllConditionCounts(slice.items())
                        .setNextPageToken(slice.nextPageToken())
                        .build());
    }

    /** The values that fields must be among. */
    private static Map<String, List<?>> visible(Caller caller, List<String> projects, List<String> poolNames) {
        if (projects.size() + poolNames.size() > MOST_NAMES) {
            throw Refusal.overLimit("projects and pools in a filter", MOST_NAMES);
        }
        Map<String, List<?>> among = new TreeMap<>();
        if (!projects.isEmpty() || !caller.isPlatformAdmin()) {
            among.put(
                    "s.project",
                    (projects.isEmpty() ? caller.projectRoles().keySet() : projects)
                            .stream()
                                    .filter(project -> Access.allows(caller, Permission.PROJECT_READ, project))
                                    .toList());
        }
        if (!poolNames.isEmpty()) {
            among.put("s.pool", poolNames);
        }
        return among;
    }

    /** Conditions and amounts follow from runs, so a list that goes by them looks at every node. One by name does not. */
    private Uni<ListNodesResponse> page(SearchNodesRequest request, Map<String, List<?>> scope, List<String> named) {
        NodeOrder order = NodeOrder.parse(request.getOrderBy());
        Page page = Page.of(request.getPageSize(), request.getPageToken(), listing(request, named));
        Map<String, List<?>> among = new TreeMap<>(scope);
        if (!named.isEmpty()) {
            among.put("n.name", named);
        }
        if (request.getStateCount() > 0) {
            among.put("n.state", List.copyOf(EnumSet.copyOf(request.getStateList())));
        }
        boolean byName = request.getConditionCount() == 0 && order.equals(new NodeOrder(NodeOrder.Key.NAME, false));
        return database.snapshot(session -> (byName
                                ? select(session, among, request.getName(), page.afterText())
                                        .setMaxResults(page.fetchSize())
                                        .getResultList()
                                : select(session, among, request.getName(), "")
                                        .getResultList()
                                        .chain(all -> firstOf(session, all, request, order, page)))
                        .chain(chosen -> views.describe(session, chosen)))
                .map(nodes -> page.slice(nodes, order::placeOf, Node::getSerializedSize))
                .map(slice -> ListNodesResponse.newBuilder()
                        .addAllNodes(slice.items())
                        .setNextPageToken(slice.nextPageToken())
                        .build());
    }

    /** What a page token is sealed with. Names count only where given, as tokens are older than that filter. */
    private static Object[] listing(SearchNodesRequest request, List<String> named) {
        SearchNodesRequest filters =
                request.toBuilder().clearPageSize().clearPageToken().build();
        return named.isEmpty() ? new Object[] {"nodes", filters} : new Object[] {"nodes", filters, named};
    }

    private Uni<List<SeatedMachine>> firstOf(
            Mutiny.StatelessSession session,
            List<SeatedMachine> all,
            SearchNodesRequest request,
            NodeOrder order,
            Page page) {
        Map<String, SeatedMachine> byName = all.stream().collect(toMap(each -> each.node().name, each -> each));
        Set<Node.Condition> wanted = Set.copyOf(request.getConditionList());
        return views.outline(session, all)
                .map(nodes -> order.sortAfter(page.afterText(), nodes).stream()
                        .filter(node -> wanted.isEmpty() || wanted.contains(node.getCondition()))
                        .limit(page.fetchSize())
                        .map(node -> requireNonNull(byName.get(node.getName())))
                        .toList());
    }

    private static Mutiny.SelectionQuery<SeatedMachine> select(
            Mutiny.StatelessSession session, Map<String, List<?>> among, String partOfName, String afterName) {
        String clauses = among.keySet().stream()
                .map(field -> field + " in :" + parameter(field) + " and ")
                .collect(joining());
        Mutiny.SelectionQuery<SeatedMachine> query = SeatedMachine.where(
                        session, clauses + "locate(:part, n.name) > 0 and n.name > :after order by n.name")
                .setParameter("part", partOfName.toLowerCase(Locale.ROOT))
                .setParameter("after", afterName);
        among.forEach((field, values) -> query.setParameter(parameter(field), values));
        return query;
    }

    private static String parameter(String field) {
        return field.replace(".", "");
    }
}
