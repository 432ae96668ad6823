package io.tarn.cli.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.util.Timestamps;
import io.tarn.api.v1.Accelerator;
import io.tarn.api.v1.HoldJobRequest;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobArray;
import io.tarn.api.v1.JobDependency;
import io.tarn.api.v1.JobDependency.After;
import io.tarn.api.v1.JobExplanation;
import io.tarn.api.v1.JobRank;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.ListJobsRequest;
import io.tarn.api.v1.ListJobsResponse;
import io.tarn.api.v1.ReadJobLogRequest;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.cli.CommandTest;
import io.tarn.contracts.Refusal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SchedulingCommandTest extends CommandTest {
    private static final Job QUEUED = Job.newBuilder()
            .setId("waits")
            .setState(Job.State.QUEUED)
            .setQueue("batch")
            .setQueuePosition(2)
            .setWaitCause(Job.WaitCause.ACCELERATORS)
            .setWaitReason("Needs 8 GPUs; the most free on one node is 6.")
            .setEstimatedStartTime(
                    Timestamps.fromMillis(Instant.parse("2026-01-01T13:29:30Z").toEpochMilli()))
            .build();
    private static final Job GANG = Job.newBuilder()
            .setId("gang")
            .setState(Job.State.RUNNING)
            .setNodeCount(2)
            .addAllNodes(List.of("a", "b"))
            .addRanks(rank(0, "a", 3))
            .addRanks(rank(1, "b", 5))
            .build();
    private static final Job ARRAY = Job.newBuilder()
            .setId("many")
            .setState(Job.State.FAILED)
            .setArray(JobArray.newBuilder().setIndexes("10-19").setMaxRunning(2))
            .setTasks(Job.TaskCounts.newBuilder().setTotal(10).setSucceeded(7).setFailed(3))
            .build();
    private static final Map<String, Job> JOBS = Map.of("waits", QUEUED, "gang", GANG, "many", ARRAY);

    @BeforeEach
    void answerAboutJobs() {
        server.answer(JobServiceGrpc.getSubmitJobMethod(), request -> ARRAY);
        server.answer(JobServiceGrpc.getGetJobMethod(), request -> JOBS.get(request.getJob()));
        server.stream(JobServiceGrpc.getReadJobLogMethod(), (request, pieces) -> pieces.onCompleted());
    }

    @Test
    void submitSendsEverySchedulingOption() {
        tarn("job submit --queue batch --node-count 2 --gpus 0.25 --gpu-model a100,h100 --array 0-99%8 --after a,b"
                + " --after-failure c --after-any d --retries 2 --max-requeues 0 --hold -- true");

        SubmitJobRequest.Builder expected = SubmitJobRequest.newBuilder()
                .setProject("default")
                .setPool("local")
                .addCommand("true")
                .setQueue("batch")
                .setNodeCount(2)
                .setArray(JobArray.newBuilder().setIndexes("0-99").setMaxRunning(8))
                .addDependencies(after("a", After.SUCCESS))
                .addDependencies(after("b", After.SUCCESS))
                .addDependencies(after("c", After.FAILURE))
                .addDependencies(after("d", After.ANY))
                .setRetries(2)
                .setMaxRequeues(0)
                .setHold(true);
        expected.getResourcesBuilder().setGpu("0.25").addGpuModels("a100").addGpuModels("h100");
        assertThat(server.requests(SubmitJobRequest.class)).containsExactly(expected.build());
    }

    @Test
    void holdGoesOnPastAJobThatIsNotQueued() {
        server.answer(JobServiceGrpc.getHoldJobMethod(), request -> {
            if (request.getJob().equals("gang")) {
                throw new Refusal(Reason.JOB_NOT_QUEUED, "It is RUNNING.");
            }
            return QUEUED;
        });
        server.answer(JobServiceGrpc.getReleaseJobMethod(), request -> QUEUED);

        Result result = tarn("job hold gang waits");

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err()).isEqualTo("tarn: It is RUNNING. (JOB_NOT_QUEUED)\n");
        assertThat(result.out()).isEqualTo("Job waits is held.\n");
        assertThat(server.requests(HoldJobRequest.class)).hasSize(2);
        assertThat(tarn("job release waits").out()).isEqualTo("Job waits is released.\n");
    }

    @Test
    void explainSaysWhyAndWhen() {
        server.answer(
                JobServiceGrpc.getExplainJobMethod(),
                request -> JobExplanation.newBuilder()
                        .setJob(JOBS.get(request.getJob()))
                        .addJobsAhead("first")
                        .addReservedNodes("a")
                        .addUnmetDependencies(after("data", After.ANY))
                        .addNodeGroups(JobExplanation.NodeGroup.newBuilder()
                                .setDescription("too few free GPUs")
                                .setCount(12)
                                .addAllNodes(List.of("a", "b")))
                        .build());

        assertThat(tarn("job explain waits").out()).isEqualTo("""
                Job:                 waits
                Queue:               batch
                Position:            2
                Cause:               ACCELERATORS
                Waiting:             Needs 8 GPUs; the most free on one node is 6.
                Estimated start:     2026-01-01T13:29:30Z (in 1h30m)
                Waits for:           data (any end)
                Jobs ahead:          first
                Nodes kept for it:   a

                NODES   FOR THIS JOB        NAMES
                12      too few free GPUs   a, b, ...
                """);
        assertThat(tarn("job explain waits -o json").out()).contains("\"jobsAhead\": [\"first\"]");
        assertThat(tarn("job explain gang").out()).isEqualTo("Job gang is not waiting: it is RUNNING on a, b.\n");
    }

    @Test
    void showGivesEstimatesDevicesAndTasks() {
        assertThat(tarn("job get waits").out()).contains("2026-01-01T13:29:30Z (in 1h30m)", "Needs 8 GPUs", "batch");
        assertThat(tarn("job show gang").out()).contains("0: a, device 3: A100 GPU-a", "1: b, device 5: A100 GPU-b");
        assertThat(tarn("job show many").out()).contains("10 tasks: 7 succeeded, 3 failed", "10-19, 2 at a time");
    }

    @Test
    void listAddsColumnsOnlyAtTheEnd() {
        server.answer(
                JobServiceGrpc.getListJobsMethod(),
                request -> ListJobsResponse.newBuilder()
                        .addJobs(request.getQueue().isEmpty() ? GANG : QUEUED)
                        .build());
        String usual = "ID NAME POOL USER STATE POSITION EXIT NODE TIME AGE COMMAND";

        assertThat(rows("job list").get(0)).isEqualTo(usual);
        assertThat(rows("job list --queue batch"))
                .containsExactly(usual + " REASON START", "waits - - - QUEUED 2 - - - - - ACCELERATORS in 1h30m");
        assertThat(rows("job list --wide"))
                .containsExactly(
                        usual + " QUEUE PRIORITY GPUS DEVICES REASON START",
                        "gang - - - RUNNING - - a,b - - - - 0 - 3;5 - -");
    }

    @Test
    void anArraysTasksAreListedInItsOwnPool() {
        server.pools("alpha", "beta");
        server.answer(JobServiceGrpc.getListJobsMethod(), request -> ListJobsResponse.getDefaultInstance());

        tarn("job list --array many");

        assertThat(server.requests(ListJobsRequest.class))
                .extracting(request -> request.getPool() + " " + request.getArray())
                .containsExactly("alpha many");
    }

    @Test
    void anArrayIsAwaitedWholeAndHasNoLogOfItsOwn() {
        for (Result result : List.of(tarn("job wait many"), tarn("job run --array 10-19 -- true"))) {
            assertThat(result.exitCode()).isEqualTo(1);
            assertThat(result.err())
                    .endsWith("Array many ended with 10 tasks: 7 succeeded, 3 failed."
                            + " See 'tarn job list --array many'.\n");
        }
        assertThat(tarn("job logs many").err()).contains("such as many_10.");
        assertThat(server.requests(ReadJobLogRequest.class)).isEmpty();
    }

    @Test
    void logsReadsOneRank() {
        tarn("job logs gang --rank 1");

        assertThat(tarn("job logs gang --rank 2").err()).contains("its last rank is 1");
        assertThat(server.requests(ReadJobLogRequest.class))
                .extracting(ReadJobLogRequest::getRank)
                .containsExactly(1);
    }

    @Test
    void helpShowsAPercentSignAsItIsTyped() {
        Result result = tarn("job submit --help");

        assertThat(result.out()).contains("0-99%8").doesNotContain("%%");
    }

    private List<String> rows(String line) {
        return tarn(line).out().lines().map(row -> row.replaceAll(" +", " ")).toList();
    }

    private static JobDependency after(String job, After after) {
        return JobDependency.newBuilder().setJob(job).setAfter(after).build();
    }

    private static JobRank rank(int rank, String node, int device) {
        return JobRank.newBuilder()
                .setRank(rank)
                .setNode(node)
                .addAccelerators(Accelerator.newBuilder()
                        .setIndex(device)
                        .setModel("A100")
                        .setUuid("GPU-" + node))
                .build();
    }
}
