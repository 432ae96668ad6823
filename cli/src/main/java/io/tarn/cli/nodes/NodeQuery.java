package io.tarn.cli.nodes;

import static java.util.Objects.requireNonNullElse;

import io.tarn.api.v1.ListNodesRequest;
import io.tarn.api.v1.ListNodesResponse;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeServiceGrpc;
import io.tarn.api.v1.SearchNodesRequest;
import io.tarn.cli.Session;
import io.tarn.cli.options.Converters;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The filters and the order of a list of nodes. */
final class NodeQuery {
    enum Order {
        NAME,
        CPU,
        MEMORY,
        ACCELERATORS
    }

    @Option(
            names = "--condition",
            paramLabel = "CONDITION",
            split = ",",
            converter = ConditionNames.class,
            description = "Only these: attention, unavailable, in-use, idle, free (or available).")
    private List<Node.Condition> conditions = new ArrayList<>();

    @Option(
            names = "--state",
            paramLabel = "STATE",
            split = ",",
            converter = States.class,
            description = "Only these: creating, available, draining, paused, abnormal, replacing, resetting,"
                    + " rebooting, upgrading, frozen, deleting.")
    private List<Node.State> states = new ArrayList<>();

    @Option(names = "--name", paramLabel = "TEXT", description = "Only nodes whose names contain this.")
    private String name = "";

    @Option(
            names = {"--sort-by", "--sort"},
            paramLabel = "WHAT",
            converter = Orders.class,
            description = "name; or cpu, memory or accelerators, with the most available first.")
    private @Nullable Order order;

    @Option(names = "--reverse", description = "In the opposite order.")
    private boolean reverse;

    static final class ConditionNames extends Converters.Choice<Node.Condition> {
        ConditionNames() {
            super(Node.Condition.class);
        }

        @Override
        public Node.Condition convert(String text) {
            return text.strip().equalsIgnoreCase("available") ? Node.Condition.FREE : super.convert(text);
        }
    }

    static final class States extends Converters.Choice<Node.State> {
        States() {
            super(Node.State.class);
        }
    }

    static final class Orders extends Converters.Choice<Order> {
        Orders() {
            super(Order.class);
        }
    }

    /** A project's nodes come pool by pool, unless an order is asked for. */
    ListNodesResponse find(Session session, NodeScope scope, int limit) {
        if (scope.everywhere()) {
            return search(session, scope, limit);
        }
        List<String> pools = scope.pools().all(session);
        if (pools.size() > 1 && !orderBy().isEmpty()) {
            return search(session, scope, limit);
        }
        ListNodesRequest.Builder request = ListNodesRequest.newBuilder()
                .setProject(session.project())
                .addAllCondition(conditions)
                .addAllState(states)
                .setName(name)
                .setOrderBy(orderBy());
        ListNodesResponse.Builder all = ListNodesResponse.newBuilder();
        for (String pool : pools) {
            if (all.getNodesCount() < limit) {
                all.mergeFrom(session.api()
                        .list(
                                NodeServiceGrpc.getListNodesMethod(),
                                request.setPool(pool).build(),
                                limit - all.getNodesCount()));
            }
        }
        return (pools.size() > 1 ? all.clearNextPageToken() : all).build();
    }

    private ListNodesResponse search(Session session, NodeScope scope, int limit) {
        SearchNodesRequest request = SearchNodesRequest.newBuilder()
                .addAllProjects(scope.projectFilter(session))
                .addAllPools(scope.poolFilter())
                .addAllCondition(conditions)
                .addAllState(states)
                .setName(name)
                .setOrderBy(orderBy())
                .build();
        return session.api().list(NodeServiceGrpc.getSearchNodesMethod(), request, limit);
    }

    private String orderBy() {
        if (order == null && !reverse) {
            return "";
        }
        Order by = requireNonNullElse(order, Order.NAME);
        boolean descending = by == Order.NAME ? reverse : !reverse;
        return by.name().toLowerCase(Locale.ROOT) + (descending ? " desc" : "");
    }
}
