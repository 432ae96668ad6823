package io.tarn.cli.nodes;

import static java.util.stream.Collectors.joining;

import io.tarn.api.v1.Node;
import io.tarn.api.v1.Term;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Details;
import io.tarn.cli.output.Table;
import io.tarn.contracts.Quantities;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Nodes, for people. */
final class NodeViews {
    private NodeViews() {}

    record Row(Node node, Term.Stage stage) {}

    /** Comments get a column only if one of the rows has any. */
    static Table<Row> table(boolean withProjects, List<Row> rows) {
        Table<Row> table = new Table<Row>().column("NAME", row -> row.node().getName());
        if (withProjects) {
            table.column("PROJECT", row -> row.node().getProject());
        }
        table.column("POOL", row -> row.node().getPool())
                .column("STATE", row -> row.node().getState())
                .column("CONDITION", row -> row.node().getCondition())
                .column(
                        "CPU-MAX",
                        row -> Quantities.formatMillis(row.node().getCpuMillis().getTotal()))
                .column(
                        "CPU-RUNNING",
                        row -> Quantities.formatMillis(row.node().getCpuMillis().getUsed()))
                .column(
                        "CPU-IDLE",
                        row -> Quantities.formatMillis(row.node().getCpuMillis().getAvailable()))
                .column("MEMORY-FREE", row -> freeOfTotal(row.node().getMemoryBytes()))
                .column("GPUS-FREE", row -> freeOfTotal(row.node().getAcceleratorMillis()))
                .column("JOBS", row -> row.node().getJobIdsCount())
                .column("BILLING", row -> Cells.choice(row.node().getBillingMode()))
                .column("EXPIRES", row -> Cells.time(row.node().getExpireTime()))
                .column("STAGE", row -> Cells.choice(row.stage()))
                .column("VERB", row -> Cells.choice(row.node().getRemovalVerb()))
                .column("NOTES", row -> notes(row.node()));
        if (rows.stream().anyMatch(row -> !row.node().getComment().isEmpty())) {
            table.column("COMMENT", row -> Cells.shortened(row.node().getComment(), 60));
        }
        return table;
    }

    static String notes(Node node) {
        return Stream.of(
                        Cells.marks(node.getSimulated(), node.getSingleUser()),
                        node.getStandby() ? "standby" : "",
                        node.getLocked() ? "locked" : "")
                .filter(note -> !note.isEmpty())
                .collect(joining(","));
    }

    static Details details(Row row) {
        Node node = row.node();
        Node.Bytes memory = node.getMemoryBytes();
        return new Details()
                .field("Name", node.getName())
                .field("Pool", node.getPool())
                .field("State", node.getState())
                .field("Reason", node.getStateReason())
                .field(
                        "Condition",
                        node.getCondition() + (node.getCondition() == Node.Condition.FREE ? " (available)" : ""))
                .faults(node.getFaultsList())
                .field("Operation", node.getOperation())
                .field("Comment", node.getComment().equals(node.getStateReason()) ? "" : node.getComment())
                .field("Notes", notes(node))
                .field("Flavor", node.getFlavor())
                .field("CPUs", amounts(node.getCpuMillis()))
                .field(
                        "Memory",
                        amounts(
                                Quantities::describeBytes,
                                memory.getAvailable(),
                                memory.getUsed(),
                                memory.getTotal(),
                                memory.getPhysical()))
                .field(
                        "Accelerators",
                        node.getAcceleratorMillis().getPhysical() == 0 ? "" : amounts(node.getAcceleratorMillis()))
                .devices(node.getAcceleratorsList())
                .field("Driver", node.getDriverVersion())
                .field("Limits", node.getEnforcement().getMessage())
                .field("Containers", node.getContainerEngine())
                .field("System", node.getOperatingSystem())
                .fields("Offered systems", node.getOfferedSystemsList())
                .fields("Jobs", jobs(node))
                .field("Seat", node.getSeat())
                .field("Billing", node.getBillingMode())
                .field("Expires", Cells.time(node.getExpireTime()))
                .field("Stage", Cells.choice(row.stage()))
                .field("Locked", node.getLocked() ? "yes" : "no")
                .field("Removal verb", node.getRemovalVerb())
                .field("Created", Cells.time(node.getCreateTime()));
    }

    /** A line for each job, with its {@code jobid/cpu_no} for each CPU slot that it holds. */
    private static List<String> jobs(Node node) {
        return node.getJobIdsList().stream()
                .map(job -> {
                    String slots = node.getJobsList().stream()
                            .filter(slot -> slot.startsWith(job + "/"))
                            .collect(joining(", "));
                    return slots.isEmpty() ? job : slots;
                })
                .toList();
    }

    static String freeOfTotal(Node.Bytes bytes) {
        return Quantities.describeBytes(bytes.getAvailable()) + "/" + Quantities.describeBytes(bytes.getTotal());
    }

    static String freeOfTotal(Node.Millis millis) {
        return millis.getTotal() == 0
                ? ""
                : Quantities.formatMillis(millis.getAvailable()) + "/" + Quantities.formatMillis(millis.getTotal());
    }

    private static String amounts(Node.Millis millis) {
        return amounts(
                Quantities::formatMillis,
                millis.getAvailable(),
                millis.getUsed(),
                millis.getTotal(),
                millis.getPhysical());
    }

    private static String amounts(Function<Long, String> format, long available, long used, long total, long physical) {
        return format.apply(available) + " available and " + format.apply(used) + " used of " + format.apply(total)
                + " (" + format.apply(physical) + " physical)";
    }
}
