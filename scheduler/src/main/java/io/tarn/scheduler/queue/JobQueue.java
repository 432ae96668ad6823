package io.tarn.scheduler.queue;

import io.tarn.scheduler.model.Account;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.TaskArray;
import io.tarn.scheduler.model.Ticket;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pool's queued jobs. Those of one account that differ only in their order stand in one line, and a cycle looks only
 * at the heads of lines: what it costs does not depend on how long they are.
 */
public final class JobQueue {
    /** A tree does not know where its members stand, so they are counted from its end, and no further than this. */
    private static final int MOST_COUNTED = 64;

    private final Map<LineKey, TreeSet<Ticket>> lines = new HashMap<>();
    private final Map<Account, NavigableSet<Ticket>> heads = new HashMap<>();
    private final Shapes shapes = new Shapes();
    private final Kinds kinds = new Kinds();
    private final Set<Shape> untried = new LinkedHashSet<>();
    private final TreeMap<Ticket, Parked> parked = new TreeMap<>(Ticket.ORDER);
    private final TreeMap<Integer, Integer> readyByPriority = new TreeMap<>();
    private final Map<Account, Integer> countByAccount = new HashMap<>();
    private final Map<String, Integer> countByArray = new HashMap<>();
    private int size;

    public void add(Ticket given) {
        remove(given);
        Shape shape = shapes.open(given);
        TreeSet<Ticket> line = lines.computeIfAbsent(LineKey.of(given), key -> new TreeSet<>(Ticket.ORDER));
        Ticket head = line.isEmpty() ? null : line.first();
        Ticket job = head == null ? given : given.sharingPartsOf(head);
        line.add(job);
        if (head == null) {
            untried.add(shape);
            addHead(shape, job);
        } else if (Ticket.ORDER.compare(job, head) < 0) {
            addHead(shape, job);
            removeHead(shape, head);
        }
        count(readyByPriority, job.priority(), 1);
        count(job, 1);
    }

    public void park(Parked job) {
        remove(job.job());
        parked.put(job.job(), job);
        count(job.job(), 1);
    }

    public void remove(Ticket job) {
        if (parked.remove(job) != null) {
            count(job, -1);
            return;
        }
        LineKey key = LineKey.of(job);
        TreeSet<Ticket> line = lines.get(key);
        if (line == null || !line.remove(job)) {
            return;
        }
        Shape shape = shapes.of(job);
        if (line.isEmpty()) {
            lines.remove(key);
            removeHead(shape, job);
        } else if (Ticket.ORDER.compare(job, line.first()) < 0) {
            addHead(shape, line.first());
            removeHead(shape, job);
        }
        if (shape.isEmpty()) {
            shapes.close(shape);
            untried.remove(shape);
        }
        count(readyByPriority, job.priority(), -1);
        count(job, -1);
    }

    private void addHead(Shape shape, Ticket job) {
        heads.computeIfAbsent(job.account(), account -> new TreeSet<>(Ticket.ORDER))
                .add(job);
        shape.addHead(job);
        kinds.addHead(job);
    }

    private void removeHead(Shape shape, Ticket job) {
        heads.computeIfPresent(job.account(), (account, own) -> own.remove(job) && own.isEmpty() ? null : own);
        shape.removeHead(job);
        kinds.removeHead(job);
    }

    private void count(Ticket job, int change) {
        size += change;
        count(countByAccount, job.account(), change);
        count(countByArray, job.array().id(), change);
    }

    private static <K> void count(Map<K, Integer> counts, K key, int change) {
        counts.merge(key, change, (before, added) -> before + added == 0 ? null : before + added);
    }

    public int size() {
        return size;
    }

    public Map<Account, Integer> countByAccount() {
        return countByAccount;
    }

    public int tasksOf(String arrayId) {
        return countByArray.getOrDefault(arrayId, 0);
    }

    /** How many jobs that are not parked have this priority or a higher one. */
    public int readyFrom(int priority) {
        return readyByPriority.tailMap(priority, true).values().stream()
                .mapToInt(Integer::intValue)
                .sum();
    }

    /** Queued, and not parked. */
    public boolean isReady(Ticket job) {
        TreeSet<Ticket> line = lines.get(LineKey.of(job));
        return line != null && line.contains(job);
    }

    /** From 1, if it is among the last of the parked jobs, which stand behind all others. */
    public OptionalInt positionIfLatelyParked(Ticket job) {
        return countBehind(parked.navigableKeySet(), job).stream()
                .map(behind -> size - behind)
                .findAny();
    }

    /** At least so many jobs of its own line are ahead of it. */
    public int leastAheadInLine(Ticket job) {
        TreeSet<Ticket> line = lines.get(LineKey.of(job));
        return line == null ? 0 : line.size() - 1 - countBehind(line, job).orElse(line.size() - 1);
    }

    private static OptionalInt countBehind(NavigableSet<Ticket> jobs, Ticket job) {
        Iterator<Ticket> fromLast = jobs.descendingIterator();
        for (int behind = 0; behind < MOST_COUNTED && fromLast.hasNext(); behind++) {
            if (Ticket.ORDER.compare(fromLast.next(), job) == 0) {
                return OptionalInt.of(behind);
            }
        }
        return OptionalInt.empty();
    }

    /** In no order. */
    public Stream<Ticket> ready() {
        return lines.values().stream().flatMap(TreeSet::stream);
    }

    /** In order. */
    public Collection<Parked> parked() {
        return parked.values();
    }

    public Optional<Parked> parked(Ticket job) {
        return Optional.ofNullable(parked.get(job));
    }

    /** The first job of each line, by account. */
    public Map<Account, NavigableSet<Ticket>> heads() {
        return heads;
    }

    /** The next in its line. */
    public @Nullable Ticket behind(Ticket job) {
        TreeSet<Ticket> line = lines.get(LineKey.of(job));
        return line == null ? null : line.higher(job);
    }

    public Shapes shapes() {
        return shapes;
    }

    public Kinds kinds() {
        return kinds;
    }

    /** Those to try whether or not any node has new room. A shape joins them with each new line; a cycle takes it out. */
    public Set<Shape> untried() {
        return untried;
    }

    private record LineKey(Account account, Demand demand, Duration timeLimit, TaskArray throttle) {
        static LineKey of(Ticket job) {
            return new LineKey(
                    job.account(),
                    job.demand(),
                    job.timeLimit(),
                    job.array().maxRunning() > 0 ? job.array() : TaskArray.NONE);
        }
    }
}
