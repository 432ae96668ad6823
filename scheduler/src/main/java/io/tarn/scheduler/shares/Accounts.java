package io.tarn.scheduler.shares;

import static java.util.Objects.requireNonNull;

import io.tarn.scheduler.model.Account;
import io.tarn.scheduler.model.Load;
import io.tarn.scheduler.model.Placement;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.model.Usage;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The placed jobs, and a {@link Tally} for each account and each queue. */
public final class Accounts {
    private final double lifetime;
    private final Map<String, Placement> placements = new HashMap<>();
    private final Set<String> stopping = new HashSet<>();
    private final Map<Account, Tally> byAccount = new HashMap<>();
    private final Map<String, Tally> byQueue = new HashMap<>();
    private final Map<String, Integer> tasksByArray = new HashMap<>();

    public Accounts(Duration halfLife) {
        lifetime = halfLife.toMillis() / 1000.0 / Math.log(2);
    }

    public Tally of(Account account) {
        return byAccount.computeIfAbsent(account, key -> newTally(key::equals));
    }

    public Tally ofQueue(String queue) {
        return byQueue.computeIfAbsent(
                queue, key -> newTally(account -> account.queue().equals(key)));
    }

    private Tally newTally(Predicate<Account> counted) {
        return new Tally(
                lifetime,
                () -> placements.values().stream()
                        .filter(placed -> counted.test(placed.job().account()))
                        .toList());
    }

    public Set<Account> all() {
        return byAccount.keySet();
    }

    public Collection<Placement> placements() {
        return Collections.unmodifiableCollection(placements.values());
    }

    public Placement placementOf(String jobId) {
        return requireNonNull(placements.get(jobId), jobId);
    }

    /** The ids of the placed jobs that have been told to end. */
    public Set<String> stopping() {
        return stopping;
    }

    public int tasksOf(String arrayId) {
        return tasksByArray.getOrDefault(arrayId, 0);
    }

    public void start(Placement placement) {
        Ticket job = placement.job();
        placements.put(job.id(), placement);
        tasksByArray.merge(job.array().id(), 1, Integer::sum);
        of(job.account()).start(placement);
        ofQueue(job.account().queue()).start(placement);
    }

    public Usage end(Placement placement, Instant time) {
        Ticket job = placement.job();
        placements.remove(job.id());
        stopping.remove(job.id());
        tasksByArray.computeIfPresent(job.array().id(), (array, tasks) -> tasks == 1 ? null : tasks - 1);
        of(job.account()).end(placement, time);
        ofQueue(job.account().queue()).end(placement, time);
        return usageOf(job.account());
    }

    public void restore(Usage usage) {
        of(usage.account()).restore(usage);
        ofQueue(usage.account().queue()).restore(usage);
    }

    public Usage usageOf(Account account) {
        return of(account).usage(account);
    }

    public static double recentShare(Tally tally, Load capacity, Instant now) {
        return Math.min(1, tally.share(capacity, now).dominant());
    }
}
