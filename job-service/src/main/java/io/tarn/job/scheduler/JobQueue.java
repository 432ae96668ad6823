package io.tarn.job.scheduler;

import io.tarn.kit.rules.Rule;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A pool's queued jobs, kept in one line for each demand. A line whose head does not fit is passed over whole, and is not
 * offered again until there is new room.
 */
@Rule
final class JobQueue {
    private final Map<Demand, TreeSet<Waiting>> lines = new HashMap<>();
    private final TreeMap<Integer, Integer> countByPriority = new TreeMap<>();
    private final Set<Demand> untried = new HashSet<>();
    private boolean newRoom;
    private int size;

    void add(Waiting job) {
        TreeSet<Waiting> line = lines.computeIfAbsent(job.demand(), demand -> new TreeSet<>(Waiting.ORDER));
        if (line.isEmpty()) {
            untried.add(job.demand());
        }
        if (line.add(line.isEmpty() ? job : job.sharing(line.first().demand()))) {
            count(job, 1);
        }
    }

    void remove(Waiting job) {
        TreeSet<Waiting> line = lines.get(job.demand());
        if (line != null && line.remove(job)) {
            count(job, -1);
            if (line.isEmpty()) {
                lines.remove(job.demand());
                untried.remove(job.demand());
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

    Stream<Waiting> all() {
        return lines.values().stream().flatMap(TreeSet::stream);
    }

    void noteNewRoom() {
        newRoom = true;
    }

    boolean hasUntried() {
        return !untried.isEmpty() || (newRoom && size > 0);
    }

    /** Offers jobs in priority order, and removes each that is taken. After one is not, none with its demand is offered. */
    void offerInOrder(Allowance allowance, Predicate<Waiting> taken) {
        if (newRoom) {
            untried.addAll(lines.keySet());
            newRoom = false;
        }
        PriorityQueue<Waiting> heads = new PriorityQueue<>(Waiting.ORDER);
        untried.forEach(demand -> headOf(demand).ifPresent(heads::add));
        while (!heads.isEmpty() && !allowance.isSpent()) {
            Waiting job = heads.remove();
            if (taken.test(job)) {
                allowance.spendOn(job);
                remove(job);
                headOf(job.demand()).ifPresent(heads::add);
            } else {
                untried.remove(job.demand());
            }
        }
    }

    private Optional<Waiting> headOf(Demand demand) {
        return Optional.ofNullable(lines.get(demand)).map(TreeSet::first);
    }
}
