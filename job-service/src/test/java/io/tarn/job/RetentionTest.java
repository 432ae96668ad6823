package io.tarn.job;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobArray;
import io.tarn.api.v1.JobDependency;
import io.tarn.api.v1.ReadJobLogRequest;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.events.v1.LogWritten;
import io.tarn.events.v1.RunEnded;
import io.tarn.kit.api.Trace;
import io.tarn.kit.events.Event;
import io.tarn.kit.store.Chores;
import io.tarn.kit.store.Database;
import io.tarn.kit.testing.RealServers;
import io.tarn.kit.testing.TestClock;
import jakarta.inject.Inject;
import java.net.URL;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(RealServers.class)
class RetentionTest {
    @TestHTTPResource
    URL url;

    @Inject
    Database database;

    @Inject
    Chores chores;

    @Inject
    TestClock clock;

    private FakePool pool;

    @BeforeEach
    void makeAPool() {
        pool = new FakePool(url);
    }

    @Test
    void whatWasStoredBeforeThereWasARetentionIsKeptForAllOfItFromThen() {
        AtomicInteger batches = new AtomicInteger();
        chores.prune("nothing", Duration.ofDays(90), clock.instant(), (transaction, before) -> {
            batches.incrementAndGet();
            return Uni.createFrom().item(false);
        });

        pruneAfterDays(89);
        assertThat(batches).hasValue(0);
        pruneAfterDays(91);
        assertThat(batches).hasPositiveValue();
    }

    @Test
    void aLogGoesAfterNinetyDaysAndSaysSoAndItsJobAfterAYear() {
        Job ended = logging(pool.submit("1"));
        Job running = logging(pool.submit("1"));
        Job neverRun = pool.cancel(pool.submit("1"));
        succeed(ended, 0);
        execute(
                "insert into log_chunk (job_id, run, start, data) select $1, 1, generate_series(5, 2500), 'x'",
                ended.getId());

        pruneAfterDays(89);
        assertThat(log(ended)).hasSize(2501);

        pruneAfterDays(91);
        assertThat(count("log_chunk where job_id = $1", ended.getId())).isZero();
        assertThat(reasonOf(() -> log(ended))).isEqualTo(Reason.LOG_EXPIRED);
        assertThat(log(neverRun)).isEmpty();

        pruneAfterDays(364);
        assertThat(pool.get(ended).getCommandList()).containsExactly("true");

        pruneAfterDays(366);
        assertThat(reasonOf(() -> pool.get(ended))).isEqualTo(Reason.NOT_FOUND);
        assertThat(count("job_request where job_id = $1", ended.getId())).isZero();
        assertThat(count("aged_submission where pool_id = $1", pool.id)).isZero();
        assertThat(listed()).containsExactly(running.getId());
        assertThat(log(running)).isEqualTo("hello");
    }

    @Test
    void aLogThatIsDueIsRefusedBeforeItIsDeleted() {
        Job job = logging(pool.submit("1"));
        succeed(job, 91);

        assertThatThrownBy(() -> log(job)).hasMessageContaining("has expired. Logs are kept for 90 days");
    }

    @Test
    void anArrayGoesWholeByItsLastTasksEnd() {
        Job array = pool.submit(array("0-1"));
        succeed(FakePool.task(array, 0), 400);
        pruneAfterDays(0);
        assertThat(listed()).hasSize(2);

        succeed(FakePool.task(array, 1), 100);
        pruneAfterDays(0);
        assertThat(pool.get(array).getState()).isEqualTo(Job.State.SUCCEEDED);
        assertThat(listed()).hasSize(2);

        pruneAfterDays(266);
        assertThat(listed()).isEmpty();
        assertThat(count("job_request where job_id = $1", array.getId())).isZero();
    }

