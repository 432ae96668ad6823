package io.tarn.cli.nodes;

import io.tarn.api.v1.Node;
import io.tarn.api.v1.Term;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Details;
import io.tarn.cli.output.Table;
import io.tarn.contracts.Quantities;
import java.util.function.Function;

/** Nodes, for people. */
final class NodeViews {
    private NodeViews() {}

    record Row(String pool, Node node, Term.Stage stage) {}

    static Table<Row> table() {
        return new Table<Row>()
                .column("NAME", row -> row.node().getName())
                .column("POOL", Row::pool)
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
    }

    private static String notes(Node node) {
        String marks = Cells.marks(node.getSimulated(), node.getSingleUser());
        return !node.getLocked() ? marks : marks.isEmpty() ? "locked" : marks + ",locked";
    }

    static Details details(Row row) {
        Node node = row.node();
        Node.Bytes memory = node.getMemoryBytes();
        return new Details()
                .field("Name", node.getName())
                .field("Pool", row.pool())
                .field("State", node.getState())
                .field("Condition", node.getCondition())
                .field("Comment", node.getComment())
                .field("Notes", Cells.marks(node.getSimulated(), node.getSingleUser()))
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
                .fields("Jobs", node.getJobIdsList())
                .field("Seat", node.getSeat())
                .field("Billing", node.getBillingMode())
                .field("Expires", Cells.time(node.getExpireTime()))
                .field("Stage", Cells.choice(row.stage()))
                .field("Locked", node.getLocked() ? "yes" : "no")
                .field("Removal verb", node.getRemovalVerb())
                .field("Created", Cells.time(node.getCreateTime()));
    }

    private static String freeOfTotal(Node.Bytes bytes) {
        return Quantities.describeBytes(bytes.getAvailable()) + "/" + Quantities.describeBytes(bytes.getTotal());
    }

    private static String freeOfTotal(Node.Millis millis) {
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
