package io.tarn.kit.restore;

import io.quarkus.runtime.StartupEvent;
import io.smallrye.mutiny.Uni;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Transaction;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.interceptor.Interceptor;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import org.eclipse.microprofile.config.Config;
import org.jboss.logging.Logger;

/** Learns of a restore from TARN_RESTORE_TIME, and has the service's {@link AfterRestore} run once for it. */
@Singleton
public final class Restores {
    private static final Logger LOG = Logger.getLogger(Restores.class);
    private static final Duration CLOCKS_MAY_DIFFER = Duration.ofMinutes(5);

    private final Database database;
    private volatile Instant applied = Instant.MIN;

    Restores(Database database) {
        this.database = database;
    }

    void start(
            @Observes @Priority(Interceptor.Priority.PLATFORM_BEFORE) StartupEvent startup,
            Config config,
            Clock clock,
            AfterRestore step) {
        config.getOptionalValue("tarn.restore.time", String.class)
                .ifPresent(time -> apply(parse(time, clock.instant()), step));
        readApplied();
    }

    static Restore parse(String setting, Instant now) {
        try {
            Instant time = Instant.parse(setting);
            if (time.isAfter(now.plus(CLOCKS_MAY_DIFFER))) {
                throw new IllegalArgumentException(
                        "TARN_RESTORE_TIME is %s, which is still to come: check it, and this host's clock."
                                .formatted(time));
            }
            return new Restore(time);
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException(
                    "TARN_RESTORE_TIME must be a time such as 2027-01-31T09:30:00Z, and is '" + setting + "'.", e);
        }
    }

    /** Blocks. Does nothing for a restore that is no later than one that has been applied. */
    public void apply(Restore restore, AfterRestore step) {
        database.transact(transaction -> transaction
                        .lock("restore")
                        .chain(() -> Restore.latest(transaction))
                        .call(latest -> latest.isPresent()
                                        && !restore.time().isAfter(latest.get().time())
                                ? Uni.createFrom().voidItem()
                                : record(transaction, restore).call(() -> step.apply(transaction, restore))))
                .await()
                .indefinitely();
        readApplied();
    }

    /** Whether this time lies before the moment at which the service took up its work after the latest restore. */
    public boolean precedesRestore(Instant time) {
        return time.isBefore(applied);
    }

    private static Uni<Integer> record(Transaction transaction, Restore restore) {
        transaction.afterCommit(() -> LOG.infof("Going on from the restore of %s", restore.time()));
        return transaction.execute(
                "insert into restore values ($1, $2, $3)",
                restore.time().atOffset(ZoneOffset.UTC),
                restore.firstNumber(),
                transaction.now().atOffset(ZoneOffset.UTC));
    }

    private void readApplied() {
        applied = database.transact(
                        transaction -> transaction.select("select apply_time from restore order by time desc limit 1"))
                .map(rows -> rows.isEmpty() ? Instant.MIN : ((OffsetDateTime) rows.get(0)[0]).toInstant())
                .await()
                .indefinitely();
    }
}
