package io.tarn.scheduler.planning;

import io.tarn.scheduler.model.Booking;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Eviction;
import io.tarn.scheduler.model.Placement;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.nodes.Hold;
import io.tarn.scheduler.nodes.NodeUse;
import io.tarn.scheduler.nodes.Ranking;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/**
 * Makes room for a blocked job by stopping jobs of a lower priority in preemptible queues. Free room, room that is coming
 * free and victims are weighed together, and nothing is stopped unless the whole job will then fit.
 */
final class Preemptor {
    private final Board board;
    private final Claims claims;
    private final Instant now;
    private final List<Eviction> evictions = new ArrayList<>();

    private record Key(Rules.Reach reach, Demand demand, int priority) {}

    private record Option(NodeUse node, List<Hold> victims, double cost) {}

    Preemptor(Board board, Claims claims, Instant now) {
        this.board = board;
        this.claims = claims;
        this.now = now;
    }

    List<Eviction> evictions() {
        return evictions;
    }

    /** Stops others' jobs on the nodes of forced bookings that have begun. */
    void clearBookedNodes() {
        for (Booking booking : board.rules().bookings()) {
            if (booking.force() && booking.isActiveAt(now)) {
                board.accounts.placements().stream()
                        .filter(placed -> !booking.users()
                                        .contains(placed.job().account().user())
                                && !board.accounts
                                        .stopping()
                                        .contains(placed.job().id())
                                && placed.slots().stream()
                                        .anyMatch(slot -> booking.nodes().contains(slot.nodeName())))
                        .sorted(Victims.FIRST_TO_GO)
                        .forEach(placed -> evict(placed, "stopped for reservation " + booking.name()));
            }
        }
    }

    /** Returns whether the job now has a claim. */
    boolean makeRoomFor(Ticket job) {
        if (board.rules().queues().stream()
                .noneMatch(queue -> queue.preemptible()
                        && board.accounts.ofQueue(queue.name()).runsAnyBelow(job.priority()))) {
            return false;
        }
        Map<NodeUse, NodeUse> claimed = claims.preemptedFutures();
        Set<Placement> victims = new TreeSet<>(Victims.FIRST_TO_GO.reversed());
        List<NodeUse> chosen = choose(job, claimed, victims);
        if (chosen.size() < job.demand().nodeCount()) {
            return false;
        }
        // A victim on several nodes may have made one that was chosen earlier needless.
        for (Placement victim : List.copyOf(victims)) {
            victims.remove(victim);
            if (!board.nodes.of(victim).stream()
                    .filter(chosen::contains)
                    .allMatch(node ->
                            without(victims, claimed.getOrDefault(node, node)).fits(job.demand()))) {
                victims.add(victim);
            }
        }
        victims.forEach(victim -> evict(victim, "preempted by job " + job.id()));
        Map<NodeUse, Instant> lentUntil = new LinkedHashMap<>();
        chosen.forEach(node -> lentUntil.put(node, Instant.EPOCH));
        claims.add(
                new Claim(job, Instant.EPOCH, true, lentUntil),
                node -> without(victims, claimed.getOrDefault(node, node)));
        return true;
    }

    /** Takes the cheapest node again and again, and adds its victims. */
    private List<NodeUse> choose(Ticket job, Map<NodeUse, NodeUse> claimed, Set<Placement> victims) {
        int count = job.demand().nodeCount();
        Rules rules = board.rules();
        Rules.Reach reach = rules.reach(job.account(), now, job.endIfStartedAt(now));
        Predicate<NodeUse> usable = rules.usable(reach, job.demand());
        Map<NodeUse, Option> options = new LinkedHashMap<>();
        List<NodeUse> chosen = new ArrayList<>();
        Consumer<NodeUse> weigh = node -> {
            if (usable.test(node) && !chosen.contains(node) && (claimed.containsKey(node) || !claims.isClaimed(node))) {
                option(node, without(victims, claimed.getOrDefault(node, node)), job, rules)
                        .ifPresent(option -> options.put(node, option));
            }
        };
        claimed.keySet().forEach(weigh);
        board.nodes
                .ranked(new Key(reach, job.demand(), job.priority()), () -> score(usable, job, rules))
                .first(count, node -> !claims.isClaimed(node))
                .forEach(weigh);
        while (chosen.size() < count && chosen.size() + options.size() >= count) {
            Option cheapest = Collections.min(options.values(), Comparator.comparingDouble(Option::cost));
            options.remove(cheapest.node());
            chosen.add(cheapest.node());
            cheapest.victims().forEach(hold -> victims.add(hold.placement()));
            cheapest.victims().forEach(hold -> board.nodes.of(hold.placement()).forEach(weigh));
        }
        return chosen;
    }

    private static ToDoubleFunction<NodeUse> score(Predicate<NodeUse> usable, Ticket job, Rules rules) {
        return node -> usable.test(node)
                ? option(node, without(Set.of(), node), job, rules)
                        .map(Option::cost)
                        .orElse(Ranking.UNFIT)
                : Ranking.UNFIT;
    }

    private static Optional<Option> option(NodeUse node, NodeUse scratch, Ticket job, Rules rules) {
        Predicate<Hold> mayStop = hold -> hold.placement().job().priority() < job.priority()
                && rules.queue(hold.placement().job().account().queue()).preemptible();
        return Victims.on(scratch, job.demand(), mayStop).map(victims -> new Option(node, victims, cost(victims, job)));
    }

    /**
     * One for each victim, or its part of one if it frees several nodes for the job. The two small terms only break ties:
     * for the lower priority, and then for the later start.
     */
    private static double cost(List<Hold> victims, Ticket job) {
        double cost = 0;
        for (Hold victim : victims) {
            Placement placed = victim.placement();
            cost += 1.0
                    / Math.min(job.demand().nodeCount(), placed.slots().size())
                    * (1
                            + 1e-3 * Math.atan(placed.job().priority() / 1000.0)
                            - 1e-14 * placed.start().getEpochSecond());
        }
        return cost;
    }

    /** A copy of the node without the victims and the jobs that are stopping already. */
    private static NodeUse without(Set<Placement> victims, NodeUse node) {
        NodeUse rest = new NodeUse(node.offer());
        for (Hold hold : node.holds()) {
            if (!hold.stopping() && (victims.isEmpty() || !victims.contains(hold.placement()))) {
                rest.add(hold);
            }
        }
        return rest;
    }

    private void evict(Placement victim, String why) {
        board.stop(victim);
        board.nodes
                .of(victim)
                .forEach(node -> claims.noteStop(node, victim.job().id()));
        evictions.add(new Eviction(victim.job().id(), why));
    }
}
