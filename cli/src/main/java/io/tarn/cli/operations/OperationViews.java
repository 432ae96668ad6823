package io.tarn.cli.operations;

import static java.util.stream.Collectors.joining;

import io.tarn.api.v1.NodeProgress;
import io.tarn.api.v1.Operation;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Details;
import io.tarn.cli.output.Table;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;

/** Operations, for people. */
final class OperationViews {
    private OperationViews() {}

    static Table<Operation> table(Clock clock) {
        return new Table<Operation>()
                .column("ID", Operation::getId)
                .column("POOL", Operation::getPool)
                .column("TYPE", operation -> Cells.choice(operation.getType()))
                .column("STATE", operation -> Cells.choice(operation.getState()))
                .column("DONE", Wording::done)
                .column("NODES", operation -> Cells.shortened(nodes(operation, ","), 40))
                .column("USER", OperationViews::user)
                .column("AGE", operation -> Cells.age(operation.getCreateTime(), clock))
                .column("CAUSE", operation -> Cells.shortened(Wording.cause(operation), 60));
    }

    /** What an operation that has not begun would do. */
    static Details plan(Operation operation) {
        return settings(new Details().field("Nodes", nodes(operation, ", ")), operation)
                .field(
                        jobsLabel(operation),
                        operation.getJobsCount() == 0 ? "none" : String.join(", ", operation.getJobsList()));
    }

    static String jobsLabel(Operation operation) {
        if (operation.getJobsCount() == 0) {
            return "Running jobs";
        }
        return operation.getForce() ? "Jobs to interrupt and requeue" : "Jobs to wait for";
    }

    /** The record, a row for each node, and then what each node's programs printed. */
    static List<String> record(Operation operation) {
        Details head = new Details()
                .field("Id", operation.getId())
                .field("Pool", operation.getPool())
                .field("Type", Cells.choice(operation.getType()))
                .field("State", Cells.choice(operation.getState()))
                .field("Failure", operation.getFailureCause())
                .field("Cancelled", operation.getCancelCause())
                .field("User", user(operation))
                .field("Started", Cells.time(operation.getCreateTime()))
                .field("Ended", Cells.time(operation.getEndTime()))
                .field("Force", operation.getForce() ? "yes" : "");
        List<String> lines = new ArrayList<>(
                settings(head, operation).field("Done", Wording.done(operation)).lines());
        lines.add("");
        lines.addAll(steps(operation).lines(operation.getNodesList()));
        for (NodeProgress node : operation.getNodesList()) {
            if (!node.getOutput().isEmpty()) {
                lines.add("");
                lines.add("Output for " + node.getNode() + ":");
                node.getOutput().lines().forEach(line -> lines.add("  | " + line));
            }
        }
        return lines;
    }

    private static Table<NodeProgress> steps(Operation operation) {
        Table<NodeProgress> table = new Table<NodeProgress>()
                .column("NODE", NodeProgress::getNode)
                .column("STATE", node -> Cells.choice(node.getState()))
                .column("STEP", node -> Cells.choice(node.getStep()))
                .column("SINCE", node -> Cells.time(node.getStepTime()))
                .column("ENDED", node -> Cells.time(node.getEndTime()));
        if (operation.getType() == Operation.Type.REPLACE) {
            table.column("NEW-NODE", NodeProgress::getNewNode);
        }
        return table.column("CAUSE", NodeProgress::getFailureCause);
    }

    private static Details settings(Details details, Operation operation) {
        boolean rolling =
                operation.getType() == Operation.Type.RESET || operation.getType() == Operation.Type.DRIVER_UPGRADE;
        return details.field("System", operation.getOs())
                .field("Driver", operation.getDriverVersion())
                .field("Accelerator", operation.getAccelerator())
                .field("At a time", rolling ? Cells.count(operation.getMaxCount(), "node") : "")
                .field("Deadline", Cells.time(operation.getDeadlineTime()));
    }

    private static String nodes(Operation operation, String separator) {
        return operation.getNodesList().stream().map(NodeProgress::getNode).collect(joining(separator));
    }

    private static String user(Operation operation) {
        return operation.getAutomatic() ? "(self-healing)" : operation.getUser();
    }
}
