package io.tarn.scheduler.planning;

import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.nodes.Hold;
import io.tarn.scheduler.nodes.NodeUse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * When a node will have room for a job that fits it empty.
 *
 * @param time {@link Ticket#NEVER} if a job with no time limit is in the way
 * @param blockedSince when the job that must end last started
 */
record Readiness(Instant time, Instant blockedSince, int jobs) {
    /** Above any time in milliseconds, even less the weight of an hour's number. */
    private static final double UNKNOWN = 1e15;

    /** Of jobs with no time limit, the one that has run longest is expected to run on longest. */
    private static final Comparator<Hold> LAST_TO_END_FIRST = Comparator.comparing(Hold::expectedEnd)
            .reversed()
            .thenComparing(hold -> hold.placement().start())
            .thenComparingLong(hold -> hold.placement().job().sequence());

    /** Puts the node's jobs back, the last to end first, until one is in the way. */
    static Readiness of(NodeUse node, Demand demand) {
        if (node.fits(demand)) {
            return new Readiness(Instant.EPOCH, Instant.EPOCH, node.jobs());
        }
        List<Hold> holds = new ArrayList<>(node.holds());
        holds.sort(LAST_TO_END_FIRST);
        NodeUse future = new NodeUse(node.offer());
        int next = 0;
        while (future.fits(demand)) {
            future.add(holds.get(next++));
        }
        Hold inTheWay = holds.get(next - 1);
        return new Readiness(inTheWay.expectedEnd(), inTheWay.placement().start(), node.jobs());
    }

    /** The soonest is lowest. Then come the unknown: by the hour in which they were blocked, latest first, and by jobs. */
    double rank() {
        long hour = Duration.between(Instant.EPOCH, blockedSince).toHours();
        return time.equals(Ticket.NEVER)
                ? UNKNOWN - hour * (NodeUse.MOST_JOBS + 1.0) + jobs
                : (double) time.toEpochMilli();
    }

    /** How long the job in the way has run, if it has no time limit. */
    Duration openEndedFor(Instant now) {
        return time.equals(Ticket.NEVER) ? Duration.between(blockedSince, now) : Duration.ZERO;
    }
}
