package io.tarn.scheduler.shares;

import io.tarn.scheduler.model.Account;
import io.tarn.scheduler.model.Load;
import io.tarn.scheduler.model.Placement;
import io.tarn.scheduler.model.Usage;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the jobs of an account, or of a whole queue, hold and have held. */
public final class Tally {
    private static final Comparator<Placement> BY_END = Comparator.comparing(Placement::expectedEnd)
            .thenComparingLong(placement -> placement.job().sequence());

    private final Supplier<List<Placement>> findRunning;
    private final TreeMap<Integer, Integer> runningByPriority = new TreeMap<>();
    /** Kept only from when it is first asked for: few tallies reach a limit, and it is dear in a large pool. */
    private @Nullable TreeSet<Placement> runningByEnd;

    private Load held = Load.NONE;
    private Fading ended;
    /** Each running job's load, fading since its start. What has faded, times the lifetime, is what it has used. */
    private Fading unused;

    Tally(double lifetime, Supplier<List<Placement>> findRunning) {
        this.findRunning = findRunning;
        ended = Fading.none(lifetime);
        unused = ended;
    }

    public Load held() {
        return held;
    }

    /** Those that should end first come first. */
    public Collection<Placement> running() {
        if (runningByEnd == null) {
            runningByEnd = new TreeSet<>(BY_END);
            runningByEnd.addAll(findRunning.get());
        }
        return runningByEnd;
    }

    public boolean runsAnyBelow(int priority) {
        return runningByPriority.lowerKey(priority) != null;
    }

    void start(Placement placement) {
        Load load = placement.job().demand().load();
        if (runningByEnd != null) {
            runningByEnd.add(placement);
        }
        runningByPriority.merge(placement.job().priority(), 1, Integer::sum);
        held = held.plus(load);
        unused = unused.plus(load, 1, placement.start());
    }

    void end(Placement placement, Instant time) {
        Load load = placement.job().demand().load();
        double lifetime = ended.lifetime();
        if (runningByEnd != null) {
            runningByEnd.remove(placement);
        }
        runningByPriority.computeIfPresent(placement.job().priority(), (key, jobs) -> jobs == 1 ? null : jobs - 1);
        held = held.minus(load);
        unused = held.jobs() == 0 ? Fading.none(lifetime) : unused.plus(load, -1, placement.start());
        ended = ended.plus(load, lifetime * (1 - Fading.left(placement.start(), time, lifetime)), time);
    }

    void restore(Usage usage) {
        ended = ended.plus(new Fading(usage.cpu(), usage.memory(), usage.accelerators(), usage.at(), ended.lifetime()));
    }

    Usage usage(Account account) {
        return new Usage(account, ended.cpu(), ended.memory(), ended.accelerators(), ended.at());
    }

    Share share(Load capacity, Instant now) {
        double lifetime = ended.lifetime();
        double past = ended.left(now) / lifetime;
        double fresh = unused.left(now);
        return new Share(
                capacity,
                lifetime,
                ended.cpu() * past + (held.cpuMillis() - unused.cpu() * fresh),
                ended.memory() * past + (held.memoryBytes() - unused.memory() * fresh),
                ended.accelerators() * past + (held.acceleratorMillis() - unused.accelerators() * fresh));
    }
}
