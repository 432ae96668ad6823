package io.tarn.gateway.sessions;

import com.github.benmanes.caffeine.cache.Caffeine;
import io.smallrye.mutiny.Uni;
import io.tarn.gateway.identity.CodeFlow;
import io.tarn.gateway.identity.CodeFlow.Grant;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/** The access tokens of sessions in use. Calls that find one missing or old share a single renewal. */
@Singleton
final class Grants {
    /** A stream ends with its token, so none is opened with less than this left. */
    private static final Duration LEAST_LIFE = Duration.ofMinutes(1);

    private final ConcurrentMap<String, CompletableFuture<Grant>> bySession = Caffeine.newBuilder()
            .maximumSize(10_000)
            .expireAfterWrite(Duration.ofMinutes(10))
            .executor(Runnable::run)
            .<String, CompletableFuture<Grant>>build()
            .asMap();
    private final CodeFlow flow;
    private final Clock clock;

    Grants(CodeFlow flow, Clock clock) {
        this.flow = flow;
        this.clock = clock;
    }

    /** Answers on the caller's event loop. A caller who leaves does not cancel the renewal. */
    Uni<Grant> of(Session session) {
        return Uni.createFrom()
                .emitter(emitter -> Future.fromCompletionStage(
                                bySession.compute(session.id(), (id, held) -> current(session, held)),
                                Vertx.currentContext())
                        .onComplete(emitter::complete, emitter::fail));
    }

    void keep(String session, Grant grant) {
        bySession.put(session, CompletableFuture.completedFuture(grant));
    }

    void forget(String session) {
        bySession.remove(session);
    }

    private CompletableFuture<Grant> current(Session session, @Nullable CompletableFuture<Grant> held) {
        if (held != null && !held.isDone()) {
            return held;
        }
        if (held == null || held.isCompletedExceptionally()) {
            return renew(session);
        }
        Grant grant = held.join();
        return clock.instant().plus(LEAST_LIFE).isBefore(grant.expiry()) ? held : renew(session.orNewer(grant));
    }

    private CompletableFuture<Grant> renew(Session session) {
        return flow.renew(session.refreshToken()).subscribeAsCompletionStage();
    }
}
