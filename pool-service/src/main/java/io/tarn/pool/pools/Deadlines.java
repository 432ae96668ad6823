package io.tarn.pool.pools;

import io.quarkus.runtime.Startup;
import io.smallrye.mutiny.Uni;
import io.tarn.kit.api.Trace;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Transaction;
import io.tarn.pool.ledger.LockedAccount;
import io.tarn.pool.metering.Settlement;
import io.tarn.pool.money.Tariff;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jboss.logging.Logger;

/**
 * Acts on what time brings: terms' milestones, meters that are due, and months' ends. All are rows, so whatever came while
 * no replica was running is done as soon as one is.
 */
@Startup
@Singleton
public final class Deadlines {
    private static final Logger LOG = Logger.getLogger(Deadlines.class);
    private static final Duration INTERVAL = Duration.ofMillis(500);
    /** For the last facts about a month to arrive. Later ones are charged in the next. */
    private static final Duration MONTH_STAYS_OPEN = Duration.ofMinutes(10);

    private final Database database;
    private final PoolLocks locks;
    private final Tariff tariff;
    private final Vertx vertx;

    Deadlines(Database database, PoolLocks locks, Tariff tariff, Vertx vertx) {
        this.database = database;
        this.locks = locks;
        this.tariff = tariff;
        this.vertx = vertx;
        lookAfter(INTERVAL);
    }

    private void lookAfter(Duration pause) {
        vertx.setTimer(
                pause.toMillis(),
                timer -> actOnDue()
                        .subscribe()
                        .with(more -> lookAfter(more ? Duration.ofMillis(1) : INTERVAL), failure -> {
                            LOG.warnf("Billing's deadlines wait: %s", failure.toString());
                            lookAfter(INTERVAL.multipliedBy(4));
                        }));
    }

    /** Gives every pool and project that is due one commit, and says whether to look again at once. */
    public Uni<Boolean> actOnDue() {
        AtomicBoolean failed = new AtomicBoolean();
        return database.transact(transaction -> transaction.select(
                        """
                        select id, true from pool where due_time <= $1
                        union select project, false from meter where due_time <= $1
                        union select project, false from account where open_month < $2
                        order by 2 desc""",
                        transaction.now().atOffset(ZoneOffset.UTC),
                        firstOpenMonth(transaction.now()).toString()))
                .call(due -> Transaction.each(
                        due,
                        row -> database.transact(transaction -> (Boolean) row[1]
                                        ? advanceTerm(transaction, (String) row[0])
                                        : settle(transaction, (String) row[0]))
                                .onFailure()
                                .recoverWithUni(failure -> {
                                    failed.set(true);
                                    LOG.errorf(failure, "The billing of %s waits, and will be tried again", row[0]);
                                    return Uni.createFrom().voidItem();
                                })))
                .map(due -> !due.isEmpty() && !failed.get());
    }

    private Uni<Void> advanceTerm(Transaction transaction, String poolId) {
        return locks.withId(transaction, Trace.start(), poolId)
                .chain(LockedPool::save)
                .replaceWithVoid();
    }

    private Uni<Void> settle(Transaction transaction, String project) {
        YearMonth first = firstOpenMonth(transaction.now());
        return LockedAccount.of(transaction, Trace.start(), tariff, project)
                .chain(account -> Settlement.ofDueMeters(transaction, account)
                        .chain(() -> transaction.select(
                                "select 1 from meter where project = $1 and due_time <= $2 limit 1",
                                project,
                                tariff.startOf(first).atOffset(ZoneOffset.UTC)))
                        .chain(unsettled -> {
                            if (unsettled.isEmpty()) {
                                account.closeMonthsBefore(first);
                            }
                            return account.save();
                        }));
    }

    private YearMonth firstOpenMonth(Instant now) {
        return tariff.monthOf(now.minus(MONTH_STAYS_OPEN));
    }
}
