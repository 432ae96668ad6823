package io.tarn.job;

import static io.tarn.kit.testing.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Futures;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobArray;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.kit.store.Database;
import io.tarn.kit.testing.RealServers;
import io.tarn.kit.testing.TestClock;
import jakarta.inject.Inject;
import java.net.URL;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** While the clock stands still, a burst goes on. */
@QuarkusTest
@QuarkusTestResource(RealServers.class)
class BurstTest {
    @TestHTTPResource
    URL url;

    @Inject
    Database database;

    @Inject
    TestClock clock;

    private FakePool pool;
    private List<Job> aside;

    @BeforeEach
    void beginABurst() {
        pool = new FakePool(url);
        clock.stopAt(clock.instant());
        var jobs = JobServiceGrpc.newFutureStub(pool.jobs.getChannel());
        aside = until(
                () -> Futures.getUnchecked(Futures.allAsList(Stream.generate(() -> jobs.submitJob(small().build()))
                                .limit(40)
                                .toList()))
                        .stream()
                        .filter(job -> job.getWaitCause() == Job.WaitCause.BURST)
                        .toList(),
                waiting -> waiting.size() > 2);
    }

    @AfterEach
    void restartTheClock() {
        clock.reset();
    }

    @Test
    void itsJobsStartWhenItEndsUnlessTheyWereHeldOrCancelled() {
        pool.cancel(aside.get(0));
        pool.hold(aside.get(1));
        assertThat(pool.get(aside.get(2)).getWaitCause()).isEqualTo(Job.WaitCause.BURST);

        clock.skip(Duration.ofMillis(201));

        aside.subList(2, aside.size()).forEach(job -> pool.assigned(job, 1));
        assertThat(pool.get(aside.get(0)).getState()).isEqualTo(Job.State.CANCELLED);
        assertThat(pool.get(aside.get(1)).getWaitCause()).isEqualTo(Job.WaitCause.HELD);
    }

    @Test
    void anotherUsersJobStartsAtOnce() {
        assertThat(pool.as("bob", "member").submitJob(small().build()).getState())
                .isEqualTo(Job.State.STARTING);
        assertThat(pool.get(aside.get(0)).getWaitCause()).isEqualTo(Job.WaitCause.BURST);
    }

    @Test
    void anArrayDoesNotPassIt() {
        pool.submit(small().setArray(JobArray.newBuilder().setIndexes("1-2")));
        assertThat(aside).map(job -> pool.get(job).getState()).containsOnly(Job.State.STARTING);
    }

    @Test
    void theRowSaysWhenToLookAgainAndARestartLosesNoJob() {
        List<Object[]> wake = database.transact(
                        transaction -> transaction.select("select wake_time from pool where id = $1", pool.id))
                .await()
                .indefinitely();
        assertThat(wake.get(0)[0]).isNotNull();

        pool.restart(database);

        aside.forEach(job -> pool.assigned(job, 1));
    }

    private SubmitJobRequest.Builder small() {
        return pool.job().setResources(FakePool.cpus("0.001").setMemory("1Mi"));
    }
}
