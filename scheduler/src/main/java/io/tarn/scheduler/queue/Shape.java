package io.tarn.scheduler.queue;

import io.tarn.scheduler.model.Account;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Ticket;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** The queued jobs of one queue that have one demand, and so have room or lack it together. */
public final class Shape {
    private final String queue;
    private final Demand demand;
    private final Map<Account, NavigableSet<Ticket>> heads = new HashMap<>();
    private final TreeMap<Duration, Integer> linesByTimeLimit = new TreeMap<>();

    Shape(String queue, Demand demand) {
        this.queue = queue;
        this.demand = demand;
    }

    public String queue() {
        return queue;
    }

    public Demand demand() {
        return demand;
    }

    /** The first job of each line, by account. */
    public Map<Account, NavigableSet<Ticket>> heads() {
        return heads;
    }

    /** When its shortest job would end. */
    public Instant soonestEnd(Instant start) {
        return Ticket.end(start, linesByTimeLimit.firstKey());
    }

    public boolean isEmpty() {
        return heads.isEmpty();
    }

    void addHead(Ticket job) {
        heads.computeIfAbsent(job.account(), account -> new TreeSet<>(Ticket.ORDER))
                .add(job);
        linesByTimeLimit.merge(job.timeLimit(), 1, Integer::sum);
    }

    void removeHead(Ticket job) {
        heads.computeIfPresent(job.account(), (account, own) -> own.remove(job) && own.isEmpty() ? null : own);
        linesByTimeLimit.computeIfPresent(job.timeLimit(), (limit, lines) -> lines == 1 ? null : lines - 1);
    }
}
