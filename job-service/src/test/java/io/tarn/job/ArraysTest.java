package io.tarn.job;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.google.protobuf.util.Durations;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobArray;
import io.tarn.api.v1.JobResources;
import io.tarn.api.v1.ListJobsRequest;
import io.tarn.api.v1.QueueSettings;
import io.tarn.api.v1.ReadJobLogRequest;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.events.v1.JobChanged;
import io.tarn.events.v1.RunEnded;
import io.tarn.kit.store.Database;
import io.tarn.kit.testing.RealServers;
import jakarta.inject.Inject;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(RealServers.class)
class ArraysTest {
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
    void tasksRunAsManyAtOnceAsTheyMayAndTheArrayEndsWithTheLast() {
        Job array = pool.submit(array("2-6:2", 1));
        assertThat(array.getState()).isEqualTo(Job.State.RUNNING);
        assertThat(array.getTasks())
                .isEqualTo(counts(3).setRunning(1).setQueued(2).build());
        assertThat(pool.get(FakePool.task(array, 4)).getWaitCause()).isEqualTo(Job.WaitCause.ARRAY_LIMIT);

        pool.exit(FakePool.task(array, 2), 1, 0);
        assertThat(pool.assigned(FakePool.task(array, 4), 1).get(0).getSpec().getEnvironmentMap())
                .containsAllEntriesOf(Map.of("TARN_ARRAY_ID", array.getId(), "TARN_ARRAY_INDEX", "4"));
        pool.restart(database);
        pool.exit(FakePool.task(array, 4), 1, 1);
        pool.await(FakePool.task(array, 6), Job.State.STARTING);
        pool.exit(FakePool.task(array, 6), 1, 0);

        Job ended = pool.await(array, Job.State.FAILED);
        assertThat(ended.getTasks())
                .isEqualTo(counts(3).setSucceeded(2).setFailed(1).build());
        assertThat(ended.hasEndTime()).isTrue();
        assertThat(reasonOf(() -> pool.cancel(array))).isEqualTo(Reason.JOB_FINISHED);
        eventually(() -> assertThat(pool.probe.heard(pool.id, JobChanged.getDefaultInstance()))
                .filteredOn(event -> event.getJobId().equals(array.getId()))
                .map(JobChanged::getState)
                .containsExactly(Job.State.QUEUED, Job.State.FAILED));
    }

    @Test
    void anArrayIsHeldReleasedAndCancelledAsOne() {
        Job array = pool.submit(array("0-4", 0).setHold(true));
        assertThat(tuple(array.getHeld(), array.getWaitCause())).isEqualTo(tuple(true, Job.WaitCause.HELD));
        assertThat(pool.release(FakePool.task(array, 3)).getState()).isEqualTo(Job.State.STARTING);
        assertThat(pool.release(array).getTasks())
                .isEqualTo(counts(5).setRunning(2).setQueued(3).build());
        assertThat(pool.explain(array).getJob().getArrayIndex()).isEqualTo(1);

        assertThat(pool.hold(array).getHeld()).isTrue();
        pool.exit(FakePool.task(array, 0), 1, 0);
        pool.await(FakePool.task(array, 0), Job.State.SUCCEEDED);
        assertThat(pool.get(array).getTasks().getRunning()).isEqualTo(1);

        assertThat(pool.cancel(array).getTasks())
                .isEqualTo(
                        counts(5).setRunning(1).setSucceeded(1).setCancelled(3).build());
        eventually(() -> assertThat(pool.stopped()).containsExactly(array.getId() + "_3-1"));
        assertThat(reasonOf(() -> pool.hold(array))).isEqualTo(Reason.JOB_NOT_QUEUED);
        pool.probe.tell(pool.id, pool.ended(FakePool.task(array, 3), 1, RunEnded.Cause.CANCELLED));
        pool.await(array, Job.State.CANCELLED);
    }

    @Test
    void aTaskIsItsArraysFirstInAllButItsIndex() {
        pool.createQueue("sweep", QueueSettings.newBuilder());
        Job other = pool.submit("1");
        Job array = pool.submit(array("7,9", 0)
                .setHold(true)
                .setQueue("sweep")
                .setPriority(4)
                .setRetries(2)
                .setMaxRequeues(9)
                .setExclusive(true)
                .addAskedNodes("a")
                .setTimeLimit(Durations.fromHours(1))
                .setResources(
                        JobResources.newBuilder().setCpu("0.5").setMemory("1Gi").setGpu("0.25")));

        List<Job> tasks = pool.list(pool.listing().setArray(array.getId()));
        assertThat(tasks.get(0))
                .isEqualTo(tasks.get(1).toBuilder()
                        .setId(array.getId() + "_9")
                        .setArrayIndex(9)
                        .setQueuePosition(2)
                        .build());
        assertThat(pool.list(pool.listing().setQueue("sweep"))).isEqualTo(tasks);
        assertThat(pool.list(pool.listing().setQueue("default"))).containsExactly(other);
    }