    @Test
    void whatAWaitingJobNamesStaysUntilItsWaitIsOver() {
        Job single = pool.submit("0.1");
        Job task = FakePool.task(pool.submit(array("7")), 7);
        Job slow = pool.submit("0.1");
        SubmitJobRequest.Builder request = pool.job();
        List.of(single, task, slow)
                .forEach(job ->
                        request.addDependencies(JobDependency.newBuilder().setJob(job.getId())));
        Job waiting = pool.submit(request);
        succeed(single, 400);
        succeed(task, 400);

        pruneAfterDays(0);
        pool.restart(database);
        succeed(slow, 0);
        pool.await(waiting, Job.State.STARTING);
        assertThat(listed()).hasSize(4);

        pruneAfterDays(0);
        assertThat(listed()).containsExactly(waiting.getId(), slow.getId());
        assertThat(reasonOf(() -> pool.submit(request))).isEqualTo(Reason.UNKNOWN_DEPENDENCY);
    }

    @Test
    void aDeletedJobsSequenceIsNotUsedAgain() {
        pool.cancel(pool.submit(array("1-2500").setHold(true)));
        pool.cancel(pool.submit(pool.job().setHold(true)));
        pruneAfterDays(366);
        assertThat(listed()).isEmpty();

        pool.restart(database);
        assertThat(count(
                        "job where id = $1 and sequence = 2502",
                        pool.submit("1").getId()))
                .isOne();
    }

    @Test
    void keysAndEventIdsGoHoweverManyAreDue() {
        execute("insert into inbox select $1 || generate_series(1, 12000), now()", pool.id);
        execute("insert into idempotency_key (id, create_time) values ($1, now())", pool.id);

        pruneAfterDays(0);
        assertThat(count("idempotency_key where id = $1", pool.id)).isOne();
        pruneAfterDays(13);
        assertThat(count("idempotency_key where id = $1", pool.id)).isZero();
        assertThat(count("inbox where starts_with(id, $1)", pool.id)).isEqualTo(12_000);
        pruneAfterDays(15);
        assertThat(count("inbox where starts_with(id, $1)", pool.id)).isZero();
    }

    /** Then time goes back, as the tokens would have expired. */
    private void pruneAfterDays(int days) {
        clock.skip(Duration.ofDays(days));
        try {
            chores.pruneAll().await().atMost(Duration.ofMinutes(3));
        } finally {
            clock.reset();
        }
    }

    private SubmitJobRequest.Builder array(String indexes) {
        return pool.job()
                .setResources(FakePool.cpus("0.1"))
                .setArray(JobArray.newBuilder().setIndexes(indexes));
    }

    private void succeed(Job job, int daysAgo) {
        pool.probe.tell(Event.of(
                pool.id,
                pool.ended(job, 1, RunEnded.Cause.EXITED).build(),
                Trace.start(),
                clock.instant().minus(Duration.ofDays(daysAgo))));
        pool.await(job, Job.State.SUCCEEDED);
    }

    private Job logging(Job job) {
        pool.probe.tell(
                pool.id,
                LogWritten.newBuilder().setJobId(job.getId()).setRun(1).setData(ByteString.copyFromUtf8("hello")));
        eventually(() -> assertThat(log(job)).isEqualTo("hello"));
        return job;
    }

    private String log(Job job) {
        StringBuilder text = new StringBuilder();
        pool.jobs
                .readJobLog(ReadJobLogRequest.newBuilder()
                        .setProject(pool.project)
                        .setPool("train")
                        .setJob(job.getId())
                        .build())
                .forEachRemaining(piece -> text.append(piece.getData().toStringUtf8()));
        return text.toString();
    }

    private List<String> listed() {
        return pool.list(pool.listing()).stream().map(Job::getId).toList();
    }

    private void execute(String statement, String id) {
        database.transact(transaction -> transaction.execute(statement, id))
                .await()
                .indefinitely();
    }

    private long count(String rows, String id) {
        return (Long) database.transact(transaction -> transaction.select("select count(*) from " + rows, id))
                .await()
                .indefinitely()
                .get(0)[0];
    }
}
