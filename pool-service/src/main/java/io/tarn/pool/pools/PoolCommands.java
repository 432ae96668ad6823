package io.tarn.pool.pools;

import static java.util.stream.Collectors.toSet;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Billing;
import io.tarn.api.v1.CreatePoolRequest;
import io.tarn.api.v1.DeleteNodesRequest;
import io.tarn.api.v1.DeleteNodesResponse;
import io.tarn.api.v1.DeletePoolRequest;
import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolResource;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.ResizePoolRequest;
import io.tarn.api.v1.SetPoolTagsRequest;
import io.tarn.contracts.Refusal;
import io.tarn.internal.v1.DeleteNodesCommand;
import io.tarn.internal.v1.DeletePoolCommand;
import io.tarn.internal.v1.ResizePoolCommand;
import io.tarn.kit.api.Call;
import io.tarn.kit.pools.NodeLag;
import io.tarn.kit.rules.Names;
import io.tarn.kit.store.Idempotency;
import io.tarn.kit.store.Transaction;
import io.tarn.pool.flavors.Flavors;
import io.tarn.pool.seats.Removal;
import io.tarn.pool.seats.Resize;
import io.tarn.pool.seats.RunningJobs;
import io.tarn.pool.seats.SeatFacts;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What callers can change in a pool. Each use case locks the pool, asks a rule, and saves the plan with its events. */
@Singleton
final class PoolCommands {
    private static final RunningJobs NO_JOBS = new RunningJobs(Map.of(), RunningJobs.Treatment.REFUSE);

    private final Idempotency idempotency;
    private final Flavors flavors;

    PoolCommands(Idempotency idempotency, Flavors flavors) {
        this.idempotency = idempotency;
        this.flavors = flavors;
    }

    Uni<Pool> create(Call call, CreatePoolRequest request) {
        String name = Names.label("name", request.getName(), 4, 32);
        Map<String, String> tags = Tags.checked(request.getTagsMap());
        List<PoolResource> resources = Resize.checked(request.getResourcesList());
        requirePayPerUse(request.getBilling());
        return flavors.expect(resources)
                .chain(known -> idempotency.once(call, request, Pool.parser(), transaction -> {
                    Resize plan = Resize.plan(
                                    List.of(), resources, known, call.caller().isPlatformAdmin(), NO_JOBS)
                            .orThrow();
                    PoolRow row = new PoolRow(request.getProject(), name, request.getPlacement(), transaction.now());
                    return LockedPool.create(transaction, call.trace(), row).chain(pool -> {
                        pool.setTags(tags);
                        pool.resize(plan);
                        return pool.save();
                    });
                }));
    }

    Uni<Pool> resize(Call call, ResizePoolCommand command) {
        ResizePoolRequest request = command.getRequest();
        List<PoolResource> resources = Resize.checked(request.getResourcesList());
        RunningJobs running = RunningJobs.of(command.getBusy(), request.getDrain(), request.getForce());
        return flavors.expect(resources)
                .chain(() -> idempotency.once(
                        call,
                        request,
                        Pool.parser(),
                        transaction -> LockedPool.named(
                                        transaction, call.trace(), request.getProject(), request.getPool())
                                .invoke(LockedPool::requireNotDeleting)
                                .chain(pool -> flavorsOf(transaction, pool, resources)
                                        .chain(known -> {
                                            pool.resize(Resize.plan(
                                                            pool.seats(),
                                                            resources,
                                                            known,
                                                            call.caller().isPlatformAdmin(),
                                                            running)
                                                    .orThrow());
                                            return pool.save();
                                        }))));
    }

    Uni<Pool> delete(Call call, DeletePoolCommand command) {
        DeletePoolRequest request = command.getRequest();
        RunningJobs running = RunningJobs.of(command.getBusy(), request.getDrain(), request.getForce());
        return idempotency.once(
                call,
                request,
                Pool.parser(),
                transaction -> LockedPool.named(transaction, call.trace(), request.getProject(), request.getPool())
                        .chain(pool -> {
                            pool.remove(Removal.ofPool(pool.seats(), running).orThrow());
                            pool.markDeleting();
                            return pool.save();
                        }));
    }

    Uni<DeleteNodesResponse> deleteNodes(Call call, DeleteNodesCommand command) {
        DeleteNodesRequest request = command.getRequest();
        RunningJobs running = RunningJobs.of(command.getBusy(), request.getDrain(), request.getForce());
        return NodeLag.tolerate(idempotency.once(
                call,
                request,
                DeleteNodesResponse.parser(),
                transaction -> LockedPool.named(transaction, call.trace(), request.getProject(), request.getPool())
                        .chain(pool -> {
                            Removal plan = Removal.ofNodes(pool.seats(), request.getNodesList(), running)
                                    .orThrow();
                            if (!request.getValidateOnly()) {
                                pool.remove(plan);
                            }
                            return pool.save()
                                    .replaceWith(DeleteNodesResponse.newBuilder()
                                            .addAllNodes(plan.seats().stream()
                                                    .map(SeatFacts::label)
                                                    .toList())
                                            .addAllJobs(plan.jobs())
                                            .build());
                        })));
    }

    Uni<Pool> setTags(Call call, SetPoolTagsRequest request) {
        Map<String, String> tags = Tags.checked(request.getTagsMap());
        return idempotency.once(
                call,
                request,
                Pool.parser(),
                transaction -> LockedPool.named(transaction, call.trace(), request.getProject(), request.getPool())
                        .invoke(pool -> pool.setTags(tags))
                        .chain(LockedPool::save));
    }

    private static Uni<Map<String, Flavor>> flavorsOf(
            Transaction transaction, LockedPool pool, List<PoolResource> asked) {
        return Flavors.named(
                transaction.session(),
                Stream.concat(
                                pool.seats().stream().map(SeatFacts::flavor),
                                asked.stream().map(PoolResource::getFlavor))
                        .collect(toSet()));
    }

    private static void requirePayPerUse(Billing billing) {
        if (billing.getMode() == Billing.Mode.PREPAID) {
            throw new Refusal(Reason.NOT_SUPPORTED, "Pools cannot be prepaid in this release. Use PAY_PER_USE.");
        }
        if (billing.getMonths() != 0 || billing.hasStartTime()) {
            throw Refusal.invalid("billing", "has months and a startTime only when its mode is PREPAID.");
        }
    }
}
