package io.tarn.scheduler.packing;

import io.tarn.scheduler.model.Demand;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/**
 * A pool's latest submissions. The mix is sampled from them only at checkpoints, which are fixed sequence numbers, so
 * that whoever is told the last {@link #KEPT} takes the same sample.
 */
final class History {
    static final int SAMPLE = 4_096;
    static final int SHORTEST_PERIOD = 256;
    static final int LONGEST_PERIOD = 10_000;
    static final int KEPT = SAMPLE + LONGEST_PERIOD;

    /** The amounts are for each of its nodes. */
    record Submission(
            long sequence, int cpuMillis, long memoryBytes, int acceleratorMillis, Set<String> models, int nodeCount) {}

    private final Deque<Submission> submissions = new ArrayDeque<>();

    void add(long sequence, Demand demand) {
        if (submissions.size() == KEPT) {
            submissions.removeFirst();
        }
        submissions.addLast(new Submission(
                sequence,
                demand.cpuMillis(),
                demand.memoryBytes(),
                demand.acceleratorMillis(),
                demand.models(),
                demand.nodeCount()));
    }

    /**
     * The latest one: they are the powers of two, and then the multiples of a period. After each, every node is scored
     * again, so the period grows with the pool to keep the cost of a submission the same.
     */
    long checkpoint(int nodes) {
        long latest = submissions.isEmpty() ? 0 : submissions.getLast().sequence();
        int period = Math.max(SHORTEST_PERIOD, Math.min(LONGEST_PERIOD, 2 * nodes));
        return latest < period ? Long.highestOneBit(latest) : latest - latest % period;
    }

    List<Submission> sampleAt(long checkpoint) {
        List<Submission> sample = new ArrayList<>();
        for (Iterator<Submission> older = submissions.descendingIterator();
                older.hasNext() && sample.size() < SAMPLE; ) {
            Submission submission = older.next();
            if (submission.sequence() <= checkpoint) {
                sample.add(submission);
            }
        }
        return sample;
    }
}
