package io.tarn.cli.nodes;

import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import io.tarn.api.v1.GetNodeRequest;
import io.tarn.api.v1.GetPoolRequest;
import io.tarn.api.v1.ListNodesRequest;
import io.tarn.api.v1.ListNodesResponse;
import io.tarn.api.v1.ListSeatsRequest;
import io.tarn.api.v1.LockNodesRequest;
import io.tarn.api.v1.LockNodesResponse;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeServiceGrpc;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.RemovalVerb;
import io.tarn.api.v1.Seat;
import io.tarn.api.v1.Term;
import io.tarn.api.v1.UnlockNodesRequest;
import io.tarn.cli.Session;
import io.tarn.cli.options.Consent;
import io.tarn.cli.output.Listing;
import io.tarn.cli.output.Output;
import io.tarn.cli.pools.PoolChoice;
import io.tarn.cli.removal.NodeRemoval;
import io.tarn.cli.removal.RemovalOptions;
import io.tarn.contracts.Refusal;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "node", description = "See, lock and remove the nodes of pools.")
public final class NodeCommand {
    private static final String NODES = "Names of nodes, or ids of unfilled seats.";
    private static final String LAST_NODE = "All go or none. The pool's last node stays: remove the pool instead.";

    private final Session session;

    public NodeCommand(Session session) {
        this.session = session;
    }

    @Command(name = "list", description = "List nodes with their state and what is free on them, in one pool or all.")
    void list(@Mixin PoolChoice pools, @Mixin Listing listing) {
        List<String> names = pools.all(session);
        ListNodesResponse.Builder all = ListNodesResponse.newBuilder();
        List<NodeViews.Row> rows = new ArrayList<>();
        for (String pool : names) {
            if (rows.size() == listing.limit()) {
                break;
            }
            ListNodesRequest request = ListNodesRequest.newBuilder()
                    .setProject(session.project())
                    .setPool(pool)
                    .build();
            ListNodesResponse reply =
                    session.api().list(NodeServiceGrpc.getListNodesMethod(), request, listing.limit() - rows.size());
            rows.addAll(rows(pool, reply.getNodesList()));
            all.mergeFrom(reply);
        }
        if (names.size() > 1) {
            all.clearNextPageToken();
        }
        listing.print(session.shell(), all.build(), "nodes", rows, NodeViews.table());
    }

    @Command(name = "show", description = "Show a node.")
    void show(
            @Parameters(paramLabel = "NODE", description = "The node's name.") String name,
            @Mixin PoolChoice pools,
            @Mixin Output output) {
        NodeViews.Row row = pools.find(
                session,
                "node",
                name,
                pool -> rows(pool, List.of(get(pool, name))).get(0));
        output.print(session.shell(), row.node(), NodeViews.details(row));
    }

    @Command(
            name = "remove",
            description = {
                "Remove nodes by the verb that fits them: Delete, Unsubscribe or Release.",
                "Shows the verb, the refund and the running jobs, and asks first.",
                LAST_NODE
            })
    void remove(
            @Parameters(paramLabel = "NODE", arity = "1..*", description = NODES) List<String> names,
            @Mixin PoolChoice pools,
            @Mixin RemovalOptions options,
            @Mixin Consent consent) {
        options.afterAsking(session.shell(), consent, () -> {
            String pool = poolOf(names.get(0), pools);
            return NodeRemoval.byTheirVerb(session, pool, names, seats(pool));
        });
    }

    @Command(
            name = "delete",
            description = {"Delete pay-per-use or inventory nodes and close their seats. Does not ask.", LAST_NODE})
    void delete(
            @Parameters(paramLabel = "NODE", arity = "1..*", description = NODES) List<String> names,
            @Mixin PoolChoice pools,
            @Mixin RemovalOptions options) {
        options.atOnce(
                session.shell(),
                () -> new NodeRemoval(session, poolOf(names.get(0), pools), names, RemovalVerb.DELETE));
    }

