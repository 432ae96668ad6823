package io.tarn.job.jobs;

import static java.util.stream.Collectors.joining;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.ListJobsRequest;
import io.tarn.kit.access.Caller;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hibernate.reactive.mutiny.Mutiny;

/** The rows that pass a listing's filters, newest first. */
final class ListedRows implements FoldedRows.Source {
    private final Mutiny.StatelessSession session;
    private final List<Job.State> states;
    private final StringBuilder filters = new StringBuilder("poolId = :pool and sequence < :before");
    private final Map<String, Object> values = new HashMap<>();

    ListedRows(Mutiny.StatelessSession session, String poolId, ListJobsRequest request, Caller caller) {
        this.session = session;
        this.states = request.getStateList().stream().distinct().toList();
        values.put("pool", poolId);
        if (request.getMine()) {
            filters.append(" and userId = :user");
            values.put("user", caller.id());
        }
        if (!request.getQueue().isEmpty()) {
            filters.append(" and needs.queue = :queue");
            values.put("queue", request.getQueue());
        }
        if (!request.getArray().isEmpty()) {
            filters.append(" and arrayId = :array");
            values.put("array", request.getArray());
        }
    }

    @Override
    public Uni<List<JobRow>> read(long before, int most) {
        Mutiny.SelectionQuery<JobRow> query = session.createSelectionQuery(
                "from JobRow j where " + condition(most) + " order by sequence desc", JobRow.class);
        values.forEach(query::setParameter);
        return query.setParameter("before", before).setMaxResults(most).getResultList();
    }

    /** The index is in order only within one state, so a page of several is chosen from a page of each. */
    private String condition(int most) {
        if (states.size() < 2) {
            return filters
                    + states.stream().map(state -> " and state = " + state).collect(joining());
        }
        return states.stream()
                .map(state -> "(select s.sequence from JobRow s where " + filters + " and state = " + state
                        + " order by s.sequence desc limit " + most + ")")
                .collect(joining(" union all ", "j.poolId = :pool and j.sequence in (", ")"));
    }
}
