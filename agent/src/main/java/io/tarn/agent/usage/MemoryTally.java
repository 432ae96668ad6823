package io.tarn.agent.usage;

import io.tarn.agent.limits.Counter;
import io.tarn.api.v1.RunUsage;
import io.tarn.api.v1.Spread;
import java.util.Map;

/**
 * A run's memory so far. What it uses is what its cgroup is charged, less the caches that it has not mapped.
 *
 * <p>The kernel's own peak catches every spike, but counts those caches, and reading one large file takes it to the
 * limit. So for each interval between samples the peak is the most that the run can have used in it: the kernel's peak
 * less the cache that was there at both ends, but no more than it began with and its page faults can have brought in.
 *
 * @param used at the last sample, as are the next three
 */
record MemoryTally(Series bytes, long peak, long used, long cache, long faults, long mostCharged) {
    static final MemoryTally EMPTY = new MemoryTally(Series.EMPTY, 0, 0, 0, 0, 0);

    /** Where caches explain less of the kernel's peak than this, that peak is taken as it is. */
    private static final double NEGLIGIBLE = 0.05;

    /** @param lasting the seconds since the last sample */
    MemoryTally and(Map<Counter, Long> counters, double lasting, long pageBytes) {
        MemoryTally next = bounded(counters, pageBytes);
        boolean measured = counters.containsKey(Counter.CHARGED) || counters.containsKey(Counter.RESIDENT);
        return measured ? next.with(bytes.and((double) next.used, lasting), next.used) : next;
    }

    /** With what was counted once the processes had gone, which says nothing of what they held. */
    MemoryTally ended(Map<Counter, Long> counters, double lasting, long pageBytes) {
        return bounded(counters, pageBytes)
                .with(bytes.seconds() == 0 ? bytes : bytes.and((double) used, lasting), used);
    }

    void describe(RunUsage.Builder usage) {
        if (peak > 0) {
            boolean exact = mostCharged > 0 && peak >= mostCharged * (1 - NEGLIGIBLE);
            double most = (double) (exact ? Math.max(peak, mostCharged) : peak);
            Spread sampled = bytes.spread().orElse(bytes.around(most));
            usage.setMemoryPeakExact(exact)
                    .setMemoryBytes(sampled.toBuilder().setPeak(Math.max(most, sampled.getPeak())));
        }
    }

    private MemoryTally with(Series series, long usedNow) {
        return new MemoryTally(series, peak, usedNow, cache, faults, mostCharged);
    }

    private MemoryTally bounded(Map<Counter, Long> counters, long pageBytes) {
        long largestProcess = count(counters, Counter.MOST_RESIDENT);
        if (!counters.containsKey(Counter.CHARGED)) {
            long resident = counters.getOrDefault(Counter.RESIDENT, used);
            return new MemoryTally(
                    bytes, Math.max(peak, Math.max(resident, largestProcess)), resident, cache, faults, mostCharged);
        }
        long cacheNow = cache(counters);
        long usedNow = Math.max(0, count(counters, Counter.CHARGED) - cacheNow);
        long faultsNow = count(counters, Counter.PAGE_FAULTS);
        long most = count(counters, Counter.MOST_CHARGED);
        long possible = Math.min(most - Math.min(cache, cacheNow), used + (faultsNow - faults) * pageBytes);
        // Huge pages and files in memory come with few faults or none. These two see them.
        long risen = most > mostCharged ? most - Math.max(cache, cacheNow) : 0;
        long alone = most > 0 ? Math.min(largestProcess, most) : largestProcess;
        long highest = Math.max(Math.max(peak, usedNow), Math.max(possible, Math.max(risen, alone)));
        return new MemoryTally(bytes, highest, usedNow, cacheNow, faultsNow, most);
    }

    private static long cache(Map<Counter, Long> counters) {
        long mappedFiles = Math.max(0, count(counters, Counter.MAPPED) - count(counters, Counter.SHARED));
        long files = count(counters, Counter.ACTIVE_FILE) + count(counters, Counter.INACTIVE_FILE);
        return Math.max(0, files - mappedFiles) + count(counters, Counter.RECLAIMABLE_SLAB);
    }

    private static long count(Map<Counter, Long> counters, Counter counter) {
        return counters.getOrDefault(counter, 0L);
    }
}
