package io.tarn.scheduler.model;

import java.util.Set;

/**
 * A queue's settings, as far as they bear on jobs that it has accepted.
 *
 * @param nodes by name; empty for any
 * @param dedicated only queues that name its nodes may use them
 * @param preemptible its jobs may be stopped for a job of a higher priority
 */
public record QueuePolicy(
        String name,
        int weight,
        Set<String> nodes,
        boolean dedicated,
        boolean preemptible,
        Load limit,
        Load userLimit) {
    public static final String DEFAULT = "default";

    /** One that nobody has set anything for. */
    public static QueuePolicy plain(String name) {
        return new QueuePolicy(name, 1, Set.of(), false, false, Load.UNLIMITED, Load.UNLIMITED);
    }
}
