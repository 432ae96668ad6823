package io.tarn.job.jobs;

import com.google.protobuf.util.Durations;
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
import io.tarn.kit.store.Database;
import io.tarn.scheduler.model.Account;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.QueuePolicy;
import io.tarn.scheduler.model.TaskArray;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.model.Wait;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;

/** Asks the scheduler about a job that nobody has submitted. */
@Singleton
final class FindRoom {
    private final Database database;
    private final KnownPools pools;
    private final PoolWriters writers;

    FindRoom(Database database, KnownPools pools, PoolWriters writers) {
        this.database = database;
        this.pools = pools;
        this.writers = writers;
    }

    Uni<Room> find(Call call, FindRoomRequest request) {
        SubmitJobRequest job = asSubmitted(request);
        Demand demand = JobRequests.demand(job, call.caller().isPlatformAdmin());
        Account account = new Account(job.getQueue(), call.caller().name().toLowerCase(Locale.ROOT));
        return pools.idOf(call, request.getProject(), request.getPool())
                .chain(poolId -> database.transact(transaction -> writers.readState(
                        transaction,
                        poolId,
                        state -> Uni.createFrom().item(room(state, job, demand, account, transaction.now())))));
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

    private static Room room(PoolState state, SubmitJobRequest asked, Demand demand, Account account, Instant now) {
        Decision<SubmitJobRequest> admitted = state.rules().admit(asked, demand);
        SubmitJobRequest job =
                admitted instanceof Decision.Accepted<SubmitJobRequest> accepted ? accepted.plan() : asked;
        Duration timeLimit =
                job.hasTimeLimit() ? Duration.ofMillis(Durations.toMillis(job.getTimeLimit())) : Ticket.NO_TIME_LIMIT;
        Ticket ticket = new Ticket("", state.lastSequence + 1, 0, account, demand, timeLimit, TaskArray.NONE, 0);
        Optional<Wait> wait = overLimit(admitted)
                .or(() -> state.admission()
                        .check(account.queue(), demand)
                        .map(never -> new Wait(Job.WaitCause.NEVER_FITS, never.getMessage())))
                .or(() -> state.scheduler.obstacle(ticket, now));
        Room.Builder room =
                Room.newBuilder().setFits(wait.isEmpty()).addAllNodeGroups(state.scheduler.survey(ticket, now));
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
