package io.tarn.cli.operations;

import static java.util.Objects.requireNonNullElse;

import io.tarn.api.v1.GetOperationRequest;
import io.tarn.api.v1.ListOperationsRequest;
import io.tarn.api.v1.ListOperationsResponse;
import io.tarn.api.v1.NodeProgress;
import io.tarn.api.v1.Operation;
import io.tarn.api.v1.OperationServiceGrpc;
import io.tarn.cli.Session;
import io.tarn.cli.options.Converters;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Listing;
import io.tarn.cli.output.Output;
import io.tarn.cli.pools.PoolChoice;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "operation", description = "See, follow and cancel replacements, resets and other work on nodes.")
public final class OperationCommand {
    private static final String ID = "The operation's id.";

    private final Session session;

    public OperationCommand(Session session) {
        this.session = session;
    }

    private record Found(OperationName name, Operation operation) {}

    static final class Types extends Converters.Choice<Operation.Type> {
        Types() {
            super(Operation.Type.class);
        }
    }

    static final class States extends Converters.Choice<Operation.State> {
        States() {
            super(Operation.State.class);
        }
    }

    @Command(name = "list", description = "List operations, newest first, in one pool or all.")
    void list(
            @Mixin PoolChoice pools,
            @Option(
                            names = "--type",
                            paramLabel = "TYPE",
                            split = ",",
                            converter = Types.class,
                            description = "Only these: replace, reset, reboot, drain, resume, driver-upgrade,"
                                    + " disable-accelerator, enable-accelerator, removal.")
                    @Nullable
                    List<Operation.Type> types,
            @Option(
                            names = "--state",
                            paramLabel = "STATE",
                            split = ",",
                            converter = States.class,
                            description = "Only these: running, succeeded, failed, cancelled.")
                    @Nullable
                    List<Operation.State> states,
            @Option(
                            names = "--node",
                            paramLabel = "NODE",
                            defaultValue = "",
                            description = "Only those that this node was in.")
                    String node,
            @Mixin Listing listing) {
        ListOperationsRequest.Builder request = ListOperationsRequest.newBuilder()
                .setProject(session.project())
                .addAllType(requireNonNullElse(types, List.of()))
                .addAllState(requireNonNullElse(states, List.of()))
                .setNode(node);
        List<ListOperationsResponse> replies = pools.all(session).stream()
                .map(pool -> session.api()
                        .list(
                                OperationServiceGrpc.getListOperationsMethod(),
                                request.setPool(pool).build(),
                                listing.limit()))
                .toList();
        ListOperationsResponse reply = replies.size() == 1 ? replies.get(0) : newestFirst(replies, listing.limit());
        listing.print(
                session.shell(),
                reply,
                "operations",
                reply.getOperationsList(),
                OperationViews.table(session.shell().clock()));
    }

    @Command(
            name = "show",
            aliases = "get",
            description = "Show an operation: each node's step, the causes, and what its programs printed.")
    void show(
            @Parameters(paramLabel = "OPERATION", description = ID) String id,
            @Option(
                            names = "--node",
                            paramLabel = "NODE",
                            defaultValue = "",
                            description =
                                    "Show the output for this node. By default it is shown for 50, those that failed first.")
                    String node,
            @Mixin PoolChoice pools,
            @Mixin Output output) {
        Operation operation = find(id, node, pools).operation();
        output.print(session.shell(), operation, OperationViews.record(operation));
    }

    @Command(
            name = "wait",
            description = {
                "Follow an operation to its end, and exit with 0 only if it succeeded.",
                "Ctrl-C leaves it running."
            })
    void await(
            @Parameters(paramLabel = "OPERATION", description = ID) String id,
            @Mixin PoolChoice pools,
            @Mixin Output output) {
        Found found = find(id, "", pools);
        new OperationFollower(session, found.name(), output).follow(found.operation());
    }

    @Command(
            name = "cancel",
            description = {
                "Cancel an operation.",
                "A node whose machine is being installed or rebooted is seen through first."
            })
    void cancel(
            @Parameters(paramLabel = "OPERATION", description = ID) String id,
            @Mixin PoolChoice pools,
            @Mixin Output output) {
        OperationName name = find(id, "", pools).name();
        Operation operation = session.api().change(OperationServiceGrpc.getCancelOperationMethod(), name.toCancel());
        List<String> unfinished = operation.getNodesList().stream()
                .filter(node -> node.getState() == Operation.State.RUNNING)
                .map(NodeProgress::getNode)
                .toList();
        output.print(
                session.shell(),
                operation,
                unfinished.isEmpty()
                        ? "Operation " + id + " is " + operation.getState() + "."
                        : "Operation " + id + " ends once the work on " + Wording.some(unfinished)
                                + " is seen through.");
    }

    private static ListOperationsResponse newestFirst(List<ListOperationsResponse> replies, int limit) {
        return ListOperationsResponse.newBuilder()
                .addAllOperations(replies.stream()
                        .flatMap(reply -> reply.getOperationsList().stream())
                        .sorted(Comparator.comparing((Operation operation) -> Cells.instant(operation.getCreateTime()))
                                .reversed())
                        .limit(limit)
                        .toList())
                .build();
    }

    private Found find(String id, String node, PoolChoice pools) {
        return pools.find(session, "operation", id, pool -> {
            OperationName name = new OperationName(session.project(), pool, id);
            GetOperationRequest request = name.toGet().toBuilder().setNode(node).build();
            return new Found(name, session.api().read(OperationServiceGrpc.getGetOperationMethod(), request));
        });
    }
}
