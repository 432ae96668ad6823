package io.tarn.pool.pools;

import com.google.protobuf.Message;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.JobType;
import io.tarn.api.v1.LockNodesRequest;
import io.tarn.api.v1.LockNodesResponse;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.SetPoolJobTypesRequest;
import io.tarn.api.v1.SetPoolTagsRequest;
import io.tarn.api.v1.UnlockNodesRequest;
import io.tarn.api.v1.UpdatePoolTagsRequest;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Requests;
import io.tarn.kit.pools.NodeLag;
import io.tarn.kit.rules.JobTypes;
import io.tarn.kit.store.Idempotency;
import io.tarn.pool.seats.Removal;
import io.tarn.pool.seats.SeatFacts;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The changes to a pool that cost nothing. */
@Singleton
final class PoolCommands {
    private final Idempotency idempotency;
    private final PoolLocks locks;

    PoolCommands(Idempotency idempotency, PoolLocks locks) {
        this.idempotency = idempotency;
        this.locks = locks;
    }

    Uni<Pool> setTags(Call call, SetPoolTagsRequest request) {
        Map<String, String> tags = Tags.checked(request.getTagsMap());
        return edit(call, request, pool -> pool.setTags(tags));
    }

    Uni<Pool> updateTags(Call call, UpdatePoolTagsRequest request) {
        return edit(
                call,
                request,
                pool -> pool.setTags(Tags.updated(pool.tags(), request.getTagsMap(), request.getRemoveKeysList())));
    }

    Uni<Pool> setJobTypes(Call call, SetPoolJobTypesRequest request) {
        List<JobType> types = JobTypes.checked(request.getJobTypesList());
        return edit(call, request, pool -> pool.setJobTypes(types));
    }

    private Uni<Pool> edit(Call call, Message request, Consumer<PoolRow> change) {
        return idempotency.once(
                call,
                request,
                Pool.parser(),
                transaction -> locks.named(
                                transaction,
                                call.trace(),
                                Requests.field(request, "project"),
                                Requests.field(request, "pool"))
                        .invoke(pool -> change.accept(pool.row))
                        .chain(LockedPool::save));
    }

    Uni<LockNodesResponse> lock(Call call, LockNodesRequest request) {
        return setLocks(call, request, request.getNodesList(), true);
    }

    Uni<LockNodesResponse> unlock(Call call, UnlockNodesRequest request) {
        return setLocks(call, request, request.getNodesList(), false);
    }

    private Uni<LockNodesResponse> setLocks(Call call, Message request, List<String> nodes, boolean locked) {
        return NodeLag.tolerate(idempotency.once(
                call,
                request,
                LockNodesResponse.parser(),
                transaction -> locks.named(
                                transaction,
                                call.trace(),
                                Requests.field(request, "project"),
                                Requests.field(request, "pool"))
                        .chain(pool -> {
                            LockNodesResponse.Builder reply = LockNodesResponse.newBuilder();
                            for (SeatFacts named :
                                    Removal.named(pool.facts(), nodes).orThrow()) {
                                if (locked && named.closing()) {
                                    throw new Refusal(
                                                    Reason.NODE_BUSY,
                                                    "Node " + Refusal.quote(named.label())
                                                            + " is already leaving, and cannot be held back.")
                                            .with("node", named.label());
                                }
                                pool.change(pool.seat(named), seat -> seat.locked = locked);
                                reply.addSeats(pool.seat(named).toProto(pool.row));
                            }
                            return pool.save().map(saved -> reply.setPool(saved).build());
                        })));
    }
}
