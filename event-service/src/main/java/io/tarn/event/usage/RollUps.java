package io.tarn.event.usage;

import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.jboss.logging.Logger;

/**
 * Writes the blocks that are {@link Due}, each whole and from the tier below, so that doing one twice changes nothing. It
 * also drops what is no longer kept.
 */
@Singleton
final class RollUps {
    private static final Logger LOG = Logger.getLogger(RollUps.class);
    private static final int INTERVAL_SECONDS = 5;
    private static final int PRUNING_SECONDS = 60;
    private static final int ROWS_A_WRITE = 500;

    private final DataSource database;
    private final Retention retention;
    private final Clock clock;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "usage-roll-ups"));
    private volatile long overdue;

    RollUps(DataSource database, Retention retention, Clock clock, MeterRegistry metrics) {
        this.database = database;
        this.retention = retention;
        this.clock = clock;
        metrics.gauge("tarn.usage.roll.up.lag.seconds", this, rollUps -> (double) rollUps.overdue);
    }

    @Produces
    static Retention retention(UsageSettings settings) {
        return new Retention(
                settings.lateness(),
                settings.detailRetention(),
                settings.fiveMinuteRetention(),
                settings.hourlyRetention());
    }

    void start(@Observes StartupEvent startup) {
        every(INTERVAL_SECONDS, "roll usage up", this::rollUpAllDue);
        every(PRUNING_SECONDS, "drop old usage", this::prune);
    }

    void stop(@Observes ShutdownEvent shutdown) {
        thread.shutdownNow();
    }

    private void every(int seconds, String name, Runnable chore) {
        var unused = thread.scheduleWithFixedDelay(
                () -> {
                    try {
                        chore.run();
                    } catch (RuntimeException e) {
                        LOG.warnf("Could not %s: %s", name, e.toString());
                    }
                },
                seconds,
                seconds,
                TimeUnit.SECONDS);
    }

    synchronized void rollUpAllDue() {
        boolean more = true;
        while (more && !thread.isShutdown()) {
            more = Sql.transact(database, this::rollUpNext);
        }
    }

    /** Nothing goes that a roll-up has yet to read, however long this service was down. */
    synchronized void prune() {
        long now = clock.instant().getEpochSecond();
        Partitions.SAMPLES.dropBefore(database, Math.min(retention.oldestSample(now), oldestDue(Tier.DETAIL)));
        for (Tier tier : Tier.values()) {
            long needed = tier == Tier.HOURLY ? now : oldestDue(tier.coarser());
            Partitions.of(tier).dropBefore(database, Math.min(retention.oldest(tier, now), needed));
        }
    }

    /** The start of the oldest span of a tier that is marked, or will be once a finer one is done. */
    private long oldestDue(Tier tier) {
        return Sql.transact(
                        database,
                        sql -> sql.list(Long.class, "select min(time) from usage_due where tier <= ?", tier.level))
                .stream()
                .map(time -> Tier.floor(time, tier.span))
                .findFirst()
                .orElse(Long.MAX_VALUE);
    }

    private boolean rollUpNext(Sql sql) {
        long now = clock.instant().getEpochSecond();
        overdue = sql.list(Long.class, "select min(due_time) from usage_due").stream()
                .mapToLong(time -> Math.max(0, now - time))
                .sum();
        Optional<Due> next = Due.take(sql, now);
        next.ifPresent(due -> rollUp(sql, due));
        return next.isPresent();
    }

    private static void rollUp(Sql sql, Due due) {
        Tier tier = due.tier();
        Partitions.of(tier).ensure(sql, due.time());
        Writer writer = new Writer(sql, due);
        if (tier == Tier.DETAIL) {
            Minute minute = new Minute(due.time(), any -> true, writer::add);
            sql.stream(History.samplesInto(minute), """
                    select pool_id, node, slot, totals, devices, runs from usage_sample
                    where project = ? and time = ? order by pool_id, node""", due.project(), due.time());
            minute.finish();
        } else {
            sql.stream(
                    row -> writer.add(
                            new Subject(row.getString(1), row.getString(2)),
                            Packing.block(tier.finer(), row.getLong(3), row.getBytes(4))),
                    "select pool_id, subject, time, block from " + tier.finer().table()
                            + " where project = ? and time >= ? and time < ? order by pool_id, subject, time",
                    due.project(),
                    due.time(),
                    due.time() + tier.span);
        }
        writer.finish();
        if (tier != Tier.HOURLY) {
            new Due(tier.coarser(), due.project(), Tier.floor(due.time(), tier.coarser().span)).mark(sql);
        }
    }

    /** Takes each subject's finer blocks together, and writes one row for the subject. */
    private static final class Writer {
        private final Sql sql;
        private final Due due;
        private final List<Subject> subjects = new ArrayList<>();
        private final List<byte[]> blocks = new ArrayList<>();
        private Subject subject = Subject.whole("");
        private Block block;

        Writer(Sql sql, Due due) {
            this.sql = sql;
            this.due = due;
            this.block = Block.of(due.tier(), due.time());
        }

        void add(Subject next, Block finer) {
            if (!next.equals(subject)) {
                finishSubject();
                subject = next;
            }
            block.add(finer);
        }

        void finish() {
            finishSubject();
            write();
        }

        private void finishSubject() {
            if (!block.columns().isEmpty()) {
                subjects.add(subject);
                blocks.add(Packing.pack(block));
                block = Block.of(due.tier(), due.time());
            }
            if (subjects.size() == ROWS_A_WRITE) {
                write();
            }
        }

        private void write() {
            sql.execute(
                    """
                    insert into %s as stored (project, time, pool_id, subject, block)
                    select ?, ?, * from unnest(?::text[], ?::text[], ?::bytea[])
                    on conflict (project, pool_id, subject, time) do update set block = excluded.block
                    where stored.block <> excluded.block""".formatted(due.tier().table()),
                    due.project(),
                    due.time(),
                    subjects.stream().map(Subject::poolId).toArray(String[]::new),
                    subjects.stream().map(Subject::key).toArray(String[]::new),
                    blocks.toArray(byte[][]::new));
            subjects.clear();
            blocks.clear();
        }
    }
}
