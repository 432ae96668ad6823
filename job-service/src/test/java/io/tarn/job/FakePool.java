package io.tarn.job;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Channel;
import io.tarn.api.v1.CancelJobRequest;
import io.tarn.api.v1.CreateQueueRequest;
import io.tarn.api.v1.ExplainJobRequest;
import io.tarn.api.v1.GetJobRequest;
import io.tarn.api.v1.HoldJobRequest;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobExplanation;
import io.tarn.api.v1.JobResources;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.JobType;
import io.tarn.api.v1.ListJobsRequest;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.QueueServiceGrpc;
import io.tarn.api.v1.QueueSettings;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.ReleaseJobRequest;
import io.tarn.api.v1.Size;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.contracts.Headers;
import io.tarn.events.v1.NodeChanged;
import io.tarn.events.v1.PoolChanged;
import io.tarn.events.v1.RunAssigned;
import io.tarn.events.v1.RunEnded;
import io.tarn.events.v1.RunStarted;
import io.tarn.events.v1.StopAsked;
import io.tarn.kit.api.PoolSeen;
import io.tarn.kit.store.Database;
import io.tarn.kit.testing.ServiceProbe;
import io.tarn.kit.testing.TestServers;
import java.net.URL;
import java.util.List;
import java.util.UUID;

/** A pool as pool-service and node-service would tell of it, and the calls that a user makes on it. */
final class FakePool {
    final String id = UUID.randomUUID().toString();
    final String project = TestServers.uniqueName("lab");
    final ServiceProbe probe;
    final JobServiceGrpc.JobServiceBlockingStub jobs;

    FakePool(URL service) {
        probe = ServiceProbe.of(service);
        jobs = JobServiceGrpc.newBlockingStub(as(TestServers.shared().platformAdminToken()));
        describe(Pool.State.RUNNING, 1);
        node("a", Node.State.AVAILABLE);
        // Refused for its size alone once both the pool and its node are known.
        eventually(() -> assertThat(reasonOf(() -> jobs.submitJob(
                        job().addAskedNodes("a").setResources(cpus("3")).build())))
                .isEqualTo(Reason.JOB_NEVER_FITS));
    }

    Channel as(String token) {
        return ServiceProbe.with(probe.as(token), Headers.POOL_SEEN, new PoolSeen(id, 1).header());
    }

    JobServiceGrpc.JobServiceBlockingStub as(String user, String role) {
        return JobServiceGrpc.newBlockingStub(as(TestServers.shared().token(project + "-" + user, project, role)));
    }

    void describe(Pool.State state, long version, JobType... types) {
        probe.tell(
                id,
                PoolChanged.newBuilder()
                        .setPool(Pool.newBuilder()
                                .setId(id)
                                .setProject(project)
                                .setName("train")
                                .setState(state)
                                .addAllJobTypes(List.of(types))
                                .setVersion(version)));
    }

    /** A node with two CPUs. */
    void node(String name, Node.State state) {
        node(name, state, 2);
    }

    void node(String name, Node.State state, int cpus) {
        probe.tell(id, nodeEvent(name, state, cpus));
    }

    NodeChanged.Builder nodeEvent(String name, Node.State state, int cpus) {
        return NodeChanged.newBuilder()
                .setPoolId(id)
                .setNodeId(id + name)
                .setName(name)
                .setFlavor("small")
                .setState(state)
                .setCapacity(Size.newBuilder()
                        .setCpuMillis(cpus * 1000)
                        .setMemoryBytes(8L << 30)
                        .setAccelerators(2));
    }

    static JobResources.Builder cpus(String cpus) {
        return JobResources.newBuilder().setCpu(cpus);
    }

    SubmitJobRequest.Builder job() {
        return SubmitJobRequest.newBuilder()
                .setProject(project)
                .setPool("train")
                .addCommand("true");
    }

    Job submit(String cpus) {
        return jobs.submitJob(job().setResources(cpus(cpus)).build());
    }

    GetJobRequest named(Job job) {
        return GetJobRequest.newBuilder()
                .setProject(project)
                .setPool("train")
                .setJob(job.getId())
                .build();
    }

    Job get(Job job) {
        return jobs.getJob(named(job));
    }

    Job await(Job job, Job.State state) {
        return until(() -> get(job), now -> now.getState() == state);
    }

