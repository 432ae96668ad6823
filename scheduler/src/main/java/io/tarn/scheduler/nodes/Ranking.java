package io.tarn.scheduler.nodes;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/**
 * Nodes in the order of a score, and by name among equals. It scores again only the nodes that have changed since it was
 * last asked, so that an answer costs the logarithm of the pool's size.
 */
public final class Ranking {
    public static final double UNFIT = Double.POSITIVE_INFINITY;

    private final ChangeLog log;
    private final int acceleratorMillis;
    private final ToDoubleFunction<NodeUse> score;
    private final Tournament tournament;
    private long seen;

    Ranking(ChangeLog log, int acceleratorMillis, ToDoubleFunction<NodeUse> score) {
        this.log = log;
        this.acceleratorMillis = acceleratorMillis;
        this.score = score;
        tournament = new Tournament(log.nodes.size(), this::scoreOf);
        seen = log.count();
    }

    /** The first {@code count} nodes that are accepted, or all that are if there are fewer. */
    public List<NodeUse> first(int count, Predicate<NodeUse> accepted) {
        log.forEachSince(seen, slot -> tournament.set(slot, scoreOf(slot)));
        seen = log.count();
        List<NodeUse> found = new ArrayList<>();
        List<SetAside> passed = new ArrayList<>();
        while (found.size() < count && tournament.lowest() != UNFIT) {
            int slot = tournament.winner();
            if (accepted.test(log.nodes.get(slot))) {
                found.add(log.nodes.get(slot));
            }
            if (found.size() < count) {
                passed.add(new SetAside(slot, tournament.lowest()));
                tournament.set(slot, UNFIT);
            }
        }
        passed.forEach(node -> tournament.set(node.slot(), node.score()));
        return found;
    }

    private double scoreOf(int slot) {
        return log.freeAcceleratorMillis(slot) < acceleratorMillis ? UNFIT : score.applyAsDouble(log.nodes.get(slot));
    }

    private record SetAside(int slot, double score) {}
}
