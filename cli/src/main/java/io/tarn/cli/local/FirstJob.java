package io.tarn.cli.local;

import static io.tarn.cli.local.PoolPlan.POOL;
import static io.tarn.cli.local.PoolPlan.PROJECT;

import io.tarn.api.v1.CancelJobRequest;
import io.tarn.api.v1.GetJobRequest;
import io.tarn.api.v1.GetNodeRequest;
import io.tarn.api.v1.GetPoolRequest;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobResources;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.JobType;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeServiceGrpc;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.cli.Failure;
import io.tarn.cli.Shell;
import io.tarn.cli.api.Api;
import io.tarn.cli.api.Refusals;
import io.tarn.cli.jobs.JobFollower;
import io.tarn.cli.jobs.JobName;
import io.tarn.cli.jobs.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** The job with which {@code up} proves the whole path, on this machine's node. It never waits behind users' jobs. */
record FirstJob(Api api, Shell shell, Startup startup) {
    private static final Duration FOR_ROOM = Duration.ofSeconds(5);
    private static final Set<Job.WaitCause> FULL =
            Set.of(Job.WaitCause.CPU, Job.WaitCause.MEMORY, Job.WaitCause.EXCLUSIVE);
    private static final Set<Node.State> COMING_UP = Set.of(Node.State.CREATING, Node.State.ABNORMAL);

    void runOn(Machine machine) throws InterruptedException {
        startup.within(
                Startup.FOR_A_STEP, () -> !COMING_UP.contains(node(machine).getState()));
        Node node = node(machine);
        if (COMING_UP.contains(node.getState())) {
            throw new Failure("Node %s is %s, so no job can run. %s"
                    .formatted(node.getName(), node.getState(), node.getComment())
                    .strip());
        }
        if (node.getState() != Node.State.AVAILABLE) {
            shell.tell("No first job was run, as node %s is %s.".formatted(node.getName(), node.getState()));
            return;
        }
        String id = submit(node);
        startup.within(Startup.FOR_A_STEP, () -> Outcome.isFinal(job(id)) || isCrowdedOut(job(id)));
        // The room may be held by runs that ended while Tarn was down, and are about to be reported.
        if (!startup.within(FOR_ROOM, () -> !isCrowdedOut(job(id)))) {
            cancel(id);
            shell.tell("No first job was run, as other jobs fill this machine.");
            return;
        }
        if (!startup.within(Startup.FOR_A_STEP, () -> Outcome.isFinal(job(id)))) {
            Job stuck = job(id);
            cancel(id);
            throw new Failure("The first job, %s, stayed %s. %s"
                    .formatted(id, stuck.getState(), stuck.getWaitReason())
                    .strip());
        }
        shell.print("Job " + id + " ran in pool " + POOL + ":");
        Job job = new JobFollower(api, shell, new JobName(PROJECT, POOL, id), 0).follow(job(id));
        if (job.getState() != Job.State.SUCCEEDED) {
            throw new Failure(Outcome.explanation(job).orElse("The first job exited with " + job.getExitCode() + "."));
        }
    }

    private String submit(Node node) throws InterruptedException {
        Pool pool = api.read(
                PoolServiceGrpc.getGetPoolMethod(),
                GetPoolRequest.newBuilder().setProject(PROJECT).setPool(POOL).build());
        SubmitJobRequest request = SubmitJobRequest.newBuilder()
                .setProject(PROJECT)
                .setPool(POOL)
                .setName("hello")
                .setType(pool.getJobTypesList().stream().findFirst().orElse(JobType.JOB_TYPE_UNSPECIFIED))
                .addAllCommand(List.of("sh", "-c", "echo \"Hello from $(uname -n)\""))
                .setResources(JobResources.newBuilder().setCpu("100m").setMemory("64Mi"))
                .addAskedNodes(node.getName())
                .build();
        String key = Api.newKey();
        return startup.patiently(
                        () -> api.change(JobServiceGrpc.getSubmitJobMethod(), request, key), Reason.UNKNOWN_NODE)
                .getId();
    }

    private static boolean isCrowdedOut(Job job) {
        return job.getState() == Job.State.QUEUED && FULL.contains(job.getWaitCause());
    }

    private Node node(Machine machine) {
        return api.read(
                NodeServiceGrpc.getGetNodeMethod(),
                GetNodeRequest.newBuilder()
                        .setProject(PROJECT)
                        .setPool(POOL)
                        .setNode(machine.getName())
                        .build());
    }

    private Job job(String id) {
        return api.read(
                JobServiceGrpc.getGetJobMethod(),
                GetJobRequest.newBuilder()
                        .setProject(PROJECT)
                        .setPool(POOL)
                        .setJob(id)
                        .build());
    }

    private void cancel(String id) {
        CancelJobRequest request = CancelJobRequest.newBuilder()
                .setProject(PROJECT)
                .setPool(POOL)
                .setJob(id)
                .build();
        Refusals.unless(Reason.JOB_FINISHED, () -> api.change(JobServiceGrpc.getCancelJobMethod(), request));
    }
}
