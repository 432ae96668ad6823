package io.tarn.job;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.agent.v1.RunSpec;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobResources;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.JobType;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.ReadJobLogRequest;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Headers;
import io.tarn.events.v1.JobChanged;
import io.tarn.events.v1.RunAssigned;
import io.tarn.events.v1.RunEnded;
import io.tarn.kit.store.Database;
import io.tarn.kit.testing.RealServers;
import io.tarn.kit.testing.ServiceProbe;
import io.tarn.kit.testing.TestServers;
import jakarta.inject.Inject;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(RealServers.class)
class JobServiceTest {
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
    void aJobIsPlacedAsItIsSubmittedAndEndsWithItsRun() {
        Job job = pool.jobs.submitJob(pool.job()
                .putEnvironment("A", "b")
                .setResources(JobResources.newBuilder().setGpu("2"))
                .build());
        assertThat(job.getState()).isEqualTo(Job.State.STARTING);
        RunSpec spec = until(() -> pool.probe.heard(pool.id, RunAssigned.getDefaultInstance()), runs -> !runs.isEmpty())
                .get(0)
                .getSpec();
        assertThat(spec.getEnvironmentMap()).containsAllEntriesOf(Map.of("A", "b", "TARN_RANK", "0"));
        assertThat(spec.getAcceleratorIndexesList()).containsExactly(0, 1);
        RunAssigned run = pool.assigned(job, 1).get(0);
        assertThat(run.getNode()).isEqualTo(job.getNodes(0));
        assertThat(run.getFlavor()).isEqualTo("small");
        assertThat(run.getCapacity().getAccelerators()).isEqualTo(2);

        pool.probe.tell(pool.id, pool.started(job, 1));
        pool.await(job, Job.State.RUNNING);
        pool.probe.tell(pool.id, pool.ended(job, 1, RunEnded.Cause.EXITED).setExitCode(3));

        assertThat(pool.await(job, Job.State.FAILED).getExitCode()).isEqualTo(3);
        assertThat(reasonOf(() -> pool.jobs.cancelJob(pool.cancellation(job)))).isEqualTo(Reason.JOB_FINISHED);
    }

    @Test
    void queuedJobsHavePositionsAndStartInPriorityOrder() {
        Job running = pool.submit("2");
        Job low = pool.submit("2");
        Job high = pool.jobs.submitJob(
                pool.job().setPriority(5).setResources(FakePool.cpus("2")).build());

        assertThat(List.of(low, high)).map(Job::getQueuePosition).containsExactly(1, 1);
        assertThat(pool.jobs
                        .listJobs(pool.listing().addState(Job.State.QUEUED).build())
                        .getJobsList())
                .map(Job::getId, Job::getQueuePosition, Job::getWaitReason)
                .containsExactly(
                        tuple(high.getId(), 1, "needs 2 CPUs; the most free on one node is 0"),
                        tuple(low.getId(), 2, "needs 2 CPUs; the most free on one node is 0"));

        pool.probe.tell(pool.id, pool.ended(running, 1, RunEnded.Cause.EXITED));
        pool.await(high, Job.State.STARTING);
        assertThat(pool.get(low).getQueuePosition()).isEqualTo(1);
    }

    @Test
    void aStartReportedAfterACancelChangesNothing() {
        Job job = pool.submit("1");
        Job stopping = pool.jobs.cancelJob(pool.cancellation(job));
        pool.probe.tell(pool.id, pool.started(job, 1));
        pool.settle();
        assertThat(pool.get(job)).isEqualTo(stopping);

        pool.probe.tell(pool.id, pool.ended(job, 1, RunEnded.Cause.EXITED));
        Job cancelled = pool.await(job, Job.State.CANCELLED);
        pool.probe.tell(pool.id, pool.started(job, 1));
        pool.settle();
        assertThat(pool.get(job)).isEqualTo(cancelled);
    }

    @Test
    void anInterruptedJobKeepsItsPlaceAndItsOldRunNoLongerCounts() {
        Job job = pool.submit("1.5");
        Job behind = pool.submit("1.5");
        pool.probe.tell(pool.id, pool.ended(job, 1, RunEnded.Cause.INTERRUPTED));
        until(() -> pool.get(job), now -> now.getRuns() == 2);
        pool.probe.tell(pool.id, pool.ended(job, 1, RunEnded.Cause.EXITED));
        pool.settle();

        assertThat(pool.get(job).getState()).isEqualTo(Job.State.STARTING);
        assertThat(pool.get(behind).getState()).isEqualTo(Job.State.QUEUED);
    }

