package io.tarn.pool.pools;

import com.google.protobuf.Message;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.DeleteNodesRequest;
import io.tarn.api.v1.DeleteNodesResponse;
import io.tarn.api.v1.DeletePoolRequest;
import io.tarn.api.v1.Money;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.ReleaseNodesRequest;
import io.tarn.api.v1.ReleasePoolRequest;
import io.tarn.api.v1.RemovalVerb;
import io.tarn.api.v1.RemovePoolResponse;
import io.tarn.api.v1.UnsubscribeNodesRequest;
import io.tarn.api.v1.UnsubscribePoolRequest;
import io.tarn.internal.v1.DeleteNodesCommand;
import io.tarn.internal.v1.DeletePoolCommand;
import io.tarn.internal.v1.ReleaseNodesCommand;
import io.tarn.internal.v1.ReleasePoolCommand;
import io.tarn.internal.v1.UnsubscribeNodesCommand;
import io.tarn.internal.v1.UnsubscribePoolCommand;
import io.tarn.kit.access.Access;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Requests;
import io.tarn.kit.pools.NodeLag;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.store.Idempotency;
import io.tarn.kit.store.Transaction;
import io.tarn.pool.seats.Removal;
import io.tarn.pool.seats.RunningJobs;
import io.tarn.pool.seats.SeatFacts;
import jakarta.inject.Singleton;
import java.util.function.Consumer;
import java.util.function.Function;

/** Delete, Unsubscribe and Release, of nodes and of pools. */
@Singleton
final class Removals {
    private final Idempotency idempotency;
    private final PoolLocks locks;

    Removals(Idempotency idempotency, PoolLocks locks) {
        this.idempotency = idempotency;
        this.locks = locks;
    }

    Uni<DeleteNodesResponse> deleteNodes(Call call, DeleteNodesCommand command) {
        DeleteNodesRequest request = command.getRequest();
        RunningJobs running = RunningJobs.of(command.getBusy(), request.getDrain(), request.getForce());
        return ofNodes(
                call,
                request,
                request.getValidateOnly(),
                pool -> Removal.ofNodes(pool.facts(), request.getNodesList(), RemovalVerb.DELETE, running));
    }

    Uni<DeleteNodesResponse> unsubscribeNodes(Call call, UnsubscribeNodesCommand command) {
        UnsubscribeNodesRequest request = command.getRequest();
        RunningJobs running = RunningJobs.of(command.getBusy(), request.getDrain(), request.getForce());
        return ofNodes(
                call,
                request,
                request.getValidateOnly(),
                pool -> Removal.ofNodes(pool.facts(), request.getNodesList(), RemovalVerb.UNSUBSCRIBE, running));
    }

    Uni<DeleteNodesResponse> releaseNodes(Call call, ReleaseNodesCommand command) {
        ReleaseNodesRequest request = command.getRequest();
        RunningJobs running = RunningJobs.of(command.getBusy(), request.getDrain(), request.getForce());
        return ofNodes(
                call,
                request,
                request.getValidateOnly(),
                pool -> Removal.ofNodes(pool.facts(), request.getNodesList(), RemovalVerb.RELEASE, running));
    }

    Uni<Pool> deletePool(Call call, DeletePoolCommand command) {
        DeletePoolRequest request = command.getRequest();
        RunningJobs running = RunningJobs.of(command.getBusy(), request.getDrain(), request.getForce());
        return idempotency.once(
                call,
                request,
                Pool.parser(),
                transaction -> lock(transaction, call, request)
                        .chain(pool -> ofPool(call, pool, RemovalVerb.DELETE, running, request.getValidateOnly()))
                        .map(RemovePoolResponse::getPool));
    }

    Uni<RemovePoolResponse> unsubscribePool(Call call, UnsubscribePoolCommand command) {
        UnsubscribePoolRequest request = command.getRequest();
        RunningJobs running = RunningJobs.of(command.getBusy(), request.getDrain(), request.getForce());
        return ofPrepaidPool(call, request, RemovalVerb.UNSUBSCRIBE, running, request.getValidateOnly());
    }

    Uni<RemovePoolResponse> releasePool(Call call, ReleasePoolCommand command) {
        ReleasePoolRequest request = command.getRequest();
        RunningJobs running = RunningJobs.of(command.getBusy(), request.getDrain(), request.getForce());
        return ofPrepaidPool(call, request, RemovalVerb.RELEASE, running, request.getValidateOnly());
    }

    private Uni<RemovePoolResponse> ofPrepaidPool(
            Call call, Message request, RemovalVerb verb, RunningJobs running, boolean validateOnly) {
        return idempotency.once(
                call,
                request,
                RemovePoolResponse.parser(),
                transaction -> lock(transaction, call, request)
                        .chain(pool -> ofPool(call, pool, verb, running, validateOnly)));
    }

    private Uni<DeleteNodesResponse> ofNodes(
            Call call, Message request, boolean validateOnly, Function<LockedPool, Decision<Removal>> rule) {
        return NodeLag.tolerate(idempotency.once(
                call,
                request,
                DeleteNodesResponse.parser(),
                transaction -> lock(transaction, call, request).chain(pool -> {
                    Removal plan = rule.apply(pool).orThrow();
                    DeleteNodesResponse.Builder reply = DeleteNodesResponse.newBuilder()
                            .addAllNodes(
                                    plan.seats().stream().map(SeatFacts::label).toList())
                            .addAllJobs(plan.jobs());
                    return carryOut(call, pool, plan, validateOnly, reply::setRefund)
                            .map(done -> reply.build());
                })));
    }

    private static Uni<RemovePoolResponse> ofPool(
            Call call, LockedPool pool, RemovalVerb verb, RunningJobs running, boolean validateOnly) {
        Removal plan =
                Removal.ofPool(pool.row.name, pool.facts(), verb, running).orThrow();
        plan.permissions()
                .forEach(needed ->
                        Access.decide(call.caller(), needed, pool.row.project).orThrow());
        if (!validateOnly) {
            pool.row.state = Pool.State.DELETING;
        }
        RemovePoolResponse.Builder reply = RemovePoolResponse.newBuilder().addAllJobs(plan.jobs());
        return carryOut(call, pool, plan, validateOnly, reply::setRefund)
                .map(after -> reply.setPool(after).build());
    }

    private static Uni<Pool> carryOut(
            Call call, LockedPool pool, Removal plan, boolean validateOnly, Consumer<Money> refunded) {
        return new Prepayments(pool).leave(plan).chain(refund -> {
            refund.ifPresent(refunded);
            pool.remove(plan, call.caller().name());
            return validateOnly ? Uni.createFrom().item(pool.describe()) : pool.save();
        });
    }

    private Uni<LockedPool> lock(Transaction transaction, Call call, Message request) {
        return locks.named(
                transaction, call.trace(), Requests.field(request, "project"), Requests.field(request, "pool"));
    }
}
