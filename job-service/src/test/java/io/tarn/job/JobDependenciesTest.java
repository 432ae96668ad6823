package io.tarn.job;

import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobArray;
import io.tarn.api.v1.JobDependency;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.kit.store.Database;
import io.tarn.kit.testing.RealServers;
import jakarta.inject.Inject;
import java.net.URL;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(RealServers.class)
class JobDependenciesTest {
    @TestHTTPResource
    URL url;

    @Inject
    Database database;

    private FakePool pool;

    @BeforeEach
    void makeAPool() {
        pool = new FakePool(url);
    }

    @Test
    void aFailureStartsThoseThatWaitForItAndEndsTheRestWithAllBehindThem() {
        Job first = pool.submit(small());
        Job onSuccess = pool.submit(after(first, JobDependency.After.AFTER_UNSPECIFIED));
        Job onFailure = pool.submit(after(first, JobDependency.After.FAILURE));
        Job always = pool.submit(after(first, JobDependency.After.ANY));
        Job further = pool.submit(after(onSuccess, JobDependency.After.SUCCESS));
        Job cleanUp = pool.submit(after(further, JobDependency.After.ANY));
        assertThat(tuple(onSuccess.getWaitCause(), onSuccess.getWaitReason()))
                .isEqualTo(tuple(Job.WaitCause.DEPENDENCY, "waits for job " + first.getId() + " to succeed"));

        pool.restart(database);
        pool.exit(first, 1, 1);

        pool.await(cleanUp, Job.State.STARTING);
        assertThat(Stream.of(onSuccess, onFailure, always, further)
                        .map(job -> pool.get(job).getState()))
                .containsExactly(Job.State.CANCELLED, Job.State.STARTING, Job.State.STARTING, Job.State.CANCELLED);
        assertThat(pool.get(further).getMessage())
                .isEqualTo("Its dependency can no longer be met: job " + onSuccess.getId() + " did not succeed.");
    }

    @Test
    void allMustBeMetAndARetryIsNoFailure() {
        Job one = pool.submit(small());
        Job other = pool.submit(small().setRetries(1));
        Job both = pool.submit(after(one, JobDependency.After.SUCCESS)
                .addDependencies(JobDependency.newBuilder().setJob(other.getId())));

        pool.exit(other, 1, 1);
        pool.exit(one, 1, 0);
        pool.await(one, Job.State.SUCCEEDED);
        assertThat(pool.get(both).getWaitReason()).isEqualTo("waits for job " + other.getId() + " to succeed");
        pool.restart(database);
        assertThat(pool.explain(both).getUnmetDependenciesList())
                .map(JobDependency::getJob)
                .containsExactly(other.getId());

        pool.exit(other, 2, 0);
        pool.await(both, Job.State.STARTING);
    }

    @Test
    void aJobThatHasEndedDecidesAtOnceAndAnUnknownOneIsRefused() {
        Job done = pool.submit(small());
        pool.exit(done, 1, 0);
        pool.await(done, Job.State.SUCCEEDED);
        Job elsewhere = new FakePool(url).submit("1");

        assertThat(pool.submit(after(done, JobDependency.After.SUCCESS)).getState())
                .isEqualTo(Job.State.STARTING);
        assertThat(pool.submit(after(done, JobDependency.After.FAILURE)).getState())
                .isEqualTo(Job.State.CANCELLED);
        assertThat(pool.submit(ofTwo(after(done, JobDependency.After.FAILURE))).getMessage())
                .contains("can no longer be met");
        assertThat(reasonOf(() -> pool.submit(after(elsewhere, JobDependency.After.ANY))))
                .isEqualTo(Reason.UNKNOWN_DEPENDENCY);
    }

    @Test
    void arraysWaitAndAreWaitedFor() {
        Job array = pool.submit(ofTwo(small()));
        Job onSuccess = pool.submit(ofTwo(after(array, JobDependency.After.SUCCESS)));
        Job behindThat = pool.submit(after(onSuccess, JobDependency.After.SUCCESS));
        Job onFailure = pool.submit(ofTwo(after(array, JobDependency.After.FAILURE)));
        Job onOneTask = pool.submit(after(FakePool.task(array, 1), JobDependency.After.SUCCESS));
        pool.hold(FakePool.task(onFailure, 1));

        pool.exit(FakePool.task(array, 0), 1, 1);
        pool.await(behindThat, Job.State.CANCELLED);
        assertThat(pool.get(onSuccess).getTasks().getCancelled()).isEqualTo(2);
        assertThat(pool.get(onFailure).getWaitCause()).isEqualTo(Job.WaitCause.DEPENDENCY);

        pool.restart(database);
        pool.exit(FakePool.task(array, 1), 1, 0);
        pool.await(onOneTask, Job.State.STARTING);
        pool.await(FakePool.task(onFailure, 0), Job.State.STARTING);
        assertThat(pool.get(FakePool.task(onFailure, 1)).getWaitCause()).isEqualTo(Job.WaitCause.HELD);
    }

    @Test
    void aChainLongerThanOneCommitTakesIsCancelledToItsEnd() {
        Job first = pool.submit(small().setHold(true));
        Job last = first;
        for (int link = 0; link < 120; link++) {
            last = pool.submit(after(last, JobDependency.After.SUCCESS));
        }
        pool.cancel(first);
        pool.restart(database);

        pool.await(last, Job.State.CANCELLED);
        assertThat(database.transact(transaction ->
                                transaction.select("select id from job_wait where pool_id = $1", pool.id))
                        .await()
                        .indefinitely())
                .isEmpty();
    }

    @Test
    void aJobWhoseWaitEndedJustBeforeACrashStartsOnce() {
        Job first = pool.submit(small());
        // This array takes up all of the first commit after the restart.
        pool.submit(after(first, JobDependency.After.ANY)
                .setHold(true)
                .setArray(JobArray.newBuilder().setIndexes("1-1000")));
        Job waiting = pool.submit(after(first, JobDependency.After.ANY));
        database.transact(transaction -> transaction
                        .execute("update job set state = 'SUCCEEDED', end_time = now() where id = $1", first.getId())
                        .chain(() -> transaction.execute(
                                "update pool set writer = 'dead', behind = true where id = $1", pool.id)))
                .await()
                .indefinitely();

        pool.assigned(waiting, 1);
        pool.settle();
        assertThat(pool.get(waiting).getRuns()).isEqualTo(1);
    }

    @Test
    void deletingThePoolCancelsWhatWaitsOrIsHeld() {
        Job held = pool.submit(ofTwo(small()).setHold(true));
        Job waiting = pool.submit(after(held, JobDependency.After.ANY));
        pool.describe(Pool.State.DELETED, 2);

        assertThat(pool.await(waiting, Job.State.CANCELLED).getMessage()).isEqualTo("Its pool was deleted.");
        pool.await(held, Job.State.CANCELLED);
    }

    private SubmitJobRequest.Builder small() {
        return pool.job().setResources(FakePool.cpus("0.1"));
    }

    private SubmitJobRequest.Builder after(Job job, JobDependency.After after) {
        return small().addDependencies(
                        JobDependency.newBuilder().setJob(job.getId()).setAfter(after));
    }

    private static SubmitJobRequest.Builder ofTwo(SubmitJobRequest.Builder job) {
        return job.setArray(JobArray.newBuilder().setIndexes("0-1"));
    }
}