    @Test
    void foldedArraysStandInTheQueueAmongTheOtherJobs() {
        Job first = pool.submit(array("0-2", 0));
        Job between = pool.submit("1");
        Job cancelled = pool.submit(array("0-1", 0));
        Job last = pool.submit(array("0-1", 0));
        pool.jobs.cancelJob(pool.cancellation(cancelled));

        assertThat(pool.list(pool.listing().setFoldArrays(true)))
                .extracting(Job::getId, Job::getState, Job::getQueuePosition)
                .containsExactly(
                        tuple(last.getId(), Job.State.QUEUED, 3),
                        tuple(cancelled.getId(), Job.State.CANCELLED, 0),
                        tuple(between.getId(), Job.State.QUEUED, 2),
                        tuple(first.getId(), Job.State.RUNNING, 0));
    }

    @Test
    void aFoldedListingHasEachArrayOnceOnWhicheverPage() {
        Job oldest = pool.submit("1");
        Job large = pool.submit(array("0-499", 0).setHold(true));
        Job small = pool.submit(array("1,2", 0).setHold(true));
        Job newest = pool.submit("1");
        pool.jobs.cancelJob(pool.cancellation(
                large.toBuilder().setId(large.getId() + "_250").build()));
        ListJobsRequest.Builder folded = pool.listing().setFoldArrays(true);

        assertThat(pool.list(folded))
                .extracting(Job::getId, job -> job.getTasks().getTotal())
                .containsExactly(
                        tuple(newest.getId(), 0),
                        tuple(small.getId(), 2),
                        tuple(large.getId(), 500),
                        tuple(oldest.getId(), 0));
        String token = pool.jobs.listJobs(folded.clone().setPageSize(2).build()).getNextPageToken();
        assertThat(pool.list(folded.clone().setPageToken(token)))
                .extracting(Job::getId)
                .containsExactly(large.getId(), oldest.getId());
        assertThat(reasonOf(() -> pool.list(pool.listing().setPageToken(token))))
                .isEqualTo(Reason.INVALID_PAGE_TOKEN);
        assertThat(pool.list(folded.clone().addState(Job.State.CANCELLED)))
                .extracting(Job::getId, Job::getState, job -> job.getTasks().getCancelled())
                .containsExactly(tuple(large.getId(), Job.State.QUEUED, 1));
    }

    @Test
    void onlyItsSubmitterOrAnOperatorControlsAnArrayAndItsLogsAreItsTasks() {
        Job array = pool.submit(array("5", 0));
        assertThat(reasonOf(() -> pool.as("other", "member").cancelJob(pool.cancellation(array))))
                .isEqualTo(Reason.PERMISSION_DENIED);
        assertThat(reasonOf(() -> new FakePool(url).get(array))).isEqualTo(Reason.NOT_FOUND);
        assertThatThrownBy(() -> pool.jobs
                        .readJobLog(ReadJobLogRequest.newBuilder()
                                .setProject(pool.project)
                                .setPool("train")
                                .setJob(array.getId())
                                .build())
                        .next())
                .hasMessageContaining("such as " + array.getId() + "_5");
    }

    @Test
    void theLargestArrayHasPositionsToItsEndAndEstimatesForItsFront() {
        Job array = pool.submit(array("1-100000", 0).setTimeLimit(Durations.fromHours(1)));
        assertThat(array.getTasks())
                .isEqualTo(counts(100_000).setRunning(2).setQueued(99_998).build());

        assertThat(Stream.of(3, 1_002, 1_003, 54_321, 100_000).map(index -> pool.get(FakePool.task(array, index))))
                .map(Job::getQueuePosition, Job::hasEstimatedStartTime)
                .containsExactly(
                        tuple(1, true),
                        tuple(1_000, true),
                        tuple(1_001, false),
                        tuple(54_319, false),
                        tuple(99_998, false));
        assertThat(pool.explain(FakePool.task(array, 1_003)).getNoEstimateReason())
                .contains("first 1000");

        assertThat(pool.cancel(array).getTasks())
                .isEqualTo(counts(100_000).setRunning(2).setCancelled(99_998).build());
        assertThat(pool.submit("1").getQueuePosition()).isEqualTo(1);
    }

    private SubmitJobRequest.Builder array(String indexes, int maxRunning) {
        return pool.job().setArray(JobArray.newBuilder().setIndexes(indexes).setMaxRunning(maxRunning));
    }

    private static Job.TaskCounts.Builder counts(int total) {
        return Job.TaskCounts.newBuilder().setTotal(total);
    }
}
