package io.tarn.kit.store;

import io.smallrye.mutiny.Uni;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.function.Function;
import org.jboss.logging.Logger;

/** Housekeeping that any replica may do at any time, and that can wait if it fails. */
@Singleton
public final class Chores {
    private static final Logger LOG = Logger.getLogger(Chores.class);
    private static final Duration INTERVAL = Duration.ofMinutes(10);

    private final Vertx vertx;
    private final Database database;

    Chores(Vertx vertx, Database database) {
        this.vertx = vertx;
        this.database = database;
    }

    public void regularly(String name, Function<Transaction, Uni<?>> chore) {
        every(INTERVAL, name, chore);
    }

    public void every(Duration interval, String name, Function<Transaction, Uni<?>> chore) {
        vertx.setPeriodic(
                interval.toMillis(),
                timer -> database.transact(
                                transaction -> chore.apply(transaction).replaceWithVoid())
                        .subscribe()
                        .with(done -> {}, failure -> LOG.warnf(failure, "Could not %s", name)));
    }

    /** Deletes a table's rows once the time in one of its columns is further back than {@code kept}. */
    public void forget(String table, String timeColumn, Duration kept) {
        regularly(
                "prune " + table,
                transaction -> transaction.execute(
                        "delete from " + table + " where " + timeColumn + " < $1",
                        transaction.now().minus(kept).atOffset(ZoneOffset.UTC)));
    }
}
