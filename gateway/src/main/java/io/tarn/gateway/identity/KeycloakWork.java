package io.tarn.gateway.identity;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;

/** Runs code that waits for Keycloak on threads of its own, so that a Keycloak which hangs holds up nothing else. */
@Singleton
public final class KeycloakWork {
    private static final int THREADS = 8;
    private static final Duration DEADLINE = Duration.ofSeconds(20);

    private final ExecutorService threads = Executors.newFixedThreadPool(
            THREADS,
            new ThreadFactoryBuilder()
                    .setNameFormat("keycloak-%d")
                    .setDaemon(true)
                    .build());

    /** Answers on the caller's event loop. */
    public <T> Uni<T> run(Supplier<T> work) {
        return Uni.createFrom().emitter(emitter -> {
            Context loop = Vertx.currentContext();
            Future<?> task = threads.submit(() -> {
                try {
                    T result = work.get();
                    loop.runOnContext(turn -> emitter.complete(result));
                } catch (RuntimeException e) {
                    loop.runOnContext(turn -> emitter.fail(e));
                }
            });
            long timer = loop.owner().setTimer(DEADLINE.toMillis(), fired -> emitter.fail(Realm.unavailable()));
            emitter.onTermination(() -> {
                loop.owner().cancelTimer(timer);
                task.cancel(false);
            });
        });
    }

    @PreDestroy
    void stop() {
        threads.shutdownNow();
    }
}