    @Test
    void deletingThePoolCancelsItsQueue() {
        Job running = pool.submit("2");
        Job queued = pool.submit("2");
        pool.describe(Pool.State.DELETING, 2);

        assertThat(pool.await(queued, Job.State.CANCELLED).getMessage()).contains("deleted");
        assertThat(pool.get(running).getState()).isEqualTo(Job.State.STARTING);
        assertThat(reasonOf(() -> pool.submit("1"))).isEqualTo(Reason.POOL_DELETING);
    }

    @Test
    void aWriterWhoseTurnAnotherHasTakenReadsThePoolAgain() {
        Job first = pool.submit("2");
        database.transact(transaction -> transaction
                        .execute("update pool set writer = 'another replica' where id = $1", pool.id)
                        .chain(() -> transaction.execute(
                                "update job set state = 'SUCCEEDED', end_time = now() where id = $1", first.getId())))
                .await()
                .indefinitely();

        assertThat(pool.submit("2").getState()).isEqualTo(Job.State.STARTING);
        assertThat(pool.submit("2").getState()).isEqualTo(Job.State.QUEUED);
    }

    @Test
    void racingRepeatsOfOneKeyMakeOneJob() {
        var keyed = JobServiceGrpc.newFutureStub(
                ServiceProbe.with(pool.jobs.getChannel(), Headers.IDEMPOTENCY_KEY, "once"));
        var racing = IntStream.range(0, 20)
                .mapToObj(i -> keyed.submitJob(pool.job().build()))
                .toList();

        assertThat(racing)
                .allSatisfy(
                        reply -> assertThat(reply.get()).isEqualTo(racing.get(0).get()));
        assertThat(pool.jobs.listJobs(pool.listing().build()).getJobsList()).hasSize(1);
    }

    @Test
    void membersSeeEveryJobButControlOnlyTheirOwn() {
        var author = pool.as("author", "member");
        var other = pool.as("other", "member");
        Job job = author.submitJob(pool.job().putEnvironment("SECRET", "s").build());
        ReadJobLogRequest log = ReadJobLogRequest.newBuilder()
                .setProject(pool.project)
                .setPool("train")
                .setJob(job.getId())
                .build();

        assertThat(author.getJob(pool.named(job)).getEnvironmentMap()).containsKey("SECRET");
        assertThat(other.getJob(pool.named(job)).getEnvironmentMap()).isEmpty();
        assertThat(other.listJobs(pool.listing().build()).getJobs(0).getCommandList())
                .isEmpty();
        assertThat(other.listJobs(pool.listing().setMine(true).build()).getJobsList())
                .isEmpty();
        assertThat(reasonOf(() -> other.readJobLog(log).next())).isEqualTo(Reason.PERMISSION_DENIED);
        assertThat(reasonOf(() -> other.cancelJob(pool.cancellation(job)))).isEqualTo(Reason.PERMISSION_DENIED);
        assertThat(pool.as("operator", "operator")
                        .cancelJob(pool.cancellation(job))
                        .getState())
                .isEqualTo(Job.State.STOPPING);
    }

    @Test
    void aPoolIdFromAnotherProjectOpensNothing() {
        String mine = TestServers.uniqueName("mine");
        var outsider =
                JobServiceGrpc.newBlockingStub(pool.as(TestServers.shared().token(mine + "-owner", mine, "owner")));
        assertThat(reasonOf(
                        () -> outsider.listJobs(pool.listing().setProject(mine).build())))
                .isEqualTo(Reason.NOT_FOUND);
    }

    @Test
    void withoutTheGatewaysHintAPoolIsFoundByName() {
        var direct = JobServiceGrpc.newBlockingStub(
                pool.probe.as(TestServers.shared().platformAdminToken()));
        assertThat(direct.submitJob(pool.job().build()).getNodesList()).containsExactly("a");
        assertThat(reasonOf(() -> direct.submitJob(pool.job().setPool("other").build())))
                .isEqualTo(Reason.NOT_FOUND);
    }

