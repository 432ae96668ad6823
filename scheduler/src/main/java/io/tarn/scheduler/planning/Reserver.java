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
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** Keeps for a blocked job the nodes that will have room for it soonest. */
final class Reserver {
    /** Where no time limit says when, the job in the way may never end. So such a claim is reviewed this often. */
    private static final Duration REVIEW_EVERY = Duration.ofHours(4);

    /** At each review its nodes are lent to jobs that are this much longer: those cost it a quarter of its wait at most. */
    private static final Duration LENT_EACH_TIME = REVIEW_EVERY.dividedBy(4);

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

    static Instant nextReview(Turn turn, Instant now) {
        return turn.since().plus(REVIEW_EVERY.multipliedBy(reviews(turn, now) + 1));
    }

    private static long reviews(Turn turn, Instant now) {
        return Math.max(0, Duration.between(turn.since(), now).dividedBy(REVIEW_EVERY));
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
                    .map(node -> Readiness.of(node, demand).time())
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
        long reviews = reviews(turn, now);
        Predicate<NodeUse> usable = usable(key);
        Set<NodeUse> nodes = new LinkedHashSet<>();
        for (String nodeId : turn.nodeIds()) {
            NodeUse node = board.nodes.get(nodeId);
            if (node != null && usable.test(node) && !claims.isClaimed(node)) {
                nodes.add(node);
            }
        }
        nodes.addAll(others(key, demand.nodeCount() - nodes.size(), nodes));
        if (reviews > 0) {
            leaveTheHopeless(nodes, key, Duration.between(turn.since(), now));
        }
        Instant lent = reviews == 0 ? Instant.EPOCH : now.plus(LENT_EACH_TIME.multipliedBy(reviews));
        return claim(
                turn.job(), Ticket.NEVER, lent, nodes, (node, hold) -> hold.stopping() || mustEnd(node, hold, demand));
    }

    /**
     * Gives up a node whose job in the way has run for over half of the wait, for one whose job is under half as old. As
     * the wait grows, only jobs that never end stay that old, so the claim comes to rest on nodes that do drain.
     */
    private void leaveTheHopeless(Set<NodeUse> nodes, Key key, Duration waited) {
        Function<NodeUse, Duration> age =
                node -> Readiness.of(node, key.want().demand()).openEndedFor(now);
        List<NodeUse> hopeless = nodes.stream()
                .filter(node -> age.apply(node).compareTo(waited.dividedBy(2)) > 0)
                .sorted(Comparator.comparing(age)
                        .reversed()
                        .thenComparing(node -> node.offer().name()))
                .toList();
        List<NodeUse> others = others(key, hopeless.size(), nodes);
        for (int next = 0; next < others.size(); next++) {
            if (age.apply(others.get(next))
                            .compareTo(age.apply(hopeless.get(next)).dividedBy(2))
                    < 0) {
                nodes.remove(hopeless.get(next));
                nodes.add(others.get(next));
            }
        }
    }

    private List<NodeUse> others(Key key, int count, Set<NodeUse> kept) {
        return ranking(key).first(count, node -> !claims.isClaimed(node) && !kept.contains(node));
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

    private Ranking ranking(Key key) {
        return board.nodes.ranked(key, () -> score(usable(key), key.want().demand()));
    }

    private static ToDoubleFunction<NodeUse> score(Predicate<NodeUse> usable, Demand demand) {
        return node -> usable.test(node) ? Readiness.of(node, demand).rank() : Ranking.UNFIT;
    }
}
