package io.tarn.pool.seats;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.tarn.api.v1.Permission;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.RemovalVerb;
import io.tarn.contracts.Refusal;
import io.tarn.kit.pools.WaitingSeats;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.rules.Rule;
import io.tarn.kit.rules.Verbs;
import java.util.Comparator;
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
 * @param busySeats the ids of the seats whose nodes have them
 * @param force whether the jobs are interrupted, or waited for
 */
@Rule
public record Removal(List<SeatFacts> seats, List<String> jobs, Set<String> busySeats, boolean force) {
    private static final int LARGEST_BATCH = 1_000;
    private static final int JOBS_NAMED = 20;

    /** Of nodes by name, or of seats by id. A seat that is closing already can be named again, to force it. */
    public static Decision<Removal> ofNodes(
            List<SeatFacts> pool, List<String> names, RemovalVerb verb, RunningJobs running) {
        return named(pool, names)
                .then(leaving -> leaving.stream()
                        .filter(seat -> seat.verb() != verb)
                        .findFirst()
                        .map(seat -> Decision.<Removal>refuse(Verbs.wrong("node", seat.label(), seat.verb())))
                        .orElseGet(() -> ofSome(pool, leaving, 0, running)));
    }

    public static Decision<List<SeatFacts>> named(List<SeatFacts> pool, List<String> names) {
        if (names.isEmpty()) {
            return Decision.refuse(Refusal.invalid("nodes", "must name at least one node."));
        }
        if (names.size() > LARGEST_BATCH) {
            return Decision.refuse(Refusal.overLimit("nodes a batch", LARGEST_BATCH));
        }
        Map<String, SeatFacts> byName = new HashMap<>();
        pool.forEach(seat -> byName.put(seat.label(), seat));
        pool.forEach(seat -> byName.put(seat.id(), seat));
        Set<SeatFacts> found = new LinkedHashSet<>();
        for (String name : names) {
            SeatFacts seat = byName.get(name);
            if (seat == null) {
                return Decision.refuse(WaitingSeats.note(
                        Refusal.notFound("node", name),
                        pool.stream().filter(SeatFacts::expectsNode).count()));
            }
            found.add(seat);
        }
        return Decision.accept(List.copyOf(found));
    }

    /** A pool's verb is that of its open prepaid seats, if it has any. One that is going already takes any verb. */
    public static Decision<Removal> ofPool(String name, List<SeatFacts> pool, RemovalVerb verb, RunningJobs running) {
        RemovalVerb right = pool.stream()
                .filter(SeatFacts::isOpen)
                .map(SeatFacts::verb)
                .max(Comparator.naturalOrder())
                .orElse(verb);
        return right == verb
                ? unlocked(pool).then(leaving -> heedingJobs(leaving, running))
                : Decision.refuse(Verbs.wrong("pool", name, right));
    }

    public Pool.Leaving describe() {
        return Pool.Leaving.newBuilder()
                .addAllNodes(seats.stream().map(SeatFacts::label).toList())
                .addAllJobs(jobs)
                .build();
    }

    /** What the caller must hold: the permission for each kind of seat that this closes or forces. */
    public Set<Permission> permissions() {
        return seats.stream()
                .filter(seat -> seat.isOpen() || force)
                .map(seat -> seat.verb() == RemovalVerb.DELETE ? Permission.POOLS_MANAGE : Permission.BILLING_MANAGE)
                .collect(toSet());
    }

    private static Decision<List<SeatFacts>> unlocked(List<SeatFacts> leaving) {
        return leaving.stream()
                .filter(seat -> seat.isOpen() && seat.locked())
                .findFirst()
                .map(seat -> Decision.<List<SeatFacts>>refuse(new Refusal(
                                Reason.NODE_LOCKED,
                                "Node " + Refusal.quote(seat.label())
                                        + " is locked against removal. An operator can unlock it.")
                        .with("node", seat.label())))
                .orElse(Decision.accept(leaving));
    }

    /** The last-node rule: a filled seat goes only if another filled, open one stays, and some seat always stays. */
    static Decision<Removal> ofSome(List<SeatFacts> pool, List<SeatFacts> leaving, int opening, RunningJobs running) {
        return unlocked(leaving)
                .then(free -> leavingANode(pool, free, opening))
                .then(allowed -> heedingJobs(allowed, running));
    }

    private static Decision<List<SeatFacts>> leavingANode(List<SeatFacts> pool, List<SeatFacts> leaving, int opening) {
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
                            "This would leave the pool without a node. To give up every node, remove the pool."),
                    staying));
        }
        return Decision.accept(leaving);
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
                leaving,
                jobsOn(leaving.stream(), running),
                leaving.stream()
                        .filter(seat -> !running.on(seat).isEmpty())
                        .map(SeatFacts::id)
                        .collect(toSet()),
                running.treatment() == RunningJobs.Treatment.FORCE));
    }

    private static List<String> jobsOn(Stream<SeatFacts> seats, RunningJobs running) {
        return seats.flatMap(seat -> running.on(seat).stream()).distinct().toList();
    }

    private static Refusal notingWaitingSeats(Refusal refusal, List<SeatFacts> seats) {
        return WaitingSeats.note(
                refusal, seats.stream().filter(SeatFacts::isWaiting).count());
    }
}
