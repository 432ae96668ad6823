package io.tarn.pool.seats;

import io.tarn.api.v1.Node;
import io.tarn.api.v1.RemovalVerb;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Decision;
import java.util.Map;
import java.util.Optional;

/** Seats for the rules' tests. */
final class Seats {
    static final RunningJobs IDLE = new RunningJobs(Map.of(), RunningJobs.Treatment.REFUSE);

    private Seats() {}

    static SeatFacts filled(String node) {
        return new SeatFacts(
                "seat-" + node,
                "small",
                false,
                Optional.of(node),
                Node.State.AVAILABLE,
                RemovalVerb.DELETE,
                false,
                false,
                false);
    }

    static SeatFacts waiting(String id) {
        return new SeatFacts(
                id,
                "small",
                false,
                Optional.empty(),
                Node.State.STATE_UNSPECIFIED,
                RemovalVerb.DELETE,
                false,
                false,
                false);
    }

    static SeatFacts closing(SeatFacts seat) {
        return new SeatFacts(
                seat.id(),
                seat.flavor(),
                true,
                seat.node(),
                seat.nodeState(),
                seat.verb(),
                false,
                seat.locked(),
                seat.frozen());
    }

    static SeatFacts prepaid(String node, RemovalVerb verb) {
        return new SeatFacts(
                "seat-" + node, "small", false, Optional.of(node), Node.State.AVAILABLE, verb, false, false, false);
    }

    static SeatFacts locked(String node) {
        return new SeatFacts(
                "seat-" + node,
                "small",
                false,
                Optional.of(node),
                Node.State.AVAILABLE,
                RemovalVerb.DELETE,
                false,
                true,
                false);
    }

    static Refusal refusal(Decision<?> decision) {
        return ((Decision.Refused<?>) decision).refusal();
    }
}
