package io.tarn.job;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.protobuf.util.Durations;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.CreateReservationRequest;
import io.tarn.api.v1.GetQueueRequest;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobArray;
import io.tarn.api.v1.JobExplanation;
import io.tarn.api.v1.JobRank;
import io.tarn.api.v1.JobResources;
import io.tarn.api.v1.Queue;
import io.tarn.api.v1.QueueServiceGrpc;
import io.tarn.api.v1.QueueSettings;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.ReservationServiceGrpc;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.events.v1.RunEnded;
import io.tarn.kit.rules.Times;
import io.tarn.kit.store.Database;
import io.tarn.kit.testing.RealServers;
import io.tarn.kit.testing.TestClock;
import jakarta.inject.Inject;
import java.net.URL;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The scheduler's decisions as the service carries them out, stores them and explains them. */
@QuarkusTest
@QuarkusTestResource(RealServers.class)
class SchedulingTest {
    @TestHTTPResource
    URL url;

    @Inject
    Database database;

    private FakePool pool;

    @Inject
    TestClock clock;

    private Instant start;

    @BeforeEach
    void makeAPoolAndStopTheClock() {
        pool = new FakePool(url);
        start = clock.instant().truncatedTo(ChronoUnit.SECONDS);
        clock.stopAt(start);
    }

    @AfterEach
    void resetTheClock() {
        clock.reset();
    }

    @Test
    void onlyAJobThatCannotDelayTheFirstIsBackfilledAndEachKnowsWhenItStarts() {
        pool.submit(hours(pool.job(), 2));
        Job first = pool.submit(hours(pool.large(), 1));
        Job tooLong = pool.submit(hours(pool.job(), 3));
        Job endless = pool.submit(pool.large());
        Job unknown = pool.submit(pool.large());
        assertThat(tooLong.getWaitCause()).isEqualTo(Job.WaitCause.JOB_AHEAD);
        assertThat(pool.submit(hours(pool.job(), 1)).getState()).isEqualTo(Job.State.STARTING);

        assertThat(Stream.of(first, tooLong, endless)
                        .map(job -> Duration.between(
                                        start, Times.fromProto(pool.get(job).getEstimatedStartTime()))
                                .toHours()))
                .containsExactly(2L, 3L, 6L);
        assertThat(pool.explain(first).getReservedNodesList()).containsExactly("a");
        JobExplanation explained = pool.explain(unknown);
        assertThat(explained.getJob().hasEstimatedStartTime()).isFalse();
        assertThat(explained.getNoEstimateReason()).contains("no time limit");
        assertThat(explained.getJobsAheadList()).containsExactly(first.getId(), tooLong.getId(), endless.getId());
        assertThat(explained.getNodeGroupsList())
                .map(JobExplanation.NodeGroup::getCause)
                .containsExactly(Job.WaitCause.CPU);
    }

    @Test
    void aHeldJobLetsOthersByAndHasKeptItsPlaceWhenItIsReleased() {
        Job running = pool.submit("2");
        Job held = pool.submit("2");
        Job behind = pool.submit("2");
        assertThat(reasonOf(() -> pool.hold(running))).isEqualTo(Reason.JOB_NOT_QUEUED);

        Job reply = pool.hold(held);
        assertThat(tuple(reply.getHeld(), reply.getWaitCause(), reply.getQueuePosition()))
                .isEqualTo(tuple(true, Job.WaitCause.HELD, 2));
        pool.restart(database);
        assertThat(pool.get(held)).isEqualTo(reply);
        assertThat(pool.get(behind).getQueuePosition()).isEqualTo(1);

        assertThat(pool.release(held).getQueuePosition()).isEqualTo(1);
        pool.exit(running, 1, 0);
        pool.await(held, Job.State.STARTING);
        assertThat(pool.release(held).getState()).isEqualTo(Job.State.STARTING);
        assertThat(pool.explain(held))
                .isEqualTo(JobExplanation.newBuilder().setJob(pool.get(held)).build());
    }

    @Test
    void aJobIsRetriedAndRequeuedAsOftenAsItAsks() {
        Job job = pool.submit(pool.job().setRetries(1).setMaxRequeues(1));
        assertThat(pool.submit("1").getMaxRequeues()).isEqualTo(3);

        pool.exit(job, 1, 3);
        assertThat(until(() -> pool.get(job), now -> now.getRuns() == 2).getMessage())
                .isEqualTo("Its last run ended with code 3. This is retry 1 of 1.");
        pool.probe.tell(pool.id, pool.ended(job, 2, RunEnded.Cause.LOST));
        pool.probe.tell(pool.id, pool.ended(job, 3, RunEnded.Cause.LOST));

        Job failed = pool.await(job, Job.State.FAILED);
        assertThat(List.of(failed.getRuns(), failed.getRetriesUsed(), failed.getRequeues()))
                .containsExactly(3, 1, 1);
    }

