package io.tarn.kit.store;

import io.quarkus.vertx.core.runtime.context.VertxContextSafetyToggle;
import io.smallrye.common.vertx.VertxContext;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.events.Outbox;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.hibernate.reactive.mutiny.Mutiny;

/**
 * The service's database. It can be called from any thread. Each piece of work gets its own session and, once begun, runs
 * to its end even if its caller has gone. A database that does not answer, or is too busy, is an UNAVAILABLE refusal.
 */
@Singleton
public final class Database {
    private static final int ATTEMPTS_AFTER_DEADLOCK = 3;
    private static final Duration OVERDUE_CHECK = Duration.ofMillis(500);

    // Together they are smaller than the pool, so that nothing waits in that. They are apart so that queries are
    // answered while transactions wait for a lock, and so that a transaction can wait for a query.
    private final Gate writers = new Gate(8, System::nanoTime);
    private final Gate readers = new Gate(6, System::nanoTime);

    private final Mutiny.SessionFactory sessions;
    private final Vertx vertx;
    private final Clock clock;
    private final Outbox outbox;

    Database(Mutiny.SessionFactory sessions, Vertx vertx, Clock clock, Outbox outbox) {
        this.sessions = sessions;
        this.vertx = vertx;
        this.clock = clock;
        this.outbox = outbox;
        vertx.setPeriodic(OVERDUE_CHECK.toMillis(), timer -> {
            writers.refuseOverdue();
            readers.refuseOverdue();
        });
    }

    /** Commits the work together with the events that it raises, or neither. The work may be run again after a deadlock. */
    public <T> Uni<T> transact(Function<Transaction, Uni<T>> work) {
        return transact(writers, work);
    }

    private <T> Uni<T> transact(Gate gate, Function<Transaction, Uni<T>> work) {
        return withSession(gate, session -> {
                    Transaction transaction = new Transaction(session, clock);
                    return session.withTransaction(begun -> run(work, transaction))
                            .invoke(transaction::committed);
                })
                .onFailure(DatabaseFailures::isDeadlock)
                .retry()
                .atMost(ATTEMPTS_AFTER_DEADLOCK);
    }

    private <T> Uni<T> run(Function<Transaction, Uni<T>> work, Transaction transaction) {
        return work.apply(transaction)
                .call(() -> outbox.store(transaction))
                .onFailure()
                .recoverWithUni(failure -> transaction
                        .awaitSentAhead()
                        .replaceWith(Uni.createFrom().<T>failure(failure)))
                .call(transaction::awaitSentAhead);
    }

    /** Runs queries with no transaction: each sees what was committed when it began. */
    public <T> Uni<T> read(Function<Mutiny.StatelessSession, Uni<T>> queries) {
        return withSession(readers, queries);
    }

    /** Runs queries that must agree with each other: all see what was committed when the first began. */
    public <T> Uni<T> snapshot(Function<Mutiny.StatelessSession, Uni<T>> queries) {
        return transact(
                readers,
                transaction -> transaction
                        .execute("set transaction isolation level repeatable read, read only")
                        .chain(() -> queries.apply(transaction.session())));
    }

    private <T> Uni<T> withSession(Gate gate, Function<Mutiny.StatelessSession, Uni<T>> work) {
        Uni<T> result = Uni.createFrom().emitter(emitter -> {
            Context context = VertxContext.createNewDuplicatedContext(vertx.getOrCreateContext());
            VertxContextSafetyToggle.setContextSafe(context, true);
            AtomicBoolean callerGone = new AtomicBoolean();
            emitter.onTermination(() -> callerGone.set(true));
            Uni<T> admitted = Uni.createFrom()
                    .deferred(() ->
                            callerGone.get() ? Uni.createFrom().<T>nullItem() : sessions.withStatelessSession(work))
                    .eventually(gate::leave);
            gate.enter(
                    () -> context.runOnContext(ignored -> admitted.subscribe().with(emitter::complete, emitter::fail)),
                    () -> context.runOnContext(ignored -> emitter.fail(unavailable())));
        });
        return result.onFailure(DatabaseFailures::isOutage).transform(failure -> unavailable());
    }

    private static Refusal unavailable() {
        return new Refusal(Reason.UNAVAILABLE, "The database does not answer. Try again.");
    }
}
