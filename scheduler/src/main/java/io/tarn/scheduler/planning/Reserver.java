package io.tarn.scheduler.planning;

import static java.util.Objects.requireNonNull;

import io.tarn.api.v1.Node;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.model.Turn;
import io.tarn.scheduler.nodes.Hold;
import io.tarn.scheduler.nodes.NodeUse;
import io.tarn.scheduler.nodes.Ranking;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** Keeps for a blocked job the nodes that will have room for it soonest. */
final class Reserver {
    /**
     * Where no time limit says when, the job in the way may never end. So each time this has passed, as many nodes again
     * as the claimant needs are kept for it.
     */
    private static final Duration WIDEN_EVERY = Duration.ofHours(4);

    /** Each time, too, they are lent to jobs that are this much longer: those cost it a quarter of its wait at most. */
    private static final Duration LENT_EACH_TIME = WIDEN_EVERY.dividedBy(4);

    /** Above any time in milliseconds. */
    private static final double UNKNOWN = 1e15;

    private final Board board;
    private final Claims claims;
    private final Instant now;

    private record Want(Rules.Reach reach, Demand demand) {}

    /** Ranks the nodes that suit the job, and none of its rivals. */
    private record Key(Want want, List<Want> rivals) {}

    /** Ranks the available nodes that suit none of them. */
    private record Beyond(List<Want> rivals) {}

    Reserver(Board board, Claims claims, Instant now) {
        this.board = board;
        this.claims = claims;
        this.now = now;
    }

    /** Whether the pool has enough nodes in service for the job, if they were empty and not booked. */
    boolean hasHome(Ticket job) {
        int count = job.demand().nodeCount();
        Want want = wantOf(job);
        Ranking homes = board.nodes.ranked(want, () -> zeroWhere(usable(want)));
        return homes.first(count, node -> true).size() == count;
    }

    /** A quick test, which a job passes if it could get any node: those that its rivals could use are not to be had. */
    boolean isWorthAsking(Ticket job) {
        List<Want> rivals = rivalsOf(job);
        return rivals.isEmpty()
                || !board.nodes
                        .ranked(new Beyond(rivals), () -> zeroWhere(beyond(rivals)))
                        .first(1, node -> true)
                        .isEmpty();
    }

    /** Of the jobs ahead for which a node is reserved that this one could use. */
    private List<Want> rivalsOf(Ticket job) {
        Predicate<NodeUse> usable = usable(wantOf(job));
        return claims.all().stream()
                .filter(claim -> !claim.preempting() && claim.nodes().stream().anyMatch(usable))
                .map(claim -> wantOf(claim.job()))
                .toList();
    }

    private Want wantOf(Ticket job) {
        return new Want(board.rules().reach(job.account().queue()), job.demand());
    }

    private Predicate<NodeUse> usable(Want want) {
        return board.rules().usable(want.reach(), want.demand());
    }

    private Predicate<NodeUse> usable(Key key) {
        return usable(key.want()).and(beyond(key.rivals()));
    }

    private Predicate<NodeUse> beyond(List<Want> rivals) {
        Predicate<NodeUse> available = node -> node.offer().state() == Node.State.AVAILABLE;
        return rivals.stream().map(rival -> usable(rival).negate()).reduce(available, Predicate::and);
    }

    private static ToDoubleFunction<NodeUse> zeroWhere(Predicate<NodeUse> wanted) {
        return node -> wanted.test(node) ? 0 : Ranking.UNFIT;
    }

    static Instant nextWidening(Turn turn, Instant now) {
        return turn.since().plus(WIDEN_EVERY.multipliedBy(widenings(turn, now) + 1));
    }

    private static long widenings(Turn turn, Instant now) {
        return Math.max(0, Duration.between(turn.since(), now).dividedBy(WIDEN_EVERY));
    }

