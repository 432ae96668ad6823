package io.tarn.pool.pools;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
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
        Map<Node.State, Long> tally = seats.stream().collect(groupingBy(PoolStatus::countedAs, counting()));
        NodeCounts counts = NodeCounts.newBuilder()
                .setAvailable(tally.getOrDefault(Node.State.AVAILABLE, 0L).intValue())
                .setAbnormal(tally.getOrDefault(Node.State.ABNORMAL, 0L).intValue())
                .setCreating(tally.getOrDefault(Node.State.CREATING, 0L).intValue())
                .setDeleting(tally.getOrDefault(Node.State.DELETING, 0L).intValue())
                .setFrozen(tally.getOrDefault(Node.State.FROZEN, 0L).intValue())
                .build();
        return new PoolStatus(
                state(before, counts, seats),
                counts,
                seats.stream().filter(SeatFacts::isOpen).collect(toMap(SeatFacts::flavor, seat -> 1, Integer::sum)),
                (int) seats.stream().filter(SeatFacts::isWaiting).count());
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
        return starting && counts.getAbnormal() == 0 ? Pool.State.CREATING : Pool.State.ABNORMAL;
    }
}
