package io.tarn.cli.pools;

import static java.util.stream.Collectors.joining;

import io.tarn.api.v1.NodeCounts;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolResource;
import io.tarn.api.v1.Seat;
import io.tarn.api.v1.Term;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Details;
import io.tarn.cli.output.Table;
import java.time.Clock;
import java.util.List;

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
                .column("BILLING", pool -> Cells.choice(pool.getBilling().getMode()))
                .column("EXPIRES", pool -> Cells.time(pool.getTerm().getExpireTime()))
                .column("STAGE", pool -> Cells.choice(pool.getTerm().getStage()))
                .column("VERB", pool -> Cells.choice(pool.getRemovalVerb()))
                .column("MESSAGE", Pool::getMessage);
    }

    static Details details(Pool pool) {
        NodeCounts nodes = pool.getNodeCounts();
        Term term = pool.getTerm();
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
                                + nodes.getCreating() + " creating, " + nodes.getDeleting() + " deleting"
                                + (nodes.getFrozen() == 0 ? "" : ", " + nodes.getFrozen() + " frozen")
                                + (nodes.getMaintenance() == 0
                                        ? ""
                                        : ", " + nodes.getMaintenance() + " in maintenance"))
                .field("Job types", jobTypes(pool))
                .field("Network", pool.getNetwork())
                .field("Placement", pool.getPlacement())
                .field("Billing", pool.getBilling().getMode())
                .field("Stage", Cells.choice(term.getStage()))
                .field("Expires", Cells.time(term.getExpireTime()))
                .field("Auto-renew", pool.hasTerm() ? autoRenew(pool) : "")
                .field("Freezes", Cells.time(term.getFreezeTime()))
                .field("Is released", Cells.time(term.getReleaseTime()))
                .field("Latest order", term.getOrder())
                .field("Removal verb", Cells.choice(pool.getRemovalVerb()))
                .fields("Tags", Cells.pairs(pool.getTagsMap()))
                .field("Created", Cells.time(pool.getCreateTime()));
    }

    private static String autoRenew(Pool pool) {
        return pool.getBilling().getAutoRenew()
                ? "on, for " + Cells.months(pool.getBilling().getMonths())
                : "off";
    }

    /** A sentence about the term of a pool that has one. */
    static String paidUntil(Pool pool) {
        return "It is paid until " + Cells.time(pool.getTerm().getExpireTime()) + " by order "
                + pool.getTerm().getOrder() + ".";
    }

    static String seats(Pool pool) {
        return pool.getResourcesList().stream()
                .map(resource -> resource.getFlavor() + "=" + resource.getCount())
                .collect(joining(","));
    }

    static String jobTypes(Pool pool) {
        return pool.getJobTypesList().stream().map(Cells::choice).collect(joining(", "));
    }

    static List<String> specifications(Pool pool) {
        return new Table<PoolResource>()
                .column("FLAVOR", PoolResource::getFlavor)
                .column("COUNT", PoolResource::getCount)
                .column("CONTAINER-ENGINE", resource -> resource.getContainerEngineGib() + "Gi")
                .column("ENFORCED", resource -> resource.getContainerEngineSizeEnforced() ? "yes" : "no")
                .lines(pool.getResourcesList());
    }

    static Table<Seat> seatTable() {
        return new Table<Seat>()
                .column("ID", Seat::getId)
                .column("FLAVOR", Seat::getFlavor)
                .column("STATE", Seat::getState)
                .column("BILLING", Seat::getBillingMode)
                .column("NODE", Seat::getNode)
                .column("EXPIRES", seat -> Cells.time(seat.getExpireTime()))
                .column("STAGE", PoolViews::stage)
                .column("LOCK", seat -> seat.getLocked() ? "locked" : "")
                .column("VERB", seat -> Cells.choice(seat.getRemovalVerb()))
                .column("REASON", Seat::getWaitReason);
    }

    private static String stage(Seat seat) {
        return switch (seat.getRemovalVerb()) {
            case UNSUBSCRIBE -> Term.Stage.ACTIVE.name();
            case RELEASE -> (seat.getFrozen() ? Term.Stage.RETENTION : Term.Stage.GRACE).name();
            default -> "";
        };
    }
}
