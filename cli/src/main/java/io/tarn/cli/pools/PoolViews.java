package io.tarn.cli.pools;

import static java.util.stream.Collectors.joining;

import io.tarn.api.v1.NodeCounts;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.Seat;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Details;
import io.tarn.cli.output.Table;
import java.time.Clock;

/** Pools and seats, for people. */
final class PoolViews {
    private PoolViews() {}

    static Table<Pool> table(Clock clock) {
        return new Table<Pool>()
                .column("NAME", Pool::getName)
                .column("STATE", Pool::getState)
                .column("SEATS", PoolViews::seats)
                .column("AVAILABLE", pool -> pool.getNodeCounts().getAvailable())
                .column("AGE", pool -> Cells.age(pool.getCreateTime(), clock))
                .column("MESSAGE", Pool::getMessage);
    }

    static Details details(Pool pool) {
        NodeCounts nodes = pool.getNodeCounts();
        return new Details()
                .field("Name", pool.getName())
                .field("Id", pool.getId())
                .field("Project", pool.getProject())
                .field("State", pool.getState())
                .field("Message", pool.getMessage())
                .field("Seats", seats(pool))
                .field(
                        "Nodes",
                        nodes.getAvailable() + " available, " + nodes.getAbnormal() + " abnormal, "
                                + nodes.getCreating() + " creating, " + nodes.getDeleting() + " deleting")
                .field("Placement", pool.getPlacement())
                .field("Billing", pool.getBilling().getMode())
                .fields("Tags", Cells.pairs(pool.getTagsMap()))
                .field("Created", Cells.time(pool.getCreateTime()));
    }

    static String seats(Pool pool) {
        return pool.getResourcesList().stream()
                .map(resource -> resource.getFlavor() + "=" + resource.getCount())
                .collect(joining(","));
    }

    static Table<Seat> seatTable() {
        return new Table<Seat>()
                .column("ID", Seat::getId)
                .column("FLAVOR", Seat::getFlavor)
                .column("STATE", Seat::getState)
                .column("BILLING", Seat::getBillingMode)
                .column("NODE", Seat::getNode)
                .column("REASON", Seat::getWaitReason);
    }
}
