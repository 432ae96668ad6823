package io.tarn.job.jobs;

import static java.util.Objects.requireNonNull;

import io.tarn.agent.v1.RunSpec;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobResources;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.contracts.Quantities;
import io.tarn.events.v1.JobChanged;
import io.tarn.events.v1.RunAssigned;
import io.tarn.job.scheduler.Wait;
import io.tarn.kit.access.Access;
import io.tarn.kit.access.Caller;
import io.tarn.kit.rules.JobTypes;
import io.tarn.kit.rules.Times;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A job's row as the contracts spell it. */
final class JobMessages {
    private JobMessages() {}

    /** Leaves out the command, environment, workdir and the agent's words unless the caller may read them. */
    static Job.Builder describe(JobRow row, Caller caller) {
        SubmitJobRequest request = row.request();
        Job.Builder job = Job.newBuilder()
                .setId(row.id)
                .setName(request.getName())
                .setType(JobTypes.orUsual(request.getType()))
                .setState(row.state)
                .addAllNodes(nodes(row))
                .setMessage(row.message)
                .setUser(row.userName)
                .setPool(request.getPool())
                .setRuns(row.runs)
                .setCreateTime(Times.toProto(row.createTime))
                .setResources(JobResources.newBuilder()
                        .setCpu(Quantities.formatMillis(row.cpuMillis))
                        .setMemory(Quantities.formatBytes(row.memoryBytes))
                        .setGpu(Quantities.formatMillis(row.acceleratorMillis)))
                .setNodeCount(1)
                .addAllAskedNodes(List.of(row.askedNodes))
                .setExclusive(row.exclusive)
                .setPriority(row.priority);
        Optional.ofNullable(row.exitCode).ifPresent(job::setExitCode);
        Optional.ofNullable(row.startTime).map(Times::toProto).ifPresent(job::setStartTime);
        Optional.ofNullable(row.endTime).map(Times::toProto).ifPresent(job::setEndTime);
        if (request.hasTimeLimit()) {
            job.setTimeLimit(request.getTimeLimit());
        }
        if (Access.controlsJob(caller, request.getProject(), row.userId)) {
            job.addAllCommand(request.getCommandList())
                    .putAllEnvironment(request.getEnvironmentMap())
                    .setWorkdir(row.workdir)
                    .setMessage(row.privateMessage.isEmpty() ? row.message : row.privateMessage);
        }
        return job;
    }

    static Job.Builder queued(Job.Builder job, int position, Wait wait) {
        return job.setQueuePosition(position).setWaitCause(wait.cause()).setWaitReason(wait.reason());
    }

    static JobChanged changed(JobRow row, Job.State before) {
        JobChanged.Builder event = JobChanged.newBuilder()
                .setPoolId(row.poolId)
                .setJobId(row.id)
                .setState(row.state)
                .setOldState(before)
                .addAllNodes(nodes(row))
                .setMessage(row.message);
        Optional.ofNullable(row.exitCode).ifPresent(event::setExitCode);
        return event.build();
    }

    static RunAssigned assigned(JobRow row) {
        SubmitJobRequest request = row.request();
        RunSpec.Builder spec = RunSpec.newBuilder()
                .setRunId(row.runId())
                .setNumber(row.runs)
                .setJobId(row.id)
                .setProject(request.getProject())
                .setPool(request.getPool())
                .setUserId(row.userId)
                .setUser(row.userName)
                .addAllCommand(request.getCommandList())
                .putAllEnvironment(request.getEnvironmentMap())
                .setCpuMillis(row.cpuMillis)
                .setMemoryBytes(row.memoryBytes)
                .addAllAcceleratorIndexes(List.of(row.acceleratorIndexes))
                .setAcceleratorShare(row.demand().acceleratorShare())
                .setUploadKey(Objects.requireNonNullElse(row.uploadKey, ""))
                .setWorkdir(row.workdir);
        if (request.hasTimeLimit()) {
            spec.setTimeLimit(request.getTimeLimit());
        }
        return RunAssigned.newBuilder()
                .setPoolId(row.poolId)
                .setNodeId(requireNonNull(row.nodeId))
                .setSpec(spec)
                .setExclusive(row.exclusive)
                .setTrusted(row.trusted)
                .build();
    }

    private static List<String> nodes(JobRow row) {
        return Stream.ofNullable(row.nodeName).toList();
    }
}
