package io.tarn.cli.nodes;

import io.tarn.api.v1.DeleteNodesRequest;
import io.tarn.api.v1.DeleteNodesResponse;
import io.tarn.api.v1.GetNodeRequest;
import io.tarn.api.v1.ListNodesRequest;
import io.tarn.api.v1.ListNodesResponse;
import io.tarn.api.v1.ListSeatsRequest;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeServiceGrpc;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.cli.Session;
import io.tarn.cli.options.RunningJobs;
import io.tarn.cli.output.Listing;
import io.tarn.cli.output.Output;
import io.tarn.cli.pools.PoolChoice;
import io.tarn.contracts.Refusal;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "node", description = "See and delete the nodes of pools.")
public final class NodeCommand {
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
            reply.getNodesList().forEach(node -> rows.add(new NodeViews.Row(pool, node)));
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
        NodeViews.Row row = pools.find(session, "node", name, pool -> new NodeViews.Row(pool, get(pool, name)));
        output.print(session.shell(), row.node(), NodeViews.details(row));
    }

    @Command(
            name = "delete",
            description = {
                "Delete pay-per-use nodes and close their seats, all or none.",
                "The pool's last node stays: delete the pool instead."
            })
    void delete(
            @Parameters(paramLabel = "NODE", arity = "1..*", description = "Names of nodes, or ids of unfilled seats.")
                    List<String> names,
            @Mixin PoolChoice pools,
            @Mixin RunningJobs jobs,
            @Option(names = "--dry-run", order = 52, description = "Say what would happen, and change nothing.")
                    boolean dryRun,
            @Mixin Output output) {
        DeleteNodesRequest request = DeleteNodesRequest.newBuilder()
                .setDrain(jobs.drain())
                .setForce(jobs.force())
                .setProject(session.project())
                .setPool(poolOf(names.get(0), pools))
                .addAllNodes(names)
                .setValidateOnly(dryRun)
                .build();
        DeleteNodesResponse reply = session.api().change(PoolServiceGrpc.getDeleteNodesMethod(), request);
        List<String> lines = new ArrayList<>();
        lines.add((dryRun ? "Would delete " : "Deleting ") + String.join(", ", reply.getNodesList()) + " from pool "
                + request.getPool() + ".");
        if (reply.getJobsCount() > 0) {
            lines.add((jobs.force() ? "Jobs to interrupt and requeue: " : "Jobs to wait for: ")
                    + String.join(", ", reply.getJobsList()) + ".");
        }
        output.print(session.shell(), reply, lines);
    }

    private String poolOf(String nodeOrSeat, PoolChoice pools) {
        List<String> names = pools.all(session);
        if (names.size() == 1) {
            return names.get(0);
        }
        return pools.find(session, "node", nodeOrSeat, pool -> {
            ListSeatsRequest request = ListSeatsRequest.newBuilder()
                    .setProject(session.project())
                    .setPool(pool)
                    .build();
            if (session.api().list(PoolServiceGrpc.getListSeatsMethod(), request).getSeatsList().stream()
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
