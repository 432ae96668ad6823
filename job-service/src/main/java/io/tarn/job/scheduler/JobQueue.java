package io.tarn.job.scheduler;

import io.tarn.kit.rules.Rule;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/** A pool's queued jobs, kept in one line for each demand, so that a line whose head does not fit is passed over whole. */
@Rule
final class JobQueue {
    private final Map<Demand, TreeSet<Waiting>> lines = new HashMap<>();
    private final TreeMap<Integer, Integer> countByPriority = new TreeMap<>();
    private int size;

    void add(Waiting job) {
        if (lines.computeIfAbsent(job.demand(), demand -> new TreeSet<>(Waiting.ORDER))
                .add(job)) {
            count(job, 1);
        }
    }

    void remove(Waiting job) {
        TreeSet<Waiting> line = lines.get(job.demand());
        if (line != null && line.remove(job)) {
            count(job, -1);
            if (line.isEmpty()) {
                lines.remove(job.demand());
            }
        }
    }

    private void count(Waiting job, int change) {
        size += change;
        countByPriority.merge(job.priority(), change, (before, added) -> before + added == 0 ? null : before + added);
    }

    int size() {
        return size;
    }

    /** How many jobs have this priority or a higher one: the position of the newest job with it. */
    int countFrom(int priority) {
        return countByPriority.tailMap(priority, true).values().stream()
                .mapToInt(Integer::intValue)
                .sum();
    }

    /** Offers jobs in priority order, and removes each that is taken. After one is not, none with its demand is offered. */
    void offerInOrder(Predicate<Waiting> taken) {
        PriorityQueue<Waiting> heads = new PriorityQueue<>(Waiting.ORDER);
        lines.values().forEach(line -> heads.add(line.first()));
        while (!heads.isEmpty()) {
            Waiting job = heads.remove();
            if (taken.test(job)) {
                remove(job);
                Optional.ofNullable(lines.get(job.demand())).ifPresent(line -> heads.add(line.first()));
            }
        }
    }
}
