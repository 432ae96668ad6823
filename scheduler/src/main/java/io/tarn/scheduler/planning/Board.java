package io.tarn.scheduler.planning;

import io.tarn.scheduler.model.Account;
import io.tarn.scheduler.model.Offer;
import io.tarn.scheduler.model.Placement;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.model.Turn;
import io.tarn.scheduler.model.Usage;
import io.tarn.scheduler.nodes.NodeUse;
import io.tarn.scheduler.nodes.Nodes;
import io.tarn.scheduler.packing.Packing;
import io.tarn.scheduler.queue.JobQueue;
import io.tarn.scheduler.queue.Kinds.Kind;
import io.tarn.scheduler.queue.Shape;
import io.tarn.scheduler.shares.Accounts;
import io.tarn.scheduler.shares.FairOrder;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** All that a cycle reads and changes. */
public final class Board {
    public final Nodes nodes = new Nodes();
    public final JobQueue queue = new JobQueue();
    public final Accounts accounts;

    /** The nodes on which a job might start that could not at the end of the last whole cycle. */
    final Set<NodeUse> roomier = new LinkedHashSet<>();
    /** The shapes for which the pool has too few nodes in service, however empty. */
    final Set<Shape> homeless = new HashSet<>();
    /** See {@link Limited}. */
    Map<Account, Set<Kind>> limited = Map.of();

    private Rules rules = new Rules(List.of(), List.of());
    private Packing packing;
    private List<Turn> turns = List.of();
    private Claims claims = new Claims();
    private Limits limits;
    /** No booking starts or ends before this. */
    private Instant quietUntil = Ticket.NEVER;

    public Board(Duration halfLife, Packing packing) {
        accounts = new Accounts(halfLife);
        limits = new Limits(rules, accounts);
        this.packing = packing;
    }

    public Rules rules() {
        return rules;
    }

    public void setRules(Rules changed) {
        rules = changed;
        limits = new Limits(rules, accounts);
        quietUntil = Instant.MIN;
        homeless.clear();
        nodes.forgetRankings();
    }

    /** Whether the rules have changed, or a booking has started or ended, since this was last asked. */
    boolean passBoundary(Instant now) {
        boolean passed = !now.isBefore(quietUntil);
        if (passed) {
            quietUntil = rules.nextBoundary(now).orElse(Ticket.NEVER);
        }
        return passed;
    }

    public Packing packing() {
        return packing;
    }

    /** Brings the packing up to date with the nodes and the submissions. Not for the middle of a cycle. */
    public Packing surveyedPacking() {
        if (packing.survey(nodes.hardware())) {
            nodes.forgetRankings();
        }
        return packing;
    }

    public void setPacking(Packing changed) {
        packing = changed;
        nodes.forgetRankings();
    }

    public void putNode(Offer offer) {
        roomier.add(nodes.put(offer));
        homeless.clear();
    }

    public void removeNode(String nodeId) {
        Optional.ofNullable(nodes.get(nodeId)).ifPresent(roomier::remove);
        nodes.remove(nodeId);
    }

    /** A job that comes back, or is let start, has kept its place: its account's later jobs lose their turns. */
    public void enqueue(Ticket job) {
        queue.add(job);
        Predicate<Turn> passed = turn -> turn.job().sequence() > job.sequence()
                && turn.job().priority() == job.priority()
                && turn.job().account().equals(job.account());
        if (turns.stream().anyMatch(passed)) {
            turns = turns.stream().filter(passed.negate()).toList();
        }
    }

    public void hold(Placement placement) {
        nodes.hold(placement, false);
        accounts.start(placement);
    }

    public void stop(Placement placement) {
        accounts.stopping().add(placement.job().id());
        nodes.hold(placement, true);
        // What is about to end may be counted on, which can leave more beside a claim.
        roomier.addAll(nodes.of(placement));
    }

    public Usage release(Placement placement, Instant end) {
        nodes.release(placement);
        roomier.addAll(nodes.of(placement));
        return accounts.end(placement, end);
    }

    /** Those whose jobs still wait for nodes. */
    public List<Turn> turns() {
        return turns.stream().filter(turn -> queue.isReady(turn.job())).toList();
    }

    /** When a booking next starts or ends, or a claim with no known start is reviewed. */
    public Optional<Instant> nextWake(Instant now) {
        Stream<Instant> reviews = turns().stream()
                .filter(turn -> claims.of(turn.job())
                        .filter(claim -> claim.start().equals(Ticket.NEVER))
                        .isPresent())
                .map(turn -> Reserver.nextReview(turn, now));
        return Stream.concat(rules.nextBoundary(now).stream(), reviews).min(Comparator.naturalOrder());
    }

    public void setTurns(List<Turn> changed) {
        turns = List.copyOf(changed);
    }

    /** As the last whole cycle left them. */
    public Claims claims() {
        return claims;
    }

    public Limits limits() {
        return limits;
    }

    void settle(Claims made, Limits kept) {
        claims = made;
        limits = kept;
        // clear() would cost as much as the set was ever large.
        roomier.removeIf(node -> true);
    }

    public FairOrder emptyOrder(Instant now) {
        return new FairOrder(accounts, rules::queue, nodes.capacity(), now);
    }

    /** With the first turn of each priority leading it. */
    public FairOrder orderWithLeaders(Instant now) {
        FairOrder order = emptyOrder(now);
        Set<Integer> led = new HashSet<>();
        for (Turn turn : turns()) {
            if (led.add(turn.job().priority())) {
                order.lead(turn.job());
            }
        }
        return order;
    }
}
