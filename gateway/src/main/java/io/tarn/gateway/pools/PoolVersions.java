package io.tarn.gateway.pools;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.protobuf.Message;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.GetPoolRequest;
import io.tarn.api.v1.LockNodesResponse;
import io.tarn.api.v1.Owner;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.gateway.api.ApiMethod;
import io.tarn.gateway.forwarding.CallHeaders;
import io.tarn.gateway.forwarding.Services;
import io.tarn.kit.api.PoolSeen;
import io.tarn.kit.api.Requests;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentMap;

/**
 * Tells a service which pool a request means, and how new its copy of that pool must be. Without pool-service it tells
 * nothing, and the service goes by the copy that it has. Shared by all event loops.
 */
@Singleton
public final class PoolVersions {
    private static final ApiMethod GET_POOL = ApiMethod.of(PoolServiceGrpc.getGetPoolMethod());
    /** How long an answer is used, and how long one is waited for. */
    private static final Duration FRESH = Duration.ofSeconds(1);

    private final Services services;
    private final ConcurrentMap<GetPoolRequest, CompletableFuture<Optional<PoolSeen>>> lookUps = Caffeine.newBuilder()
            .expireAfterWrite(FRESH)
            .executor(Runnable::run)
            .<GetPoolRequest, CompletableFuture<Optional<PoolSeen>>>build()
            .asMap();
    /** Look-ups go on while pool-service hangs, to notice its return, but nobody waits for them. */
    private volatile boolean hanging;

    PoolVersions(Services services) {
        this.services = services;
    }

    static boolean isNotFound(Throwable failure) {
        return failure instanceof Refusal refusal && refusal.reason() == Reason.NOT_FOUND;
    }

    /** Fails with NOT_FOUND if pool-service knows no such pool and the method needs one. The caller's role must have been checked. */
    public Uni<CallHeaders> addTo(CallHeaders headers, ApiMethod method, Message request) {
        if (method.owner() == Owner.POOL_SERVICE || !method.namesPool()) {
            return Uni.createFrom().item(headers);
        }
        return withPool(headers, named(request))
                .onFailure(failure -> method.outlivesPool() && isNotFound(failure))
                .recoverWithItem(headers);
    }

    private Uni<CallHeaders> withPool(CallHeaders headers, GetPoolRequest name) {
        CompletableFuture<Optional<PoolSeen>> lookUp = lookUp(name, headers);
        if (lookUp.isDone()) {
            return Uni.createFrom().completionStage(lookUp).map(headers::with);
        }
        if (hanging) {
            return Uni.createFrom().item(headers);
        }
        // The look-up may be another event loop's.
        return Uni.createFrom()
                .emitter(emitter -> Future.fromCompletionStage(lookUp, Vertx.currentContext())
                        .onComplete(pool -> emitter.complete(headers.with(pool)), emitter::fail));
    }

    private CompletableFuture<Optional<PoolSeen>> lookUp(GetPoolRequest name, CallHeaders headers) {
        CompletableFuture<Optional<PoolSeen>> started = new CompletableFuture<>();
        CompletableFuture<Optional<PoolSeen>> earlier = lookUps.putIfAbsent(name, started);
        if (earlier != null) {
            return earlier;
        }
        long start = System.nanoTime();
        services.call(GET_POOL, headers.withoutIdempotencyKey(), name, FRESH)
                .map(Pool.class::cast)
                .subscribe()
                .with(
                        pool -> {
                            hanging = false;
                            if (isLeaving(pool)) {
                                lookUps.remove(name, started);
                            }
                            started.complete(Optional.of(seen(pool)));
                        },
                        failure -> {
                            hanging = System.nanoTime() - start >= FRESH.toNanos();
                            lookUps.remove(name, started);
                            if (isNotFound(failure)) {
                                started.completeExceptionally(failure);
                            } else {
                                started.complete(Optional.empty());
                            }
                        });
        return started;
    }

    /** Learns from a reply on its way to a caller, whose next call must find what this one did. */
    public void notice(Message reply) {
        if (reply instanceof LockNodesResponse locks) {
            notice(locks.getPool());
        } else if (reply instanceof Pool pool) {
            hanging = false;
            GetPoolRequest name = name(pool.getProject(), pool.getName());
            if (isLeaving(pool)) {
                lookUps.remove(name);
            } else {
                lookUps.merge(
                        name,
                        CompletableFuture.completedFuture(Optional.of(seen(pool))),
                        (known, noticed) -> isNewer(known, pool) ? known : noticed);
            }
        }
    }

    void forget(Message request) {
        lookUps.remove(named(request));
    }

    private static boolean isNewer(CompletableFuture<Optional<PoolSeen>> known, Pool pool) {
        return known.getNow(Optional.empty())
                .filter(seen -> seen.id().equals(pool.getId()) && seen.version() > pool.getVersion())
                .isPresent();
    }

    private static boolean isLeaving(Pool pool) {
        return pool.getState() == Pool.State.DELETING || pool.getState() == Pool.State.DELETED;
    }

    private static PoolSeen seen(Pool pool) {
        return new PoolSeen(pool.getId(), pool.getVersion());
    }

    private static GetPoolRequest named(Message request) {
        return name(Requests.field(request, "project"), Requests.field(request, "pool"));
    }

    private static GetPoolRequest name(String project, String pool) {
        return GetPoolRequest.newBuilder().setProject(project).setPool(pool).build();
    }
}
