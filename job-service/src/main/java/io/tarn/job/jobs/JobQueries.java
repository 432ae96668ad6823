package io.tarn.job.jobs;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.ExplainJobRequest;
import io.tarn.api.v1.GetJobRequest;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobExplanation;
import io.tarn.api.v1.ListJobsRequest;
import io.tarn.api.v1.ListJobsResponse;
import io.tarn.kit.access.Caller;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Page;
import io.tarn.kit.pools.KnownPools;
import io.tarn.kit.store.Database;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.hibernate.reactive.mutiny.Mutiny;

@Singleton
final class JobQueries {
    private final Database database;
    private final KnownPools pools;
    private final Standings standings;

    JobQueries(Database database, KnownPools pools, Standings standings) {
        this.database = database;
        this.pools = pools;
        this.standings = standings;
    }

    /** A queued array stands where its first queued task does. */
    Uni<Job> get(Call call, GetJobRequest request) {
        return pools.idOfLatest(call, request.getProject(), request.getPool())
                .chain(poolId -> get(poolId, request.getJob(), call.caller()));
    }

    private Uni<Job> get(String poolId, String id, Caller caller) {
        return find(poolId, id)
                .chain(named -> named.tally()
                        .map(tally -> tally.state() == Job.State.QUEUED
                                ? see(poolId, named.job(), false)
                                        .chain(seen -> describeArray(poolId, named.job(), tally, seen, caller))
                                : Uni.createFrom()
                                        .item(JobMessages.describeArray(named.job(), tally, caller)
                                                .build()))
                        .orElseGet(() -> see(poolId, named.job(), false).map(seen -> describe(seen, caller))));
    }

    /** A queued array is read again if its task has left the queue since the tally. */
    private Uni<Job> describeArray(String poolId, JobRow task, TaskTally tally, Standings.Seen seen, Caller caller) {
        Job.Builder array = JobMessages.describeArray(task, tally, caller);
        if (tally.state() != Job.State.QUEUED) {
            return Uni.createFrom().item(array.build());
        }
        return seen.standing().isPresent()
                ? Uni.createFrom().item(seen.withStanding(array))
                : get(poolId, array.getId(), caller);
    }

    Uni<JobExplanation> explain(Call call, ExplainJobRequest request) {
        return pools.idOf(call, request.getProject(), request.getPool())
                .chain(poolId -> find(poolId, request.getJob())
                        .chain(named -> named.tally()
                                .filter(tally -> tally.firstQueued() == null)
                                .map(tally -> Uni.createFrom()
                                        .item(JobExplanation.newBuilder()
                                                .setJob(JobMessages.describeArray(named.job(), tally, call.caller()))
                                                .build()))
                                .orElseGet(() -> see(poolId, named.job(), true)
                                        .map(seen -> seen.explanation().toBuilder()
                                                .setJob(describe(seen, call.caller()))
                                                .setNoEstimateReason(seen.standing()
                                                        .map(Standing::whyNoEstimate)
                                                        .orElse(""))
                                                .build()))));
    }

    private Uni<Named> find(String poolId, String id) {
        return database.read(session -> Named.find(session, poolId, id));
    }

    private Uni<Standings.Seen> see(String poolId, JobRow job, boolean explain) {
        return standings.of(poolId, List.of(job), explain).map(one -> one.get(0));
    }

    Uni<ListJobsResponse> list(Call call, ListJobsRequest request) {
        return pools.idOf(call, request.getProject(), request.getPool()).chain(poolId -> {
            Page page = Page.of(request.getPageSize(), request.getPageToken(), listing(poolId, request));
            return database.read(session -> rows(session, poolId, request, page, call.caller())
                            .map(rows -> page.slice(rows, job -> job.sequence, JobMessages::bytes))
                            .call(slice -> RequestRow.attach(session, slice.items())))
                    .chain(slice -> describeAll(poolId, slice.items(), request, call.caller())
                            .map(jobs -> ListJobsResponse.newBuilder()
                                    .addAllJobs(jobs)
                                    .setNextPageToken(slice.nextPageToken())
                                    .build()));
        });
    }

    private static Uni<List<JobRow>> rows(
            Mutiny.StatelessSession session, String poolId, ListJobsRequest request, Page page, Caller caller) {
        FoldedRows.Source source = new ListedRows(session, poolId, request, caller);
        long before = page.afterNumber(Long.MAX_VALUE);
        return request.getFoldArrays()
                ? new FoldedRows(session, source).read(before, page.fetchSize())
                : source.read(before, page.fetchSize());
    }

    /** In one turn at the pool's lock. A job that has left the states asked for since its row was read is left out. */
    private Uni<List<Job>> describeAll(String poolId, List<JobRow> rows, ListJobsRequest request, Caller caller) {
        return database.read(session -> Multi.createFrom()
                        .iterable(rows)
                        .onItem()
                        .transformToUniAndConcatenate(row -> request.getFoldArrays() && row.arrayId != null
                                ? Named.find(session, poolId, row.submissionId())
                                : Uni.createFrom().item(new Named(row, Optional.empty())))
                        .collect()
                        .asList())
                .chain(listed -> standings
                        .of(poolId, listed.stream().map(Named::job).toList(), false)
                        .chain(seen -> Multi.createFrom()
                                .range(0, listed.size())
                                .onItem()
                                .transformToUniAndConcatenate(index ->
                                        describeListed(poolId, listed.get(index), seen.get(index), request, caller))
                                .collect()
                                .asList()));
    }

    private Uni<Job> describeListed(
            String poolId, Named named, Standings.Seen seen, ListJobsRequest request, Caller caller) {
        List<Job.State> states = request.getStateList();
        return named.tally()
                .map(tally -> describeArray(poolId, named.job(), tally, seen, caller))
                .orElseGet(() -> states.isEmpty() || states.contains(seen.job().state)
                        ? Uni.createFrom().item(describe(seen, caller))
                        : Uni.createFrom().nullItem());
    }

    /** Names only the filters that are set, beside the two that every token was always sealed with. */
    private static Object[] listing(String poolId, ListJobsRequest request) {
        List<Object> listing = new ArrayList<>(List.of("jobs", poolId, request.getStateList(), request.getMine()));
        if (!request.getQueue().isEmpty() || !request.getArray().isEmpty()) {
            listing.addAll(List.of(request.getQueue(), request.getArray()));
        }
        if (request.getFoldArrays()) {
            listing.add("folded");
        }
        return listing.toArray();
    }

    private static Job describe(Standings.Seen seen, Caller caller) {
        return seen.withStanding(JobMessages.describe(seen.job(), caller));
    }
}
