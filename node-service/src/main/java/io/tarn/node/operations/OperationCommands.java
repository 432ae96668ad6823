package io.tarn.node.operations;

import com.google.protobuf.Message;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.CancelOperationRequest;
import io.tarn.api.v1.Operation;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Requests;
import io.tarn.kit.audit.AuditRecords;
import io.tarn.kit.pools.KnownPools;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.store.Idempotency;
import io.tarn.kit.store.Transaction;
import io.tarn.node.Inventory;
import io.tarn.node.healing.Ladder;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.BiFunction;

/** Callers' orders and cancellations. */
@Singleton
final class OperationCommands {
    private final KnownPools pools;
    private final Idempotency idempotency;
    private final Operations operations;
    private final Rollouts rollouts;

    OperationCommands(KnownPools pools, Idempotency idempotency, Operations operations, Rollouts rollouts) {
        this.pools = pools;
        this.idempotency = idempotency;
        this.operations = operations;
        this.rollouts = rollouts;
    }

    Uni<Operation> begin(Call call, Message request, Order order) {
        Operations.Origin origin =
                new Operations.Origin(call.caller().name(), call.trace(), AuditRecords.onlyValidates(request));
        return change(
                call,
                request,
                (transaction, poolId) ->
                        operations.begin(transaction, poolId, order, origin).map(Decision::orThrow));
    }

    /** Cancelling twice is harmless. Self-healing leaves alone a node whose operation is cancelled, until it is well again. */
    Uni<Operation> cancel(Call call, CancelOperationRequest request) {
        return change(
                call,
                request,
                (transaction, poolId) -> OperationQueries.find(transaction.session(), poolId, request.getOperation())
                        .invoke(OperationCommands::requireCancellable)
                        .call(operation -> operation.asked().getAutomatic()
                                ? transaction.execute(
                                        "update node set healing = $1 where operation_id = $2",
                                        Ladder.Rung.LEFT_ALONE.name(),
                                        operation.id)
                                : Uni.createFrom().voidItem())
                        .call(operation -> rollouts.cancel(
                                transaction,
                                operation,
                                "It was cancelled by " + call.caller().name() + "."))
                        .chain(operation -> TaskRow.of(transaction.session(), List.of(operation.id))
                                .map(tasks -> operation.toProto(tasks).build())));
    }

    private static void requireCancellable(OperationRow operation) {
        if (operation.type == Operation.Type.REMOVAL) {
            throw new Refusal(
                    Reason.OPERATION_NOT_CANCELLABLE,
                    "A removal cannot be cancelled: its seats are closing. Resize the pool to get nodes back.");
        }
        if (operation.state == Operation.State.SUCCEEDED || operation.state == Operation.State.FAILED) {
            throw new Refusal(
                            Reason.OPERATION_NOT_CANCELLABLE,
                            "The operation has already ended: it is " + operation.state + ".")
                    .with("state", operation.state);
        }
    }

    private Uni<Operation> change(Call call, Message request, BiFunction<Transaction, String, Uni<Operation>> work) {
        return pools.idOf(call, Requests.field(request, "project"), Requests.field(request, "pool"))
                .chain(poolId -> idempotency.once(
                        call,
                        request,
                        Operation.parser(),
                        transaction -> Inventory.lock(transaction).chain(() -> work.apply(transaction, poolId))));
    }
}
