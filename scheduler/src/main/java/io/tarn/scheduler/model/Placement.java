package io.tarn.scheduler.model;

import java.time.Instant;
import java.util.List;

/**
 * What a job holds, where, and since when.
 *
 * @param slots by rank, each on another node
 */
public record Placement(Ticket job, List<Slot> slots, Instant start) {
    public Instant expectedEnd() {
        return job.endIfStartedAt(start);
    }
}
