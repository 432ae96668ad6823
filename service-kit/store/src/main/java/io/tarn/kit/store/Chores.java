package io.tarn.kit.store;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jboss.logging.Logger;

/** Housekeeping that any replica may do at any time, and that can wait if it fails. */
@Singleton
public final class Chores {
    private static final Logger LOG = Logger.getLogger(Chores.class);
    private static final Duration INTERVAL = Duration.ofMinutes(10);
    private static final int ROWS_A_BATCH = 5_000;

    private final List<Pruning> prunings = new CopyOnWriteArrayList<>();
    private final Vertx vertx;
    private final Database database;

    Chores(Vertx vertx, Database database) {
        this.vertx = vertx;
        this.database = database;
        pruneLater();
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

    /** Deletes a table's rows once the time in one of its columns, which needs an index, is further back than {@code kept}. */
    public void forget(String table, String timeColumn, Duration kept) {
        String oldest = """
                delete from %1$s where ctid = any (array(
                    select ctid from %1$s where %2$s < $1 order by %2$s limit %3$d for update skip locked))
                """.formatted(table, timeColumn, ROWS_A_BATCH);
        prune(
                table,
                kept,
                Instant.MIN,
                (transaction, before) -> transaction.execute(oldest, before).map(rows -> rows == ROWS_A_BATCH));
    }

    /**
     * Has old rows deleted regularly, a batch at a time.
     *
     * @param start older rows count as being from this time
     * @param batch deletes a bounded amount of what is from before the given time, and says whether there may be more. Each
     *     has a transaction of its own
     */
    public void prune(
            String what, Duration kept, Instant start, BiFunction<Transaction, OffsetDateTime, Uni<Boolean>> batch) {
        prunings.add(new Pruning(what, transaction -> {
            Instant before = transaction.now().minus(kept);
            return before.isAfter(start)
                    ? batch.apply(transaction, before.atOffset(ZoneOffset.UTC))
                    : Uni.createFrom().item(false);
        }));
    }

    /** Prunes all that is due, a batch at a time, so that a backlog takes only one connection. */
    public Uni<Void> pruneAll() {
        return Transaction.each(
                prunings,
                pruning -> Multi.createBy()
                        .repeating()
                        .uni(() -> database.transact(pruning.batch()))
                        .whilst(more -> more)
                        .onItem()
                        .ignoreAsUni()
                        .onFailure()
                        .invoke(failure -> LOG.warnf(failure, "Could not prune %s", pruning.what()))
                        .onFailure()
                        .recoverWithNull());
    }

    private void pruneLater() {
        vertx.setTimer(INTERVAL.toMillis(), timer -> pruneAll().subscribe().with(done -> pruneLater()));
    }

    private record Pruning(String what, Function<Transaction, Uni<Boolean>> batch) {}
}
