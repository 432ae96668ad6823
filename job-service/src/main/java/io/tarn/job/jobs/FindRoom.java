package io.tarn.job.jobs;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.FindRoomRequest;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobResources;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.Room;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Call;
import io.tarn.kit.pools.KnownPools;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.rules.Limits;
import io.tarn.kit.store.Database;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.QueuePolicy;
import io.tarn.scheduler.model.Wait;
import io.tarn.scheduler.reasons.Prospect;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Optional;

/** Asks the scheduler about a job that nobody has submitted. */
@Singleton
final class FindRoom {
    private final Database database;
    private final KnownPools pools;
    private final PoolWriters writers;
    private final Limits limits;

    FindRoom(Database database, KnownPools pools, PoolWriters writers, Limits limits) {
        this.database = database;
        this.pools = pools;
        this.writers = writers;
        this.limits = limits;
    }

    Uni<Room> find(Call call, FindRoomRequest request) {
        SubmitJobRequest job = asSubmitted(request);
        Demand demand = JobRequests.demand(job, call.caller().isPlatformAdmin(), limits);
        return pools.idOf(call, request.getProject(), request.getPool())
                .chain(poolId -> database.transact(transaction -> writers.readState(
                        transaction,
                        poolId,
                        state -> Uni.createFrom()
                                .item(room(state, job, demand, call.caller().name(), transaction.now())))));
    }

    private static SubmitJobRequest asSubmitted(FindRoomRequest request) {
        SubmitJobRequest.Builder job = SubmitJobRequest.newBuilder()
                .addCommand("true")
                .setResources(JobResources.newBuilder()
                        .setCpu(request.getCpu())
                        .setMemory(request.getMemory())
                        .setGpu(request.getGpu())
                        .addAllGpuModels(request.getGpuModelList()))
                .setNodeCount(request.getNodeCount())
                .setExclusive(request.getExclusive())
                .setQueue(request.getQueue().isEmpty() ? QueuePolicy.DEFAULT : request.getQueue());
        return (request.hasTimeLimit() ? job.setTimeLimit(request.getTimeLimit()) : job).build();
    }

    private static Room room(PoolState state, SubmitJobRequest asked, Demand demand, String user, Instant now) {
        Decision<SubmitJobRequest> admitted = state.rules().admit(asked, demand);
        SubmitJobRequest job =
                admitted instanceof Decision.Accepted<SubmitJobRequest> accepted ? accepted.plan() : asked;
        Prospect prospect =
                state.scheduler.prospect(new Needs(job, demand).ticket("", state.lastSequence + 1, user, null, 0), now);
        Optional<Wait> wait = overLimit(admitted)
                .or(() -> state.admission()
                        .check(job.getQueue(), demand)
                        .map(never -> new Wait(Job.WaitCause.NEVER_FITS, never.getMessage())))
                .or(prospect::obstacle);
        Room.Builder room = Room.newBuilder().setFits(wait.isEmpty()).addAllNodeGroups(prospect.nodeGroups());
        wait.ifPresent(why -> room.setWaitCause(why.cause()).setWaitReason(why.reason()));
        return room.build();
    }

    /** Any other refusal, as of an unknown queue, is the caller's mistake. */
    private static Optional<Wait> overLimit(Decision<SubmitJobRequest> admitted) {
        if (!(admitted instanceof Decision.Refused<SubmitJobRequest> refused)) {
            return Optional.empty();
        }
        Refusal refusal = refused.refusal();
        if (refusal.reason() != Reason.OVER_QUEUE_LIMIT) {
            throw refusal;
        }
        return Optional.of(new Wait(Job.WaitCause.QUEUE_LIMIT, refusal.getMessage()));
    }
}
