package io.tarn.job.jobs;

import com.google.common.collect.Lists;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Job;
import io.tarn.kit.store.Transaction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hibernate.reactive.mutiny.Mutiny;

/** Reads how far some jobs and arrays have come. */
record Targets(Mutiny.StatelessSession session, String poolId) {
    private static final int ARRAYS_A_READ = 1_000;

    /** By id, without those that the pool does not have. */
    Uni<Map<String, Progress>> read(Set<String> ids) {
        Map<String, Progress> found = new HashMap<>();
        return JobRow.among(session, poolId, ids)
                .invoke(jobs -> jobs.forEach(job -> found.put(job.id, Progress.of(job.state))))
                .map(jobs -> ids.stream().filter(id -> !found.containsKey(id)).toList())
                .chain(others ->
                        Transaction.each(Lists.partition(others, ARRAYS_A_READ), some -> readArrays(some, found)))
                .replaceWith(found);
    }

    private Uni<?> readArrays(List<String> ids, Map<String, Progress> found) {
        return session.createSelectionQuery(
                        "select distinct arrayId, state, poolId from JobRow where arrayId in :ids", Object[].class)
                .setParameter("ids", ids)
                .getResultList()
                .invoke(rows -> rows.stream()
                        .filter(row -> row[2].equals(poolId))
                        .forEach(row -> found.merge((String) row[0], Progress.of((Job.State) row[1]), Progress::and)));
    }
}
