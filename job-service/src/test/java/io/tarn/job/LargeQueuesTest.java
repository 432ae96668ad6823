package io.tarn.job;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Futures;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.ListJobsResponse;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.kit.store.Database;
import io.tarn.kit.testing.RealServers;
import jakarta.inject.Inject;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** More jobs, or larger ones, than one commit or one reply takes. */
@QuarkusTest
@QuarkusTestResource(RealServers.class)
class LargeQueuesTest {
    @TestHTTPResource
    URL url;

    @Inject
    Database database;

    private FakePool pool;

    @BeforeEach
    void makeAFullPool() {
        pool = new FakePool(url);
        pool.jobs.submitJob(pool.job().setExclusive(true).build());
    }

    @Test
    void newRoomIsFilledUpToEachNodesLimitWithNoFurtherEvent() throws Exception {
        submit(2_100, small());
        pool.node("b", Node.State.AVAILABLE);
        pool.node("c", Node.State.AVAILABLE);

        assertThat(until(this::queued, jobs -> jobs.size() == 100))
                .map(Job::getWaitCause)
                .containsOnly(Job.WaitCause.JOB_COUNT);
    }

    @Test
    void deletingThePoolCancelsAllOfALongQueue() throws Exception {
        submit(2_100, small());
        pool.describe(Pool.State.DELETED, 2);
        eventually(() -> assertThat(queued()).isEmpty());
    }

    @Test
    void aPoolThatACrashLeftBehindIsTakenUpAgain() throws Exception {
        submit(1, small());
        database.transact(transaction -> transaction
                        .execute(
                                "update job set state = 'SUCCEEDED', end_time = now() where pool_id = $1 and exclusive",
                                pool.id)
                        .chain(() -> transaction.execute(
                                "update pool set writer = 'dead', behind = true where id = $1", pool.id)))
                .await()
                .indefinitely();
        eventually(() -> assertThat(queued()).isEmpty());
    }

    @Test
    void largeJobsComeInPagesThatAClientTakesAndAllStart() throws Exception {
        submit(20, small().addAllCommand(Collections.nCopies(7, "x".repeat(128_000))));
        List<Integer> sizes = new ArrayList<>();
        String token = "";
        do {
            ListJobsResponse page = pool.jobs.listJobs(pool.listing()
                    .addState(Job.State.QUEUED)
                    .setPageToken(token)
                    .build());
            sizes.add(page.getJobsCount());
            token = page.getNextPageToken();
        } while (!token.isEmpty());
        assertThat(sizes).containsExactly(3, 3, 3, 3, 3, 3, 2);

        pool.node("b", Node.State.AVAILABLE);
        eventually(() -> assertThat(queued()).isEmpty());
    }

    @Test
    void aListingOfSeveralStatesComesNewestFirstAcrossPages() {
        List<Job> waiting = Stream.generate(() -> pool.jobs.submitJob(small().build()))
                .limit(7)
                .toList();
        Stream.of(1, 4, 5).forEach(place -> pool.cancel(waiting.get(place)));

        List<String> listed = new ArrayList<>();
        var listing = pool.listing()
                .addState(Job.State.CANCELLED)
                .addState(Job.State.QUEUED)
                .setPageSize(2);
        do {
            ListJobsResponse page = pool.jobs.listJobs(listing.build());
            page.getJobsList().forEach(job -> listed.add(job.getId()));
            listing.setPageToken(page.getNextPageToken());
        } while (!listing.getPageToken().isEmpty());

        assertThat(listed).isEqualTo(Lists.transform(Lists.reverse(waiting), Job::getId));
    }

    private SubmitJobRequest.Builder small() {
        return pool.job().setResources(FakePool.cpus("1m").setMemory("1Mi"));
    }

    private void submit(int count, SubmitJobRequest.Builder job) throws Exception {
        var jobs = JobServiceGrpc.newFutureStub(pool.jobs.getChannel());
        Futures.allAsList(Stream.generate(() -> jobs.submitJob(job.build()))
                        .limit(count)
                        .toList())
                .get();
    }

    private List<Job> queued() {
        return pool.jobs
                .listJobs(pool.listing()
                        .addState(Job.State.QUEUED)
                        .setPageSize(1_000)
                        .build())
                .getJobsList();
    }
}
