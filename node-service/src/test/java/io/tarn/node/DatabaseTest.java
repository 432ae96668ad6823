package io.tarn.node;

import static io.tarn.kit.testing.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.store.Database;
import io.tarn.kit.testing.RealServers;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The kit's {@link Database}, which needs a service to run in. */
@QuarkusTest
@QuarkusTestResource(RealServers.class)
class DatabaseTest {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    @Inject
    Database database;

    @Test
    void aCrowdBehindAHeldLockIsTurnedAwayWhileQueriesGoOn() {
        CompletableFuture<Void> held = new CompletableFuture<>();
        CompletableFuture<Void> released = new CompletableFuture<>();
        CompletableFuture<Void> holder = hold(database, "crowd", held, released);
        held.join();
        List<CompletableFuture<Reason>> crowd =
                Stream.generate(this::takeTheLock).limit(200).toList();
        try {
            eventually(() -> assertThat(crowd.get(199)).isCompletedWithValue(Reason.UNAVAILABLE));
            assertThat(setting("idle_in_transaction_session_timeout")).isEqualTo("30s");
        } finally {
            released.complete(null);
        }

        holder.join();
        assertThat(crowd.stream().map(CompletableFuture::join))
                .containsOnly(Reason.REASON_UNSPECIFIED, Reason.UNAVAILABLE);
        assertThat(takeTheLock().join()).isEqualTo(Reason.REASON_UNSPECIFIED);
    }

    @Test
    void connectionsThatDieInTheirTransactionsAreReplaced() {
        for (int death = 0; death < 20; death++) {
            assertThat(outcome(database.transact(
                                    transaction -> transaction.select("select pg_terminate_backend(pg_backend_pid())")))
                            .await()
                            .atMost(PATIENCE))
                    .isEqualTo(Reason.UNAVAILABLE);
        }

        eventually(() -> assertThat(takeTheLock().join()).isEqualTo(Reason.REASON_UNSPECIFIED));
    }

    static CompletableFuture<Void> hold(
            Database database, String lock, CompletableFuture<Void> held, CompletableFuture<Void> released) {
        // The holder keeps asking, so that it goes on on its own thread.
        return database.transact(transaction -> transaction
                        .lock(lock)
                        .invoke(() -> held.complete(null))
                        .call(() -> transaction
                                .select("select 1 from pg_sleep(0.05)")
                                .repeat()
                                .until(rows -> released.isDone())
                                .collect()
                                .last()))
                .subscribeAsCompletionStage();
    }

    private CompletableFuture<Reason> takeTheLock() {
        return outcome(database.transact(transaction -> transaction.lock("crowd")))
                .subscribeAsCompletionStage();
    }

    private static Uni<Reason> outcome(Uni<?> work) {
        return work.replaceWith(Reason.REASON_UNSPECIFIED)
                .onFailure(Refusal.class)
                .recoverWithItem(refusal -> ((Refusal) refusal).reason());
    }

    private String setting(String name) {
        return database.read(session -> session.createNativeQuery("select current_setting(?1)", String.class)
                        .setParameter(1, name)
                        .getSingleResult())
                .await()
                .atMost(PATIENCE);
    }
}