    @Test
    void aJobThatThePoolHasOutgrownSaysSo() {
        pool.submit("2");
        Job queued = pool.submit("2");
        pool.node("a", Node.State.AVAILABLE, 1);
        until(() -> pool.get(queued), job -> job.getWaitCause() == Job.WaitCause.NEVER_FITS);

        pool.node("a", Node.State.AVAILABLE, 4);
        assertThat(pool.await(queued, Job.State.STARTING).hasWaitCause()).isFalse();
    }

    @Test
    void whyAJobCouldNotStartIsToldOnlyToThoseWhoMayReadItsCommand() {
        Job job = pool.submit("1");
        pool.probe.tell(pool.id, pool.ended(job, 1, RunEnded.Cause.START_FAILED).setMessage("No program 'secret'."));

        assertThat(pool.await(job, Job.State.FAILED).getMessage()).isEqualTo("No program 'secret'.");
        assertThat(pool.as("viewer", "viewer").getJob(pool.named(job)).getMessage())
                .isEqualTo("It could not be started.");
        assertThat(until(() -> pool.probe.heard(pool.id, JobChanged.getDefaultInstance()), all -> all.size() == 3))
                .noneMatch(event -> event.getMessage().contains("secret"));
    }

    @Test
    void aJobCanBeReadAfterItsPoolIsGone() {
        var direct = JobServiceGrpc.newBlockingStub(
                pool.probe.as(TestServers.shared().platformAdminToken()));
        pool.submit("2");
        Job queued = pool.submit("2");
        pool.describe(Pool.State.DELETED, 2);
        pool.await(queued, Job.State.CANCELLED);

        assertThat(direct.getJob(pool.named(queued)).getState()).isEqualTo(Job.State.CANCELLED);
        assertThat(reasonOf(() -> direct.submitJob(pool.job().build()))).isEqualTo(Reason.NOT_FOUND);
    }

    @Test
    void aReplacementTakesTheOldNodesPlaceButNotItsName() {
        pool.node("a", Node.State.REPLACING);
        pool.node("b", Node.State.PAUSED);
        Job named = until(
                () -> pool.jobs.submitJob(
                        pool.job().addAskedNodes("a").addAskedNodes("b").build()),
                job -> true);
        pool.jobs.cancelJob(pool.cancellation(named));
        Job forOld = pool.jobs.submitJob(pool.job().addAskedNodes("a").build());
        Job forAny = pool.jobs.submitJob(
                pool.job().setResources(JobResources.newBuilder().setGpu("1")).build());
        assertThat(forAny.getWaitCause()).isEqualTo(Job.WaitCause.NO_NODE);

        pool.probe.tell(
                pool.id,
                pool.nodeEvent("c", Node.State.AVAILABLE, 2)
                        .setReplacedNodeId(pool.id + "a")
                        .addDisabledAccelerators(0));

        assertThat(pool.await(forAny, Job.State.STARTING).getNodesList()).containsExactly("c");
        assertThat(pool.get(forOld).getWaitCause()).isEqualTo(Job.WaitCause.NEVER_FITS);
        assertThat(reasonOf(
                        () -> pool.jobs.submitJob(pool.job().addAskedNodes("a").build())))
                .isEqualTo(Reason.UNKNOWN_NODE);
        assertThat(pool.jobs
                        .submitJob(pool.job()
                                .setResources(JobResources.newBuilder().setGpu("1"))
                                .build())
                        .getWaitReason())
                .endsWith("with 1 GPU out of service");
    }

    @Test
    void aPoolTakesOnlyItsTypesOfJobAndKeepsThoseThatItHas() {
        Job running = pool.submit("2");
        Job queued = pool.submit("2");
        assertThat(queued.getType()).isEqualTo(JobType.TRAINING);

        pool.describe(Pool.State.RUNNING, 2, JobType.NOTEBOOK);
        eventually(() -> assertThat(reasonOf(() -> pool.submit("3"))).isEqualTo(Reason.JOB_TYPE_NOT_ALLOWED));
        Job notebook = pool.jobs.submitJob(pool.job().setType(JobType.NOTEBOOK).build());
        assertThat(pool.get(notebook).getType()).isEqualTo(JobType.NOTEBOOK);

        pool.probe.tell(pool.id, pool.ended(running, 1, RunEnded.Cause.EXITED));
        pool.await(queued, Job.State.STARTING);
    }
}
