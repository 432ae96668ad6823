package io.tarn.scheduler.nodes;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/**
 * Nodes in the order of a score, and by name among equals. It is a tournament tree that scores again only the nodes that
 * have changed since it was last asked, so that an answer costs the logarithm of the pool's size.
 */
public final class Ranking {
    public static final double UNFIT = Double.POSITIVE_INFINITY;

    private final ChangeLog log;
    private final int acceleratorMillis;
    private final ToDoubleFunction<NodeUse> score;
    private final double[] scores;
    /** Match 1 is the final, and match m is between the winners of 2m and 2m + 1. Those past the last are the nodes. */
    private final int[] winners;

    private long seen;

    Ranking(ChangeLog log, int acceleratorMillis, ToDoubleFunction<NodeUse> score) {
        this.log = log;
        this.acceleratorMillis = acceleratorMillis;
        this.score = score;
        scores = new double[log.nodes.size()];
        winners = new int[scores.length];
        scoreAll();
    }

    /** The first {@code count} nodes that are accepted, or all that are if there are fewer. */
    public List<NodeUse> first(int count, Predicate<NodeUse> accepted) {
        catchUp();
        List<NodeUse> found = new ArrayList<>();
        List<SetAside> passed = new ArrayList<>();
        while (found.size() < count && scores.length > 0 && scores[winnerOf(1)] != UNFIT) {
            int slot = winnerOf(1);
            if (accepted.test(log.nodes.get(slot))) {
                found.add(log.nodes.get(slot));
            }
            if (found.size() < count) {
                passed.add(new SetAside(slot, scores[slot]));
                set(slot, UNFIT);
            }
        }
        passed.forEach(node -> set(node.slot(), node.score()));
        return found;
    }

    private void catchUp() {
        log.forEachSince(seen, slot -> set(slot, scoreOf(slot)));
        seen = log.count();
    }

    private double scoreOf(int slot) {
        return log.freeAcceleratorMillis(slot) < acceleratorMillis ? UNFIT : score.applyAsDouble(log.nodes.get(slot));
    }

    private void scoreAll() {
        for (int slot = 0; slot < scores.length; slot++) {
            scores[slot] = scoreOf(slot);
        }
        for (int match = scores.length - 1; match >= 1; match--) {
            play(match);
        }
        seen = log.count();
    }

    private void set(int slot, double changed) {
        if (scores[slot] != changed) {
            scores[slot] = changed;
            for (int match = (slot + scores.length) / 2; match >= 1; match /= 2) {
                int before = winners[match];
                play(match);
                if (winners[match] == before && before != slot) {
                    return;
                }
            }
        }
    }

    private void play(int match) {
        int one = winnerOf(2 * match);
        int other = winnerOf(2 * match + 1);
        winners[match] = scores[one] == scores[other] ? Math.min(one, other) : scores[one] < scores[other] ? one : other;
    }

    private int winnerOf(int match) {
        return match >= scores.length ? match - scores.length : winners[match];
    }

    private record SetAside(int slot, double score) {}
}
