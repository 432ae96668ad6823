package io.tarn.scheduler.model;

import java.time.Instant;
import java.util.Set;

/**
 * An advance reservation: nodes that are set aside for some users, or for maintenance.
 *
 * @param nodes by name
 * @param users none for maintenance
 * @param force at its start, others' jobs on its nodes are requeued
 */
public record Booking(String name, Set<String> nodes, Set<String> users, Instant start, Instant end, boolean force) {
    public boolean isActiveAt(Instant time) {
        return !time.isBefore(start) && time.isBefore(end);
    }

    /** Whether it keeps this user off its nodes for some of that time. */
    public boolean bars(String user, Instant from, Instant until) {
        return !users.contains(user) && from.isBefore(end) && until.isAfter(start);
    }
}
