package io.tarn.node.nodes;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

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
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import org.hibernate.reactive.mutiny.Mutiny;

/** Lists and counts of nodes, in one pool or in all that a caller can see. */
@Singleton
final class NodeLists {
    private static final int MOST_NAMES = 1_000;

    private final Outlines outlines;
    private final KnownPools pools;
    private final NodeViews views;

    NodeLists(Outlines outlines, KnownPools pools, NodeViews views) {
        this.outlines = outlines;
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
                .chain(poolId -> page(search, node -> node.poolId().equals(poolId), named));
    }

    Uni<ListNodesResponse> search(Call call, SearchNodesRequest request) {
        BiPredicate<String, String> visible = visible(call.caller(), request.getProjectsList(), request.getPoolsList());
        return page(request, node -> visible.test(node.project(), node.pool()), List.of());
    }

    Uni<ListConditionCountsResponse> count(Call call, ListConditionCountsRequest request) {
        Page page = Page.of(
                request.getPageSize(),
                request.getPageToken(),
                "conditions",
                request.getProjectsList(),
                request.getPoolsList());
        BiPredicate<String, String> visible = visible(call.caller(), request.getProjectsList(), request.getPoolsList());
        return outlines.tally()
                .map(tally -> tally.byPool(visible).stream()
                        .filter(counts -> ConditionTally.placeOf(counts).compareTo(page.afterText()) > 0)
                        .toList())
                .map(counts -> page.slice(counts, ConditionTally::placeOf))
                .map(slice -> ListConditionCountsResponse.newBuilder()
                        .addAllConditionCounts(slice.items())
                        .setNextPageToken(slice.nextPageToken())
                        .build());
    }

    /** Tests a pool's project and name. */
    private static BiPredicate<String, String> visible(Caller caller, List<String> projects, List<String> poolNames) {
        if (projects.size() + poolNames.size() > MOST_NAMES) {
            throw Refusal.overLimit("projects and pools in a filter", MOST_NAMES);
        }
        Set<String> named = Set.copyOf(poolNames);
        BiPredicate<String, String> inPools = (project, pool) -> named.isEmpty() || named.contains(pool);
        if (projects.isEmpty() && caller.isPlatformAdmin()) {
            return inPools;
        }
        Set<String> allowed = (projects.isEmpty() ? caller.projectRoles().keySet() : projects)
                .stream()
                        .filter(project -> Access.allows(caller, Permission.PROJECT_READ, project))
                        .collect(toSet());
        return inPools.and((project, pool) -> allowed.contains(project));
    }

    /** With no values, any will do. */
    private static <T> Predicate<Outline> among(List<T> values, Function<Outline, T> field) {
        Set<T> wanted = Set.copyOf(values);
        return wanted.isEmpty() ? node -> true : node -> wanted.contains(field.apply(node));
    }

    private Uni<ListNodesResponse> page(SearchNodesRequest request, Predicate<Outline> scope, List<String> named) {
        NodePages pages = new NodePages(NodeOrder.parse(request.getOrderBy()));
        Page page = Page.of(request.getPageSize(), request.getPageToken(), listing(request, named));
        String partOfName = request.getName().toLowerCase(Locale.ROOT);
        Predicate<Outline> wanted = scope.and(among(named, Outline::name))
                .and(among(request.getStateList(), Outline::state))
                .and(among(request.getConditionList(), Outline::condition))
                .and(node -> node.name().contains(partOfName));
        return outlines.read((session, all) -> describe(
                        session, pages.firstAfter(page.afterText(), all.stream().filter(wanted), page.fetchSize())))
                .map(nodes -> page.slice(
                        nodes,
                        each -> pages.placeOf(each.outline()),
                        each -> each.node().getSerializedSize()))
                .map(slice -> ListNodesResponse.newBuilder()
                        .addAllNodes(slice.map(Listed::node))
                        .setNextPageToken(slice.nextPageToken())
                        .build());
    }

    /** What a page token is sealed with. Names count only where given, as tokens are older than that filter. */
    private static Object[] listing(SearchNodesRequest request, List<String> named) {
        SearchNodesRequest filters =
                request.toBuilder().clearPageSize().clearPageToken().build();
        return named.isEmpty() ? new Object[] {"nodes", filters} : new Object[] {"nodes", filters, named};
    }

    private Uni<List<Listed>> describe(Mutiny.StatelessSession session, List<Outline> chosen) {
        return SeatedMachine.ofMachines(
                        session, chosen.stream().map(Outline::machineId).toList())
                .chain(seated -> views.describe(session, seated))
                .map(nodes -> nodes.stream().collect(toMap(Node::getName, node -> node)))
                .map(byName -> chosen.stream()
                        .map(outline -> new Listed(outline, requireNonNull(byName.get(outline.name()))))
                        .toList());
    }

    private record Listed(Outline outline, Node node) {}
}
