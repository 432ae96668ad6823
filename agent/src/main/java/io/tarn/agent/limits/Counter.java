package io.tarn.agent.limits;

import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;

/** A number that the kernel keeps about a run. Times are in nanoseconds, and sizes in bytes. */
public enum Counter {
    CPU,
    THROTTLED,
    /** All that is charged to its cgroup, caches included; and the most that this has been. */
    CHARGED,
    MOST_CHARGED,
    ACTIVE_FILE,
    INACTIVE_FILE,
    RECLAIMABLE_SLAB,
    /** Of files, and of shared memory. */
    MAPPED,
    SHARED,
    PAGE_FAULTS,
    OOM_KILLS,
    /** The sum over its processes, for a run with no memory cgroup. */
    RESIDENT,
    // keeper.pl takes these three at the end, with or without a cgroup.
    ELAPSED,
    /** Of the processes that were waited for. */
    REAPED_CPU,
    /** The most that any one process held. */
    MOST_RESIDENT;

    /**
     * Where a counter is read.
     *
     * @param key the first word of its line; empty for a file that holds one number
     * @param scale what turns it into the counter's unit
     */
    public record Source(Counter counter, Path file, String key, int scale) {}

    /** Its name in the journal. */
    public String label() {
        return name().replace("_", "").toLowerCase(Locale.ROOT);
    }

    /** Those that are among a journal entry's values. */
    public static Map<Counter, Long> among(Map<String, String> values) {
        Map<Counter, Long> counters = new EnumMap<>(Counter.class);
        for (Counter counter : values()) {
            String value = values.get(counter.label());
            if (value != null && value.matches("\\d{1,18}")) {
                counters.put(counter, Long.parseLong(value));
            }
        }
        return counters;
    }
}
