package io.tarn.job.jobs;

import static java.util.stream.Collectors.toMap;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.GetJobRequest;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.ListJobsRequest;
import io.tarn.api.v1.ListJobsResponse;
import io.tarn.job.scheduler.Demand;
import io.tarn.job.scheduler.Wait;
import io.tarn.kit.access.Caller;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Page;
import io.tarn.kit.pools.KnownPools;
import io.tarn.kit.store.Database;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hibernate.reactive.mutiny.Mutiny;

@Singleton
final class JobQueries {
    private final Database database;
    private final KnownPools pools;

    JobQueries(Database database, KnownPools pools) {
        this.database = database;
        this.pools = pools;
    }

    Uni<Job> get(Call call, GetJobRequest request) {
        return pools.idOfLatest(call, request.getProject(), request.getPool())
                .chain(poolId -> database.snapshot(session -> JobRow.find(session, poolId, request.getJob())
                        .chain(job -> describe(session, call.caller(), poolId, List.of(job)))))
                .map(one -> one.get(0));
    }

    Uni<ListJobsResponse> list(Call call, ListJobsRequest request) {
        return pools.idOf(call, request.getProject(), request.getPool()).chain(poolId -> {
            Page page = Page.of(
                    request.getPageSize(),
                    request.getPageToken(),
                    "jobs",
                    poolId,
                    request.getStateList(),
                    request.getMine());
            return database.snapshot(session -> select(session, poolId, request, call.caller())
                    .setParameter("before", page.afterNumber(Long.MAX_VALUE))
                    .setMaxResults(page.fetchSize())
                    .getResultList()
                    .map(rows -> page.slice(rows, job -> job.sequence, job -> job.requestBytes))
                    .chain(slice -> describe(session, call.caller(), poolId, slice.items())
                            .map(jobs -> ListJobsResponse.newBuilder()
                                    .addAllJobs(jobs)
                                    .setNextPageToken(slice.nextPageToken())
                                    .build())));
        });
    }

    private static Mutiny.SelectionQuery<JobRow> select(
            Mutiny.StatelessSession session, String poolId, ListJobsRequest request, Caller caller) {
        List<Job.State> states = request.getStateList();
        boolean unfinishedOnly = !states.isEmpty() && states.stream().noneMatch(Lifecycle::isFinal);
        Mutiny.SelectionQuery<JobRow> query = session.createSelectionQuery(
                        "from JobRow where poolId = :pool and sequence < :before"
                                + (states.isEmpty() ? "" : " and state in :states")
                                + (unfinishedOnly ? " and endTime is null" : "")
                                + (request.getMine() ? " and userId = :user" : "")
                                + " order by sequence desc",
                        JobRow.class)
                .setParameter("pool", poolId);
        if (!states.isEmpty()) {
            query.setParameter("states", Set.copyOf(states));
        }
        return request.getMine() ? query.setParameter("user", caller.id()) : query;
    }

    private static Uni<List<Job>> describe(
            Mutiny.StatelessSession session, Caller caller, String poolId, List<JobRow> rows) {
        return RequestRow.attach(session, rows).chain(() -> withPlacesInQueue(session, caller, poolId, rows));
    }

    private static Uni<List<Job>> withPlacesInQueue(
            Mutiny.StatelessSession session, Caller caller, String poolId, List<JobRow> rows) {
        List<String> queued = rows.stream()
                .filter(job -> job.state == Job.State.QUEUED)
                .map(job -> job.id)
                .toList();
        if (queued.isEmpty()) {
            return Uni.createFrom()
                    .item(rows.stream()
                            .map(row -> JobMessages.describe(row, caller).build())
                            .toList());
        }
        return positions(session, poolId, queued)
                .chain(positions -> PoolState.loadWithoutQueue(session, poolId).map(pool -> {
                    Map<Demand, Wait> waits = new HashMap<>();
                    return rows.stream()
                            .map(row -> {
                                Job.Builder job = JobMessages.describe(row, caller);
                                Integer position = positions.get(row.id);
                                return position == null
                                        ? job
                                        : JobMessages.queued(
                                                job, position, waits.computeIfAbsent(row.demand(), pool::explain));
                            })
                            .map(Job.Builder::build)
                            .toList();
                }));
    }

    private static Uni<Map<String, Integer>> positions(
            Mutiny.StatelessSession session, String poolId, List<String> jobIds) {
        return session.createSelectionQuery("""
                        select q.id, q.place from (
                            select j.id as id, row_number() over (order by j.priority desc, j.sequence) as place
                            from JobRow j where j.poolId = :pool and j.state = QUEUED and j.endTime is null) q
                        where q.id in :ids""", Object[].class)
                .setParameter("pool", poolId)
                .setParameter("ids", jobIds)
                .getResultList()
                .map(rows -> rows.stream().collect(toMap(row -> (String) row[0], row -> ((Number) row[1]).intValue())));
    }
}
