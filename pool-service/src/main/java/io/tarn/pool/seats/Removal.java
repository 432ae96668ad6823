package io.tarn.pool.seats;

import static java.util.stream.Collectors.joining;

import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.pools.WaitingSeats;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.rules.Rule;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Seats to close.
 *
 * @param jobs those on the seats' nodes
 * @param force whether the jobs are interrupted, or waited for
 */
@Rule
public record Removal(List<SeatFacts> seats, List<String> jobs, boolean force) {
    private static final int LARGEST_BATCH = 1_000;
    private static final int JOBS_NAMED = 20;

    /** Delete of nodes by name, or of seats by id. A seat that is closing already can be named again, to force it. */
    public static Decision<Removal> ofNodes(List<SeatFacts> pool, List<String> names, RunningJobs running) {
        if (names.isEmpty()) {
            return Decision.refuse(Refusal.invalid("nodes", "must name at least one node."));
        }
        if (names.size() > LARGEST_BATCH) {
            return Decision.refuse(Refusal.overLimit("nodes a batch", LARGEST_BATCH));
        }
        Map<String, SeatFacts> byName = new HashMap<>();
        pool.forEach(seat -> byName.put(seat.label(), seat));
        pool.forEach(seat -> byName.put(seat.id(), seat));
        Set<SeatFacts> leaving = new LinkedHashSet<>();
        for (String name : names) {
            SeatFacts seat = byName.get(name);
            if (seat == null) {
                return Decision.refuse(notingWaitingSeats(Refusal.notFound("node", name), pool));
            }
            leaving.add(seat);
        }
        return ofSome(pool, List.copyOf(leaving), 0, running);
    }

    public static Decision<Removal> ofPool(List<SeatFacts> pool, RunningJobs running) {
        return heedingJobs(pool, running);
    }

    /** The last-node rule: a filled seat goes only if another filled, open one stays, and some seat always stays. */
    static Decision<Removal> ofSome(List<SeatFacts> pool, List<SeatFacts> leaving, int opening, RunningJobs running) {
        Set<SeatFacts> gone = Set.copyOf(leaving);
        List<SeatFacts> staying = pool.stream()
                .filter(seat -> seat.isOpen() && !gone.contains(seat))
                .toList();
        List<SeatFacts> closing = leaving.stream().filter(SeatFacts::isOpen).toList();
        boolean lastNode = closing.stream().anyMatch(SeatFacts::isFilled)
                && staying.stream().noneMatch(SeatFacts::isFilled);
        boolean lastSeat = !closing.isEmpty() && staying.size() + opening == 0;
        if (lastNode || lastSeat) {
            return Decision.refuse(notingWaitingSeats(
                    new Refusal(
                            Reason.LAST_NODE,
                            "This would leave the pool without a node. To give up every node, delete the pool."),
                    staying));
        }
        return heedingJobs(leaving, running);
    }

    private static Decision<Removal> heedingJobs(List<SeatFacts> leaving, RunningJobs running) {
        List<String> unasked = jobsOn(leaving.stream().filter(SeatFacts::isOpen), running);
        if (running.treatment() == RunningJobs.Treatment.REFUSE && !unasked.isEmpty()) {
            String named = unasked.stream().limit(JOBS_NAMED).collect(joining(", "));
            String more = unasked.size() > JOBS_NAMED ? " and " + (unasked.size() - JOBS_NAMED) + " more" : "";
            return Decision.refuse(new Refusal(
                            Reason.NODE_HAS_JOBS,
                            "Jobs are running on the nodes that would leave: " + named + more
                                    + ". Say drain to wait for them, or force to interrupt them.")
                    .with("jobs", named)
                    .with("jobCount", unasked.size()));
        }
        return Decision.accept(new Removal(
                leaving, jobsOn(leaving.stream(), running), running.treatment() == RunningJobs.Treatment.FORCE));
    }

    private static List<String> jobsOn(Stream<SeatFacts> seats, RunningJobs running) {
        return seats.flatMap(seat -> running.on(seat).stream()).distinct().toList();
    }

    private static Refusal notingWaitingSeats(Refusal refusal, List<SeatFacts> seats) {
        return WaitingSeats.note(
                refusal, seats.stream().filter(SeatFacts::isWaiting).count());
    }
}
