package io.tarn.cli.nodes;

import static java.util.stream.Collectors.joining;

import io.tarn.api.v1.Accelerator;
import io.tarn.api.v1.FindRoomRequest;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobExplanation;
import io.tarn.api.v1.ListNodesResponse;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.ResourceServiceGrpc;
import io.tarn.api.v1.Room;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.api.Refusals;
import io.tarn.cli.output.Listing;
import io.tarn.cli.output.Table;
import io.tarn.cli.output.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "resources",
        description = {
            "Show what can be requested right now on each node, and where a job would fit.",
            "Given a job, exits with 1 unless it would start now in some pool."
        },
        footer = {
            "%nExamples:",
            "  tarn resources --sort-by accelerators",
            "  tarn resources --gpus 4 --memory 200Gi --time-limit 2h"
        })
public final class ResourcesCommand implements Callable<Integer> {
    private final Session session;

    @Mixin
    private final NodeScope scope = new NodeScope();

    @Mixin
    private final NodeQuery query = new NodeQuery();

    @Mixin
    private final RoomQuery job = new RoomQuery();

    @Mixin
    private final Listing listing = new Listing();

    private record Place(String pool, String node) {}

    public ResourcesCommand(Session session) {
        this.session = session;
    }

    @Override
    public Integer call() {
        Optional<FindRoomRequest> asked = job.request();
        if (asked.isEmpty()) {
            print(table());
            return 0;
        }
        if (scope.everywhere()) {
            throw Failure.usage("Where a job fits is asked of one project: leave out --all-projects.");
        }
        if (listing.isJson()) {
            Room room = find(asked.get(), scope.pools().one(session));
            listing.print(session.shell(), room, List.of());
            return room.getFits() ? 0 : 1;
        }
        return showWhereItFits(asked.get());
    }

    private int showWhereItFits(FindRoomRequest asked) {
        Map<Place, String> verdicts = new HashMap<>();
        StringBuilder summary = new StringBuilder();
        boolean fits = false;
        for (String pool : scope.pools().all(session)) {
            Room room = scope.pools().named().isPresent()
                    ? find(asked, pool)
                    : Refusals.unless(Reason.UNKNOWN_QUEUE, () -> find(asked, pool))
                            .orElse(Room.newBuilder()
                                    .setWaitReason("it has no queue " + asked.getQueue())
                                    .build());
            for (JobExplanation.NodeGroup group : room.getNodeGroupsList()) {
                String verdict = group.getCause() == Job.WaitCause.WAIT_CAUSE_UNSPECIFIED
                        ? "yes"
                        : "no: " + group.getDescription();
                group.getNodesList().forEach(node -> verdicts.put(new Place(pool, node), verdict));
            }
            fits |= room.getFits();
            summary.append("\nPool " + pool + ": " + (room.getFits() ? "it would start now" : room.getWaitReason()));
        }
        print(table().column("FITS", node -> verdicts.getOrDefault(new Place(node.getPool(), node.getName()), "")));
        summary.toString().lines().map(Text::harmless).forEach(session.shell()::print);
        return fits ? 0 : 1;
    }

    private Room find(FindRoomRequest asked, String pool) {
        return session.api()
                .read(
                        ResourceServiceGrpc.getFindRoomMethod(),
                        asked.toBuilder()
                                .setProject(session.project())
                                .setPool(pool)
                                .build());
    }

    private void print(Table<Node> table) {
        ListNodesResponse reply = query.find(session, scope, listing.limit());
        listing.print(session.shell(), reply, "nodes", reply.getNodesList(), table);
    }

    private Table<Node> table() {
        Table<Node> table = new Table<Node>().column("NODE", Node::getName);
        if (scope.everywhere()) {
            table.column("PROJECT", Node::getProject);
        }
        return table.column("POOL", Node::getPool)
                .column("STATE", Node::getState)
                .column("CPUS-FREE", node -> NodeViews.freeOfTotal(node.getCpuMillis()))
                .column("MEMORY-FREE", node -> NodeViews.freeOfTotal(node.getMemoryBytes()))
                .column("GPUS-FREE", node -> NodeViews.freeOfTotal(node.getAcceleratorMillis()))
                .column(
                        "MODEL",
                        node -> node.getAcceleratorsList().stream()
                                .map(Accelerator::getModel)
                                .distinct()
                                .collect(joining(",")))
                .column("NOTES", NodeViews::notes);
    }
}
