package io.tarn.node.nodes;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.CommentNodesRequest;
import io.tarn.api.v1.CommentNodesResponse;
import io.tarn.kit.api.Call;
import io.tarn.kit.pools.KnownPools;
import io.tarn.kit.store.Idempotency;
import io.tarn.node.Comments;
import io.tarn.node.Inventory;
import jakarta.inject.Singleton;
import java.util.List;

@Singleton
final class CommentNodes {
    private final KnownPools pools;
    private final Idempotency idempotency;

    CommentNodes(KnownPools pools, Idempotency idempotency) {
        this.pools = pools;
        this.idempotency = idempotency;
    }

    Uni<CommentNodesResponse> comment(Call call, CommentNodesRequest request) {
        String comment = Comments.checked(request.getComment());
        return pools.idOf(call, request.getProject(), request.getPool())
                .chain(poolId -> idempotency.once(
                        call,
                        request,
                        CommentNodesResponse.parser(),
                        transaction -> Inventory.lock(transaction)
                                .chain(() -> SeatedMachine.named(transaction.session(), poolId, request.getNodesList()))
                                .map(named ->
                                        named.stream().map(SeatedMachine::node).toList())
                                .invoke(nodes -> nodes.forEach(node -> node.comment = comment))
                                .call(nodes -> transaction.update(request.getValidateOnly() ? List.of() : nodes))
                                .map(nodes -> CommentNodesResponse.newBuilder()
                                        .addAllNodes(nodes.stream()
                                                .map(node -> node.name)
                                                .toList())
                                        .build())));
    }
}
