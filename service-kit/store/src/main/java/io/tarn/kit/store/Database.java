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
import java.util.function.Function;
import org.hibernate.reactive.mutiny.Mutiny;

/**
 * The service's database. It can be called from any thread. Each piece of work gets its own session and runs to its end
 * even if its caller has gone, and a database that does not answer is an UNAVAILABLE refusal.
 */
@Singleton
public final class Database {
    private static final int ATTEMPTS_AFTER_DEADLOCK = 3;

    private final Mutiny.SessionFactory sessions;
    private final Vertx vertx;
    private final Clock clock;
    private final Outbox outbox;

    Database(Mutiny.SessionFactory sessions, Vertx vertx, Clock clock, Outbox outbox) {
        this.sessions = sessions;
        this.vertx = vertx;
        this.clock = clock;
        this.outbox = outbox;
    }

    /** Commits the work together with the events that it raises, or neither. The work may be run again after a deadlock. */
    public <T> Uni<T> transact(Function<Transaction, Uni<T>> work) {
        return withSession(session -> {
                    Transaction transaction = new Transaction(session, clock);
                    return session.withTransaction(
                                    begun -> work.apply(transaction).call(() -> outbox.store(transaction)))
                            .invoke(transaction::committed);
                })
                .onFailure(DatabaseFailures::isDeadlock)
                .retry()
                .atMost(ATTEMPTS_AFTER_DEADLOCK);
    }

    /** Runs queries with no transaction: each sees what was committed when it began. */
    public <T> Uni<T> read(Function<Mutiny.StatelessSession, Uni<T>> queries) {
        return withSession(queries);
    }

    /** Runs queries that must agree with each other: all see what was committed when the first began. */
    public <T> Uni<T> snapshot(Function<Mutiny.StatelessSession, Uni<T>> queries) {
        return transact(transaction -> transaction
                .execute("set transaction isolation level repeatable read, read only")
                .chain(() -> queries.apply(transaction.session())));
    }

    private <T> Uni<T> withSession(Function<Mutiny.StatelessSession, Uni<T>> work) {
        Uni<T> result = Uni.createFrom().emitter(emitter -> {
            Context context = VertxContext.createNewDuplicatedContext(vertx.getOrCreateContext());
            VertxContextSafetyToggle.setContextSafe(context, true);
            context.runOnContext(ignored -> Uni.createFrom()
                    .deferred(() -> sessions.withStatelessSession(work))
                    .subscribe()
                    .with(emitter::complete, emitter::fail));
        });
        return result.onFailure(DatabaseFailures::isOutage)
                .transform(failure -> new Refusal(Reason.UNAVAILABLE, "The database does not answer. Try again."));
    }
}