    /** Empty if bookings, rivals or preempting jobs leave it too few nodes. */
    Optional<Claim> reserve(Turn turn) {
        Ticket job = turn.job();
        Demand demand = job.demand();
        Rules.Reach reach = board.rules().reach(job.account(), now, job.endIfStartedAt(now));
        List<Want> rivals = rivalsOf(job);
        while (true) {
            Key key = new Key(new Want(reach, demand), rivals);
            List<NodeUse> soonest = ranking(key).first(demand.nodeCount(), node -> !claims.isClaimed(node));
            if (soonest.size() < demand.nodeCount()) {
                return Optional.empty();
            }
            Instant start = soonest.stream()
                    .map(node -> readyAt(node, demand))
                    .max(Comparator.naturalOrder())
                    .orElseThrow();
            if (start.equals(Ticket.NEVER)) {
                return Optional.of(drain(turn, key));
            }
            // Starting then, it may run into a booking that it would miss if it started now.
            Rules.Reach later = board.rules().reach(job.account(), now, job.endIfStartedAt(start));
            if (later.barred().size() <= reach.barred().size()) {
                return Optional.of(claim(
                        job,
                        start,
                        start,
                        soonest,
                        (node, hold) -> !hold.expectedEnd().isAfter(start)));
            }
            reach = later;
        }
    }

    /** Stays with the nodes that it had: to move on would waste what has drained from them. */
    private Claim drain(Turn turn, Key key) {
        Demand demand = turn.job().demand();
        long widenings = widenings(turn, now);
        int wanted = (int) Math.min(board.nodes.all().size(), demand.nodeCount() * (1 + widenings));
        Predicate<NodeUse> usable = usable(key);
        Set<NodeUse> nodes = new LinkedHashSet<>();
        for (String nodeId : turn.nodeIds()) {
            NodeUse node = board.nodes.get(nodeId);
            if (node != null && usable.test(node) && !claims.isClaimed(node)) {
                nodes.add(node);
            }
        }
        nodes.addAll(
                ranking(key).first(wanted - nodes.size(), node -> !claims.isClaimed(node) && !nodes.contains(node)));
        Instant lent = widenings == 0 ? Instant.EPOCH : now.plus(LENT_EACH_TIME.multipliedBy(widenings));
        return claim(
                turn.job(), Ticket.NEVER, lent, nodes, (node, hold) -> hold.stopping() || mustEnd(node, hold, demand));
    }

    /** Whether the claimant could not share the node with this job, even if all others ended. */
    private static boolean mustEnd(NodeUse node, Hold hold, Demand demand) {
        NodeUse alone = new NodeUse(node.offer());
        alone.add(hold);
        return !alone.fits(demand);
    }

    private Claim claim(
            Ticket job, Instant start, Instant lent, Collection<NodeUse> nodes, BiPredicate<NodeUse, Hold> goneByThen) {
        Map<NodeUse, Instant> lentUntil = new LinkedHashMap<>();
        Map<NodeUse, NodeUse> futures = new HashMap<>();
        for (NodeUse node : nodes) {
            NodeUse future = new NodeUse(node.offer());
            Instant until = lent;
            for (Hold hold : node.holds()) {
                if (!goneByThen.test(node, hold)) {
                    future.add(hold);
                } else if (hold.expectedEnd().isAfter(until)
                        && !hold.expectedEnd().equals(Ticket.NEVER)) {
                    until = hold.expectedEnd();
                }
            }
            lentUntil.put(node, until);
            futures.put(node, future);
        }
        Claim claim = new Claim(job, start, false, lentUntil);
        claims.add(claim, node -> requireNonNull(futures.get(node)));
        return claim;
    }

    /** By when they will have room; then those where nobody knows, by how many jobs they run. */
    private Ranking ranking(Key key) {
        return board.nodes.ranked(key, () -> score(usable(key), key.want().demand()));
    }

    private static ToDoubleFunction<NodeUse> score(Predicate<NodeUse> usable, Demand demand) {
        return node -> {
            if (!usable.test(node)) {
                return Ranking.UNFIT;
            }
            Instant ready = readyAt(node, demand);
            return ready.equals(Ticket.NEVER) ? UNKNOWN + node.jobs() : (double) ready.toEpochMilli();
        };
    }

    /** The job must fit the empty node. Puts its jobs back, the last to end first, until one is in the way. */
    private static Instant readyAt(NodeUse node, Demand demand) {
        if (node.fits(demand)) {
            return Instant.EPOCH;
        }
        List<Hold> holds = new ArrayList<>(node.holds());
        holds.sort(Comparator.comparing(Hold::expectedEnd).reversed());
        NodeUse future = new NodeUse(node.offer());
        Instant ready = Instant.EPOCH;
        for (int next = 0; future.fits(demand); next++) {
            future.add(holds.get(next));
            ready = holds.get(next).expectedEnd();
        }
        return ready;
    }
}