    @Test
    void anUrgentTwoNodeJobUsesOneFreeNodeAndPreemptsOnOneOther() {
        pool.addNode("b");
        pool.addNode("c");
        pool.createQueue("spot", QueueSettings.newBuilder().setPreemptible(true));
        List<Job> spots = List.of(
                pool.submit(pool.large().setQueue("spot")),
                pool.submit(pool.large().setQueue("spot")));

        Job urgent = pool.submit(pool.large().setNodeCount(2).setPriority(9));
        assertThat(urgent.getWaitCause()).isEqualTo(Job.WaitCause.PREEMPTING);
        pool.restart(database);
        assertThat(pool.get(urgent).getWaitCause()).isEqualTo(Job.WaitCause.PREEMPTING);
        List<Job> stopping = pool.list(pool.listing().addState(Job.State.STOPPING));
        assertThat(stopping)
                .map(Job::getId)
                .hasSize(1)
                .isSubsetOf(spots.stream().map(Job::getId).toList());
        Job victim = stopping.get(0);
        eventually(() -> assertThat(pool.stopped()).containsExactly(victim.getId() + "-1"));

        pool.probe.tell(pool.id, pool.ended(victim, 1, RunEnded.Cause.CANCELLED));
        pool.await(urgent, Job.State.STARTING);
        Job requeued = pool.get(victim);
        assertThat(tuple(requeued.getState(), requeued.getRequeues(), requeued.getMessage()))
                .isEqualTo(
                        tuple(Job.State.QUEUED, 1, "It was preempted by job " + urgent.getId() + ". It was requeued."));
    }

    @Test
    void aForcedReservationTakesItsNodeAndGivesItBackWithNoEventEvenAfterARestart() {
        Job job = pool.submit("2");
        ReservationServiceGrpc.newBlockingStub(pool.jobs.getChannel())
                .createReservation(CreateReservationRequest.newBuilder()
                        .setProject(pool.project)
                        .setPool("train")
                        .setName("repair")
                        .setMaintenance(true)
                        .setForce(true)
                        .addNodes("a")
                        .setStartTime(Times.toProto(start.plusSeconds(60)))
                        .setEndTime(Times.toProto(start.plusSeconds(120)))
                        .build());
        pool.restart(database);
        clock.skip(Duration.ofSeconds(60));
        eventually(() -> assertThat(pool.stopped()).containsExactly(job.getId() + "-1"));

        pool.probe.tell(pool.id, pool.ended(job, 1, RunEnded.Cause.CANCELLED));
        Job queued = pool.await(job, Job.State.QUEUED);
        assertThat(queued.getWaitCause()).isEqualTo(Job.WaitCause.RESERVATION);
        assertThat(Times.fromProto(queued.getEstimatedStartTime())).isEqualTo(start.plusSeconds(120));
        clock.skip(Duration.ofSeconds(60));
        pool.assigned(job, 2);
    }

    @Test
    void aRestartKeepsUsageTurnsPositionsAndPlacements() {
        var ann = pool.as("ann", "member");
        var bob = pool.as("bob", "member");
        var cy = pool.as("cy", "member");
        clock.stopAt(start.minusSeconds(100));
        Job past = ann.submitJob(pool.large().build());
        pool.exit(past, 1, 0);
        pool.await(past, Job.State.SUCCEEDED);
        clock.stopAt(start.plusSeconds(30));
        JobResources.Builder share = JobResources.newBuilder().setGpu("0.6");
        Job running = bob.submitJob(hours(pool.job(), 1).setResources(share).build());
        // Ann has used most, but her first job was blocked first and keeps its turn.
        List<Job> queued = Stream.of(ann, ann, cy)
                .map(user -> user.submitJob(hours(pool.large(), 1).build()))
                .toList();
        assertThat(queued).map(job -> pool.get(job).getQueuePosition()).containsExactly(1, 3, 2);
        List<Job> before = pool.list(pool.listing());
        Queue used = defaultQueue();
        assertThat(used.getUsers(0).getRecentShare()).isPositive();

        pool.restart(database);

        assertThat(pool.list(pool.listing())).isEqualTo(before);
        assertThat(defaultQueue()).isEqualTo(used);
        Job beside = bob.submitJob(hours(pool.job(), 1).setResources(share).build());
        assertThat(beside.getRanks(0).getAcceleratorsList())
                .doesNotContainAnyElementsOf(running.getRanks(0).getAcceleratorsList());
    }

    @Test
    void aRestartRemembersWhatThePackingHadLearnt() {
        assertThat(placementsOfOneHistory(true)).isEqualTo(placementsOfOneHistory(false));
    }

    private List<List<JobRank>> placementsOfOneHistory(boolean restarting) {
        pool = new FakePool(url);
        Stream.of("b", "c", "d").forEach(pool::addNode);
        pool.cancel(pool.submit(
                sharing("0.7").setHold(true).setArray(JobArray.newBuilder().setIndexes("1-64"))));
        return Stream.of("0.2", "0.15", "0.3", "0.25", "0.1", "0.45", "0.2", "0.7")
                .map(share -> {
                    if (restarting) {
                        pool.restart(database);
                    }
                    return pool.submit(sharing(share)).getRanksList();
                })
                .toList();
    }

    private SubmitJobRequest.Builder sharing(String share) {
        return pool.job().setResources(FakePool.cpus("0.1").setGpu(share));
    }

    private Queue defaultQueue() {
        return QueueServiceGrpc.newBlockingStub(pool.jobs.getChannel())
                .getQueue(GetQueueRequest.newBuilder()
                        .setProject(pool.project)
                        .setPool("train")
                        .setQueue("default")
                        .build());
    }

    private static SubmitJobRequest.Builder hours(SubmitJobRequest.Builder job, int hours) {
        return job.setTimeLimit(Durations.fromHours(hours));
    }
}
