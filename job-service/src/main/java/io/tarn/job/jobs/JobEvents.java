package io.tarn.job.jobs;

import static java.util.Objects.requireNonNullElse;

import io.tarn.agent.v1.RunSpec;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.events.v1.JobChanged;
import io.tarn.events.v1.RunAssigned;
import io.tarn.events.v1.StopAsked;
import io.tarn.job.runs.JobRun;
import io.tarn.job.runs.RunSpecs;
import io.tarn.scheduler.model.Amounts;
import io.tarn.scheduler.model.Demand;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What other services are told of a job. */
final class JobEvents {
    private JobEvents() {}

    static JobChanged changed(JobRow row, Job.State before) {
        JobChanged.Builder event = JobChanged.newBuilder()
                .setPoolId(row.poolId)
                .setJobId(row.id)
                .setState(row.state)
                .setOldState(before)
                .addAllNodes(List.of(row.ranks.nodeNames))
                .setMessage(row.message);
        row.finalExitCode().ifPresent(event::setExitCode);
        return event.build();
    }

    static JobChanged arrayQueued(JobRow task) {
        return ofArray(task).setState(Job.State.QUEUED).build();
    }

    static JobChanged arrayEnded(JobRow task, TaskTally tally) {
        Job.TaskCounts counts = tally.counts();
        return ofArray(task)
                .setState(tally.state())
                .setOldState(tally.firstStart() == null ? Job.State.QUEUED : Job.State.RUNNING)
                .setMessage("Of its %s, %s succeeded, %s failed, %s timed out and %s were cancelled."
                        .formatted(
                                Amounts.count(counts.getTotal(), "task"),
                                counts.getSucceeded(),
                                counts.getFailed(),
                                counts.getTimedOut(),
                                counts.getCancelled()))
                .build();
    }

    private static JobChanged.Builder ofArray(JobRow task) {
        return JobChanged.newBuilder().setPoolId(task.poolId).setJobId(task.submissionId());
    }

    /** By rank, as are the nodes' addresses. */
    static List<RunAssigned> assigned(JobRow row, List<String> addresses) {
        SubmitJobRequest request = row.request();
        Demand demand = row.needs.demand();
        RunSpec.Builder base = RunSpec.newBuilder()
                .setNumber(row.runs)
                .setJobId(row.id)
                .setProject(request.getProject())
                .setPool(request.getPool())
                .setUserId(row.userId)
                .setUser(row.userName)
                .setCpuMillis(demand.cpuMillis())
                .setMemoryBytes(demand.memoryBytes())
                .setAcceleratorShare(demand.acceleratorShare())
                .setUploadKey(requireNonNullElse(row.uploadKey, ""))
                .setImage(request.getImage())
                .setWorkdir(demand.workdir());
        if (request.hasTimeLimit()) {
            base.setTimeLimit(request.getTimeLimit());
        }
        JobRun run = new JobRun(
                request,
                requireNonNullElse(row.arrayId, ""),
                row.arrayIndex,
                row.ranks.slots(),
                addresses,
                row.ranks.port);
        return IntStream.range(0, demand.nodeCount())
                .mapToObj(rank -> RunAssigned.newBuilder()
                        .setPoolId(row.poolId)
                        .setNodeId(row.ranks.nodeIds[rank])
                        .setSpec(RunSpecs.forRank(base.setRunId(row.runId(rank)).build(), run, rank))
                        .setExclusive(demand.exclusive())
                        .setTrusted(demand.trusted())
                        .setJobName(request.getName())
                        .setArrayId(run.arrayId())
                        .build())
                .toList();
    }

    /** For each rank that has not ended. */
    static List<StopAsked> stops(JobRow row) {
        return Stream.of(row.ranks.liveRanks)
                .map(rank -> StopAsked.newBuilder()
                        .setPoolId(row.poolId)
                        .setRunId(row.runId(rank))
                        .build())
                .toList();
    }
}