    @Command(
            name = "unsubscribe",
            description = {"Remove prepaid nodes that have not expired, with a refund. Does not ask.", LAST_NODE})
    void unsubscribe(
            @Parameters(paramLabel = "NODE", arity = "1..*", description = NODES) List<String> names,
            @Mixin PoolChoice pools,
            @Mixin RemovalOptions options) {
        options.atOnce(
                session.shell(),
                () -> new NodeRemoval(session, poolOf(names.get(0), pools), names, RemovalVerb.UNSUBSCRIBE));
    }

    @Command(
            name = "release",
            description = {"Remove prepaid nodes that have expired. Does not ask.", LAST_NODE})
    void release(
            @Parameters(paramLabel = "NODE", arity = "1..*", description = NODES) List<String> names,
            @Mixin PoolChoice pools,
            @Mixin RemovalOptions options) {
        options.atOnce(
                session.shell(),
                () -> new NodeRemoval(session, poolOf(names.get(0), pools), names, RemovalVerb.RELEASE));
    }

    @Command(name = "lock", description = "Bar the removal of nodes, and so of their pool.")
    void lock(
            @Parameters(paramLabel = "NODE", arity = "1..*", description = NODES) List<String> names,
            @Mixin PoolChoice pools,
            @Mixin Output output) {
        changeLocks(
                PoolServiceGrpc.getLockNodesMethod(),
                LockNodesRequest.newBuilder()
                        .setProject(session.project())
                        .setPool(poolOf(names.get(0), pools))
                        .addAllNodes(names)
                        .build(),
                "Locked",
                names,
                output);
    }

    @Command(name = "unlock", description = "Let locked nodes be removed again.")
    void unlock(
            @Parameters(paramLabel = "NODE", arity = "1..*", description = NODES) List<String> names,
            @Mixin PoolChoice pools,
            @Mixin Output output) {
        changeLocks(
                PoolServiceGrpc.getUnlockNodesMethod(),
                UnlockNodesRequest.newBuilder()
                        .setProject(session.project())
                        .setPool(poolOf(names.get(0), pools))
                        .addAllNodes(names)
                        .build(),
                "Unlocked",
                names,
                output);
    }

    private <Q extends Message> void changeLocks(
            MethodDescriptor<Q, LockNodesResponse> method, Q request, String done, List<String> names, Output output) {
        LockNodesResponse reply = session.api().change(method, request);
        output.print(
                session.shell(),
                reply,
                done + " " + String.join(", ", names) + " in pool "
                        + reply.getPool().getName() + ".");
    }

    /** A node does not carry the stage of its term, so the pool is asked if any of these is prepaid. */
    private List<NodeViews.Row> rows(String pool, List<Node> nodes) {
        GetPoolRequest request = GetPoolRequest.newBuilder()
                .setProject(session.project())
                .setPool(pool)
                .build();
        Term term = nodes.stream().anyMatch(Node::hasExpireTime)
                ? session.api()
                        .read(PoolServiceGrpc.getGetPoolMethod(), request)
                        .getTerm()
                : Term.getDefaultInstance();
        return nodes.stream()
                .map(node -> new NodeViews.Row(
                        pool, node, node.hasExpireTime() ? term.getStage() : Term.Stage.STAGE_UNSPECIFIED))
                .toList();
    }

    private List<Seat> seats(String pool) {
        ListSeatsRequest request = ListSeatsRequest.newBuilder()
                .setProject(session.project())
                .setPool(pool)
                .build();
        return session.api().list(PoolServiceGrpc.getListSeatsMethod(), request).getSeatsList();
    }

    private String poolOf(String nodeOrSeat, PoolChoice pools) {
        List<String> names = pools.all(session);
        if (names.size() == 1) {
            return names.get(0);
        }
        return pools.find(session, "node", nodeOrSeat, pool -> {
            if (seats(pool).stream()
                    .noneMatch(seat ->
                            seat.getNode().equals(nodeOrSeat) || seat.getId().equals(nodeOrSeat))) {
                throw Refusal.notFound("node", nodeOrSeat);
            }
            return pool;
        });
    }

    private Node get(String pool, String name) {
        GetNodeRequest request = GetNodeRequest.newBuilder()
                .setProject(session.project())
                .setPool(pool)
                .setNode(name)
                .build();
        return session.api().read(NodeServiceGrpc.getGetNodeMethod(), request);
    }
}