    CancelJobRequest cancellation(Job job) {
        return CancelJobRequest.newBuilder()
                .setProject(project)
                .setPool("train")
                .setJob(job.getId())
                .build();
    }

    ListJobsRequest.Builder listing() {
        return ListJobsRequest.newBuilder().setProject(project).setPool("train");
    }

    RunStarted.Builder started(Job job, int run) {
        return RunStarted.newBuilder().setPoolId(id).setJobId(job.getId()).setRunId(job.getId() + "-" + run);
    }

    RunEnded.Builder ended(Job job, int run, RunEnded.Cause cause) {
        return RunEnded.newBuilder()
                .setPoolId(id)
                .setJobId(job.getId())
                .setRunId(job.getId() + "-" + run)
                .setCause(cause)
                .setExitCode(0);
    }

    Job submit(SubmitJobRequest.Builder job) {
        return jobs.submitJob(job.build());
    }

    /** Returns once the pool has a node of two CPUs with this name. */
    void addNode(String name) {
        addNode(nodeEvent(name, Node.State.AVAILABLE, 2));
    }

    void addNode(NodeChanged.Builder node) {
        probe.tell(id, node);
        eventually(() -> assertThat(reasonOf(
                        () -> submit(job().addAskedNodes(node.getName()).setResources(cpus("9999")))))
                .isEqualTo(Reason.JOB_NEVER_FITS));
    }

    /** A job that takes all of a node's two CPUs. */
    SubmitJobRequest.Builder large() {
        return job().setResources(cpus("2"));
    }

    static Job task(Job array, int index) {
        return Job.newBuilder().setId(array.getId() + "_" + index).build();
    }

    Job cancel(Job job) {
        return jobs.cancelJob(cancellation(job));
    }

    Job hold(Job job) {
        return jobs.holdJob(HoldJobRequest.newBuilder()
                .setProject(project)
                .setPool("train")
                .setJob(job.getId())
                .build());
    }

    Job release(Job job) {
        return jobs.releaseJob(ReleaseJobRequest.newBuilder()
                .setProject(project)
                .setPool("train")
                .setJob(job.getId())
                .build());
    }

    JobExplanation explain(Job job) {
        return jobs.explainJob(ExplainJobRequest.newBuilder()
                .setProject(project)
                .setPool("train")
                .setJob(job.getId())
                .build());
    }

    List<Job> list(ListJobsRequest.Builder listing) {
        return jobs.listJobs(listing.build()).getJobsList();
    }

    void createQueue(String name, QueueSettings.Builder settings) {
        QueueServiceGrpc.newBlockingStub(jobs.getChannel())
                .createQueue(CreateQueueRequest.newBuilder()
                        .setProject(project)
                        .setPool("train")
                        .setName(name)
                        .setSettings(settings)
                        .build());
    }

    /** Tells that rank 0 of a run has exited. */
    void exit(Job job, int run, int code) {
        probe.tell(id, ended(job, run, RunEnded.Cause.EXITED).setExitCode(code));
    }

    void endRank(Job job, int run, int rank, RunEnded.Cause cause, int code) {
        probe.tell(
                id,
                ended(job, run, cause)
                        .setRunId(job.getId() + "-" + run + (rank == 0 ? "" : "-" + rank))
                        .setExitCode(code));
    }

    /** Waits until the job has had so many runs assigned, its ranks counted one by one. */
    List<RunAssigned> assigned(Job job, int count) {
        return until(
                () -> probe.heard(id, RunAssigned.getDefaultInstance()).stream()
                        .filter(run -> run.getSpec().getJobId().equals(job.getId()))
                        .toList(),
                runs -> runs.size() == count);
    }

    /** The ids of the runs that have been told to stop. */
    List<String> stopped() {
        return probe.heard(id, StopAsked.getDefaultInstance()).stream()
                .map(StopAsked::getRunId)
                .toList();
    }

    /** Makes the writer forget the pool, as a restart does. */
    void restart(Database database) {
        database.transact(transaction -> transaction.execute("update pool set writer = 'gone' where id = $1", id))
                .await()
                .indefinitely();
    }

    /** Returns once every earlier event about the pool's runs has been applied. Needs a CPU free. */
    void settle() {
        Job marker = submit("0.001");
        probe.tell(id, ended(marker, 1, RunEnded.Cause.EXITED));
        await(marker, Job.State.SUCCEEDED);
    }
}
