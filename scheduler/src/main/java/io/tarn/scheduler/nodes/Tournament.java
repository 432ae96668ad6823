package io.tarn.scheduler.nodes;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/**
 * Keeps track of the lowest of some scores, and of the first among equals. Neighbours meet in heats, whose winners go on
 * to a tree of matches. Most changes win no heat, and read only that tree, which is small enough to stay in the
 * processor's cache.
 */
final class Tournament {
    private static final int HEAT = 32;

    private final double[] scores;
    private final int heats;
    /** Match 1 is the final, and match m is between the winners of 2m and 2m + 1. Those from {@code heats} are the heats. */
    private final int[] winners;

    private final double[] winningScores;

    Tournament(int size, IntToDoubleFunction score) {
        scores = new double[size];
        Arrays.setAll(scores, score);
        heats = Math.max(1, (size + HEAT - 1) / HEAT);
        winners = new int[2 * heats];
        winningScores = new double[2 * heats];
        for (int heat = 0; heat < heats; heat++) {
            runHeat(heat);
        }
        for (int match = heats - 1; match >= 1; match--) {
            play(match);
        }
    }

    int winner() {
        return winners[1];
    }

    /** Infinite if there are no scores. */
    double lowest() {
        return winningScores[1];
    }

    void set(int slot, double score) {
        scores[slot] = score;
        int match = heats + slot / HEAT;
        if (beats(slot, score, match)) {
            winners[match] = slot;
            winningScores[match] = score;
        } else if (winners[match] == slot && winningScores[match] != score) {
            runHeat(slot / HEAT);
        } else {
            return;
        }
        for (match /= 2; match >= 1; match /= 2) {
            int before = winners[match];
            play(match);
            if (winners[match] == before && before != slot) {
                return;
            }
        }
    }

    private void runHeat(int heat) {
        int winner = heat * HEAT;
        double lowest = Double.POSITIVE_INFINITY;
        for (int slot = winner; slot < Math.min(scores.length, (heat + 1) * HEAT); slot++) {
            if (scores[slot] < lowest) {
                winner = slot;
                lowest = scores[slot];
            }
        }
        winners[heats + heat] = winner;
        winningScores[heats + heat] = lowest;
    }

    private void play(int match) {
        int one = 2 * match;
        int better = beats(winners[one], winningScores[one], one + 1) ? one : one + 1;
        winners[match] = winners[better];
        winningScores[match] = winningScores[better];
    }

    private boolean beats(int slot, double score, int match) {
        return score < winningScores[match] || (score == winningScores[match] && slot < winners[match]);
    }
}
