package io.tarn.kit.store;

import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Wakes those in this process who wait for rows to change. A signal is only a hint, and another replica's commit sends
 * none, so every waiter also looks again by itself now and then.
 */
@Singleton
public final class Signals {
    private static final Duration SAFETY_NET = Duration.ofSeconds(1);

    private final Map<String, Set<Runnable>> listeners = new ConcurrentHashMap<>();

    public void sendAfterCommit(Transaction transaction, String subject) {
        transaction.afterCommit(() -> listeners.getOrDefault(subject, Set.of()).forEach(Runnable::run));
    }

    /** The listener runs on the committing thread, and must not block. */
    public Cancellable listen(String subject, Runnable listener) {
        listeners.compute(subject, (same, present) -> {
            Set<Runnable> all = present == null ? ConcurrentHashMap.newKeySet() : present;
            all.add(listener);
            return all;
        });
        return () -> listeners.computeIfPresent(subject, (same, all) -> {
            all.remove(listener);
            return all.isEmpty() ? null : all;
        });
    }

    /** Looks until it finds something, without missing a signal that comes while it is looking. */
    public <T> Uni<T> until(String subject, Supplier<Uni<Optional<T>>> look) {
        Uni<Optional<T>> attempt = Uni.createFrom().deferred(() -> {
            CompletableFuture<Boolean> changed = new CompletableFuture<>();
            Cancellable listening = listen(subject, () -> changed.complete(true));
            Uni<Boolean> pause = Uni.createFrom()
                    .completionStage(changed)
                    .ifNoItem()
                    .after(SAFETY_NET)
                    .recoverWithItem(false);
            return look.get()
                    .call(found -> found.isPresent() ? Uni.createFrom().voidItem() : pause)
                    .eventually(listening::cancel);
        });
        return attempt.repeat()
                .indefinitely()
                .filter(Optional::isPresent)
                .toUni()
                .map(Optional::orElseThrow);
    }

    /** As {@link #until}, for what is expected at any moment and may never come. */
    public <T> Uni<Optional<T>> briefly(String subject, Duration patience, Supplier<Uni<Optional<T>>> look) {
        return look.get()
                .chain(first -> first.isPresent()
                        ? Uni.createFrom().item(first)
                        : until(subject, look)
                                .map(Optional::of)
                                .ifNoItem()
                                .after(patience)
                                .recoverWithItem(Optional.empty()));
    }
}
