package io.tarn.cli.nodes;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import io.tarn.api.v1.CommentNodesRequest;
import io.tarn.api.v1.CommentNodesResponse;
import io.tarn.api.v1.GetNodeRequest;
import io.tarn.api.v1.GetPoolRequest;
import io.tarn.api.v1.ListNodesResponse;
import io.tarn.api.v1.LockNodesRequest;
import io.tarn.api.v1.LockNodesResponse;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeServiceGrpc;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.RemovalVerb;
import io.tarn.api.v1.Term;
import io.tarn.api.v1.UnlockNodesRequest;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.options.Consent;
import io.tarn.cli.output.Listing;
import io.tarn.cli.output.Output;
import io.tarn.cli.pools.PoolChoice;
import io.tarn.cli.pools.Seats;
import io.tarn.cli.removal.NodeRemoval;
import io.tarn.cli.removal.RemovalOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "node",
        description = "See, drain, replace, reset, lock and remove the nodes of pools.",
        subcommands = {
            ServiceCommands.Drain.class,
            ServiceCommands.Resume.class,
            RepairCommands.Reboot.class,
            RepairCommands.Reset.class,
            RepairCommands.Replace.class,
            RepairCommands.UpgradeDriver.class,
            ServiceCommands.DisableAccelerator.class,
            ServiceCommands.EnableAccelerator.class
        })
public final class NodeCommand {
    private static final String NODES = "Names of nodes, or ids of unfilled seats.";
    private static final String LAST_NODE = "All go or none. The pool's last node stays: remove the pool instead.";

    private final Session session;

    public NodeCommand(Session session) {
        this.session = session;
    }

    @Command(name = "list", description = "List nodes with their state and what is free on them, in one pool or all.")
    void list(@Mixin NodeScope scope, @Mixin NodeQuery query, @Mixin Listing listing) {
        ListNodesResponse reply = query.find(session, scope, listing.limit());
        List<NodeViews.Row> rows = listing.isJson() ? List.of() : rows(reply.getNodesList());
        listing.print(session.shell(), reply, "nodes", rows, NodeViews.table(scope.everywhere(), rows));
    }

    @Command(
            name = "conditions",
            description = {
                "Count each pool's nodes by condition.",
                "ATTENTION (red) is broken, and UNAVAILABLE (purple) is otherwise out of service. IN-USE (green) is full,"
                        + " IDLE (orange) runs nothing, and AVAILABLE (yellow) runs jobs and has room."
            })
    void conditions(@Mixin NodeScope scope, @Mixin Listing listing) {
        Conditions.print(session, scope, listing);
    }

    @Command(
            name = "show",
            aliases = "get",
            description = "Show a node, with its faults, jobs, accelerators, system and driver.")
    void show(
            @Parameters(paramLabel = "NODE", description = "The node's name.") String name,
            @Mixin PoolChoice pools,
            @Mixin Output output) {
        Node node = pools.find(session, "node", name, pool -> get(pool, name));
        output.print(
                session.shell(), node, NodeViews.details(rows(List.of(node)).get(0)));
    }

    @Command(
            name = "comment",
            description = "Write a comment on nodes, in place of the last one.",
            footer = {"%nExample:", "  tarn node comment gpu-3 gpu-4 -m 'Noisy fan'"})
    void comment(
            @Parameters(paramLabel = "NODE", arity = "1..*", description = "Names of nodes in one pool.")
                    List<String> names,
            @Option(
                            names = {"-m", "--comment"},
                            paramLabel = "TEXT",
                            description = "The comment.")
                    @Nullable
                    String text,
            @Option(names = "--clear", description = "Take the comment away.") boolean clear,
            @Option(names = "--dry-run", description = "Say what would happen, and change nothing.") boolean dryRun,
            @Mixin PoolChoice pools,
            @Mixin Output output) {
        if (clear == (text != null)) {
            throw Failure.usage("Give either --comment TEXT or --clear.");
        }
        CommentNodesRequest request = CommentNodesRequest.newBuilder()
                .setProject(session.project())
                .setPool(poolOf(names.get(0), pools))
                .addAllNodes(names)
                .setComment(requireNonNullElse(text, ""))
                .setValidateOnly(dryRun)
                .build();
        CommentNodesResponse reply = session.api().change(NodeServiceGrpc.getCommentNodesMethod(), request);
        boolean clears = request.getComment().isEmpty();
        String verb = dryRun ? (clears ? "Would clear" : "Would write") : (clears ? "Cleared" : "Wrote");
        output.print(
                session.shell(),
                reply,
                verb + " the comment on " + String.join(", ", reply.getNodesList()) + " in pool " + request.getPool()
                        + ".");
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
            return NodeRemoval.byTheirVerb(session, pool, names, Seats.of(session, pool));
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

    /** A node does not carry the stage of its term, so each pool that has a prepaid one is asked. */
    private List<NodeViews.Row> rows(List<Node> nodes) {
        Map<GetPoolRequest, Term.Stage> stages = new HashMap<>();
        List<NodeViews.Row> rows = new ArrayList<>();
        for (Node node : nodes) {
            GetPoolRequest pool = GetPoolRequest.newBuilder()
                    .setProject(node.getProject())
                    .setPool(node.getPool())
                    .build();
            rows.add(new NodeViews.Row(
                    node,
                    node.hasExpireTime() ? stages.computeIfAbsent(pool, this::stage) : Term.Stage.STAGE_UNSPECIFIED));
        }
        return rows;
    }

    private Term.Stage stage(GetPoolRequest pool) {
        return session.api()
                .read(PoolServiceGrpc.getGetPoolMethod(), pool)
                .getTerm()
                .getStage();
    }

    private String poolOf(String nodeOrSeat, PoolChoice pools) {
        return Seats.poolOf(session, nodeOrSeat, pools);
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
