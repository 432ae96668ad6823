package io.tarn.scheduler.model;

/** What some jobs hold together, or the most that they may. */
public record Load(long jobs, long cpuMillis, long memoryBytes, long acceleratorMillis) {
    public static final long NO_LIMIT = Long.MAX_VALUE;
    public static final Load NONE = new Load(0, 0, 0, 0);
    public static final Load UNLIMITED = new Load(NO_LIMIT, NO_LIMIT, NO_LIMIT, NO_LIMIT);

    public Load plus(Load other) {
        return new Load(
                jobs + other.jobs,
                cpuMillis + other.cpuMillis,
                memoryBytes + other.memoryBytes,
                acceleratorMillis + other.acceleratorMillis);
    }

    public Load minus(Load other) {
        return new Load(
                jobs - other.jobs,
                cpuMillis - other.cpuMillis,
                memoryBytes - other.memoryBytes,
                acceleratorMillis - other.acceleratorMillis);
    }

    /** Whether this limit leaves room for {@code more} beside what is held. What it takes none of does not count. */
    public boolean admits(Load held, Load more) {
        return held.jobs + more.jobs <= jobs
                && held.cpuMillis + more.cpuMillis <= cpuMillis
                && held.memoryBytes + more.memoryBytes <= memoryBytes
                && (more.acceleratorMillis == 0
                        || held.acceleratorMillis + more.acceleratorMillis <= acceleratorMillis);
    }
}
