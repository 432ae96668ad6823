package io.tarn.pool.pools;

import static java.util.stream.Collectors.toMap;

import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeCounts;
import io.tarn.api.v1.Pool;
import io.tarn.kit.rules.Rule;
import io.tarn.pool.seats.SeatFacts;
import java.util.List;
import java.util.Map;

/**
 * What a pool's seats add up to.
 *
 * @param openSeats by flavor
 */
@Rule
record PoolStatus(Pool.State state, NodeCounts counts, Map<String, Integer> openSeats, int waitingSeats) {
    static PoolStatus of(Pool.State before, List<SeatFacts> seats) {
        NodeCounts counts = count(seats);
        return new PoolStatus(
                state(before, counts, seats),
                counts,
                seats.stream().filter(SeatFacts::isOpen).collect(toMap(SeatFacts::flavor, seat -> 1, Integer::sum)),
                (int) seats.stream().filter(SeatFacts::isWaiting).count());
    }

    private static NodeCounts count(List<SeatFacts> seats) {
        NodeCounts.Builder counts = NodeCounts.newBuilder();
        for (SeatFacts seat : seats) {
            switch (countedAs(seat)) {
                case AVAILABLE -> counts.setAvailable(counts.getAvailable() + 1);
                case ABNORMAL -> counts.setAbnormal(counts.getAbnormal() + 1);
                case CREATING -> counts.setCreating(counts.getCreating() + 1);
                case DELETING -> counts.setDeleting(counts.getDeleting() + 1);
                case FROZEN -> counts.setFrozen(counts.getFrozen() + 1);
                default -> counts.setMaintenance(counts.getMaintenance() + 1);
            }
        }
        return counts.build();
    }

    private static Node.State countedAs(SeatFacts seat) {
        if (seat.closing()) {
            return Node.State.DELETING;
        }
        if (seat.frozen()) {
            return Node.State.FROZEN;
        }
        // A node whose seat has thawed is on its way back.
        return seat.isFilled() && seat.nodeState() != Node.State.FROZEN ? seat.nodeState() : Node.State.CREATING;
    }

    private static Pool.State state(Pool.State before, NodeCounts counts, List<SeatFacts> seats) {
        if (before == Pool.State.DELETING || before == Pool.State.DELETED) {
            return seats.isEmpty() ? Pool.State.DELETED : Pool.State.DELETING;
        }
        if (counts.getAvailable() > 0) {
            return Pool.State.RUNNING;
        }
        if (counts.getFrozen() > 0 && seats.stream().filter(SeatFacts::isOpen).allMatch(SeatFacts::frozen)) {
            return Pool.State.FROZEN;
        }
        boolean starting = before == Pool.State.CREATING || before == Pool.State.FROZEN;
        return starting && counts.getAbnormal() + counts.getMaintenance() == 0
                ? Pool.State.CREATING
                : Pool.State.ABNORMAL;
    }
}
