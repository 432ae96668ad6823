package io.tarn.job.jobs;

import io.smallrye.mutiny.Uni;
import io.tarn.kit.store.Transaction;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.hibernate.reactive.mutiny.Mutiny;

/** Reads how far some jobs and arrays have come. */
record Targets(Mutiny.StatelessSession session, String poolId) {
    /** By id, without those that the pool does not have. */
    Uni<Map<String, Progress>> read(Set<String> ids) {
        Map<String, Progress> found = new HashMap<>();
        return JobRow.among(session, poolId, ids)
                .invoke(jobs -> jobs.forEach(job -> found.put(job.id, Progress.of(job.state))))
                .chain(() -> Transaction.each(
                        ids.stream().filter(id -> !found.containsKey(id)).toList(),
                        id -> TaskRows.tally(session, poolId, id).invoke(tally -> {
                            if (tally.counts().getTotal() > 0) {
                                found.put(id, tally.progress());
                            }
                        })))
                .replaceWith(found);
    }
}
