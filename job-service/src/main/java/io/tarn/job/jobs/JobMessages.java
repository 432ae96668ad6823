package io.tarn.job.jobs;

import io.tarn.api.v1.Accelerator;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobRank;
import io.tarn.api.v1.JobResources;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.contracts.Quantities;
import io.tarn.kit.access.Access;
import io.tarn.kit.access.Caller;
import io.tarn.kit.rules.JobTypes;
import io.tarn.kit.rules.Times;
import io.tarn.scheduler.model.Slot;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A job's row as the API spells it. The command, script, environment, image, workdir and the agent's words are left out
 * unless the caller may read them.
 */
final class JobMessages {
    /** About, in a reply. */
    private static final int BYTES_A_RANK = 80;

    private JobMessages() {}

    static Job.Builder describe(JobRow row, Caller caller) {
        List<Slot> slots = row.ranks.slots();
        Job.Builder job = asked(row, caller)
                .setId(row.id)
                .setState(row.state)
                .addAllNodes(List.of(row.ranks.nodeNames))
                .setMessage(message(row, caller))
                .setRuns(row.runs)
                .setRequeues(row.requeues)
                .setRetriesUsed(row.retriesUsed)
                .setHeld(row.held);
        IntStream.range(0, slots.size()).forEach(rank -> job.addRanks(describe(rank, slots.get(rank))));
        row.finalExitCode().ifPresent(job::setExitCode);
        Optional.ofNullable(row.startTime).map(Times::toProto).ifPresent(job::setStartTime);
        Optional.ofNullable(row.endTime).map(Times::toProto).ifPresent(job::setEndTime);
        return row.arrayId == null ? job : job.setArrayId(row.arrayId).setArrayIndex(row.arrayIndex);
    }

    /** The whole array of this task. One that was cancelled says why, if this task does. */
    static Job.Builder describeArray(JobRow task, TaskTally tally, Caller caller) {
        Job.Builder array = asked(task, caller)
                .setId(task.submissionId())
                .setState(tally.state())
                .setMessage(
                        tally.state() == Job.State.CANCELLED && task.state == Job.State.CANCELLED ? task.message : "")
                .setHeld(tally.held())
                .setArray(task.request().getArray())
                .setTasks(tally.counts());
        Optional.ofNullable(tally.firstStart()).map(Times::toProto).ifPresent(array::setStartTime);
        Optional.ofNullable(tally.lastEnd())
                .filter(end -> Lifecycle.isFinal(tally.state()))
                .map(Times::toProto)
                .ifPresent(array::setEndTime);
        return array;
    }

    /** About how large its message is. */
    static int bytes(JobRow row) {
        return row.requestBytes + BYTES_A_RANK * (2 * row.ranks.nodeIds.length + row.ranks.acceleratorIndexes.length);
    }

    private static Job.Builder asked(JobRow row, Caller caller) {
        SubmitJobRequest request = row.request();
        Needs needs = row.needs;
        Job.Builder job = Job.newBuilder()
                .setName(request.getName())
                .setType(JobTypes.orUsual(request.getType()))
                .setUser(row.userName)
                .setPool(request.getPool())
                .setQueue(needs.queue)
                .setCreateTime(Times.toProto(row.createTime))
                .setResources(JobResources.newBuilder()
                        .setCpu(Quantities.formatMillis(needs.cpuMillis))
                        .setMemory(Quantities.formatBytes(needs.memoryBytes))
                        .setGpu(Quantities.formatMillis(needs.acceleratorMillis))
                        .addAllGpuModels(List.of(needs.models)))
                .setNodeCount(needs.nodeCount)
                .addAllAskedNodes(List.of(needs.askedNodes))
                .setExclusive(needs.exclusive)
                .setPriority(needs.priority)
                .addAllDependencies(Dependencies.of(request))
                .setRetries(row.retries)
                .setMaxRequeues(row.maxRequeues)
                .setBatchSystem(request.getBatchSystem());
        if (request.hasTimeLimit()) {
            job.setTimeLimit(request.getTimeLimit());
        }
        if (request.hasIdleTimeout()) {
            job.setIdleTimeout(request.getIdleTimeout());
        }
        if (controls(caller, row)) {
            job.addAllCommand(request.getCommandList())
                    .setScript(request.getScript())
                    .putAllEnvironment(request.getEnvironmentMap())
                    .addAllSecrets(request.getSecretsList())
                    .setImage(request.getImage())
                    .setWorkdir(needs.workdir);
        }
        return job;
    }

    private static String message(JobRow row, Caller caller) {
        return row.privateMessage.isEmpty() || !controls(caller, row) ? row.message : row.privateMessage;
    }

    private static boolean controls(Caller caller, JobRow row) {
        return Access.controlsJob(caller, row.request().getProject(), row.userId);
    }

    private static JobRank describe(int rank, Slot slot) {
        JobRank.Builder described = JobRank.newBuilder().setRank(rank).setNode(slot.nodeName());
        slot.devices()
                .forEach(device -> described.addAccelerators(Accelerator.newBuilder()
                        .setIndex(device.index())
                        .setUuid(device.uuid())
                        .setModel(device.model())));
        return described.build();
    }
}
