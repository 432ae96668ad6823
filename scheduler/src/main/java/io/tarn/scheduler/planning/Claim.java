package io.tarn.scheduler.planning;

import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.nodes.NodeUse;
import java.time.Instant;
import java.util.Map;
import java.util.Set;

/**
 * Nodes that are kept for a blocked job.
 *
 * @param start when they will have room by the time limits, or {@link Ticket#NEVER} if a job with none is in the way
 * @param preempting all that is in its way is stopping
 * @param lentUntil for each node, the time before which it cannot have room for the job anyway
 */
public record Claim(Ticket job, Instant start, boolean preempting, Map<NodeUse, Instant> lentUntil) {
    public Set<NodeUse> nodes() {
        return lentUntil.keySet();
    }
}
