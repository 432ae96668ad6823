package io.tarn.node.healing;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.GetHealingRequest;
import io.tarn.api.v1.Healing;
import io.tarn.api.v1.UpdateHealingRequest;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Call;
import io.tarn.kit.pools.KnownPools;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Idempotency;
import io.tarn.node.Inventory;
import io.tarn.node.nodes.PolicyRow;
import jakarta.inject.Singleton;
import org.hibernate.reactive.mutiny.Mutiny;

@Singleton
final class HealingPolicies {
    private static final int MOST_STANDBY_NODES = 1_000;

    private final Database database;
    private final KnownPools pools;
    private final Idempotency idempotency;
    private final Healer healer;

    HealingPolicies(Database database, KnownPools pools, Idempotency idempotency, Healer healer) {
        this.database = database;
        this.pools = pools;
        this.idempotency = idempotency;
        this.healer = healer;
    }

    Uni<Healing> get(Call call, GetHealingRequest request) {
        return pools.idOf(call, request.getProject(), request.getPool())
                .chain(poolId -> database.read(session -> describe(session, poolId)));
    }

    Uni<Healing> update(Call call, UpdateHealingRequest request) {
        if (request.getStandbyNodes() < 0 || request.getStandbyNodes() > MOST_STANDBY_NODES) {
            throw Refusal.invalid("standbyNodes", "must be from 0 to " + MOST_STANDBY_NODES + ".");
        }
        return pools.idOf(call, request.getProject(), request.getPool())
                .chain(poolId -> idempotency.once(
                        call,
                        request,
                        Healing.parser(),
                        transaction -> Inventory.lock(transaction)
                                .chain(() -> PolicyRow.of(transaction.session(), poolId))
                                .invoke(policy -> {
                                    policy.healing = request.hasEnabled() ? request.getEnabled() : policy.healing;
                                    policy.standbyNodes =
                                            request.hasStandbyNodes() ? request.getStandbyNodes() : policy.standbyNodes;
                                    policy.breakerTripped &= policy.healing;
                                })
                                .call(policy -> policy.save(transaction))
                                .call(policy -> policy.healing
                                        ? healer.mend(transaction, poolId, call.trace())
                                        : healer.standDown(transaction, policy, call.trace()))
                                .chain(() -> describe(transaction.session(), poolId))));
    }

    private static Uni<Healing> describe(Mutiny.StatelessSession session, String poolId) {
        return PolicyRow.of(session, poolId)
                .map(policy -> Healing.newBuilder()
                        .setEnabled(policy.healing)
                        .setStandbyNodes(policy.standbyNodes)
                        .setBreakerTripped(policy.breakerTripped)
                        .build());
    }
}
