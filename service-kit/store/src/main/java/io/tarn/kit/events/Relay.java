package io.tarn.kit.events;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.tarn.kit.api.Trace;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.jboss.logging.Logger;

/**
 * Moves the outbox to Kafka, on a thread of its own. A commit wakes it; it polls only for what a replica that died has
 * left behind. Rows are deleted in a transaction that commits once Kafka has them, so each is sent at least once. A
 * second replica's relay waits on those rows' locks, which keeps the order.
 */
@Singleton
final class Relay {
    private static final Logger LOG = Logger.getLogger(Relay.class);
    private static final Duration SAFETY_NET = Duration.ofSeconds(2);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(500);
    private static final long MILLIS_AN_EVENT = 3;
    private static final long LONGEST_GATHERING_MILLIS = 100;
    private static final int LARGEST_BATCH = 1_000;
    private static final int BATCH_BYTES = 4 << 20;

    /** Losing this commit in a crash only repeats events, so it need not wait for the disk. */
    private static final String TAKE_BATCH = """
            with oldest as (
                select position, octet_length(data) as bytes from outbox order by position limit %d for update),
            measured as (
                select position, sum(bytes) over (order by position) - bytes as bytes_before from oldest),
            taken as (
                delete from outbox where position = any (array (select position from measured where bytes_before < %d))
                returning *)
            select id, topic, key, type, time, trace, data, set_config('synchronous_commit', 'off', true)
            from taken order by position""".formatted(LARGEST_BATCH, BATCH_BYTES);

    private final DataSource database;
    private final Broker broker;
    private final Counter sent;
    private final Counter failures;
    private final Semaphore wakeUps = new Semaphore(1);
    private final Thread thread = new Thread(this::run, "outbox-relay");
    private volatile boolean topicsExist;

    Relay(DataSource database, Broker broker, MeterRegistry metrics) {
        this.database = database;
        this.broker = broker;
        this.sent = metrics.counter("tarn.outbox.sent");
        this.failures = metrics.counter("tarn.outbox.failures");
    }

    void start(@Observes StartupEvent startup) {
        thread.setDaemon(true);
        thread.start();
    }

    void stop(@Observes ShutdownEvent shutdown) {
        thread.interrupt();
    }

    void wake() {
        wakeUps.release();
    }

    boolean topicsExist() {
        return topicsExist;
    }

    private void run() {
        try {
            while (true) {
                var unused = wakeUps.tryAcquire(SAFETY_NET.toMillis(), TimeUnit.MILLISECONDS);
                wakeUps.drainPermits();
                relayOrPause();
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    private void relayOrPause() throws InterruptedException {
        try {
            if (!topicsExist) {
                broker.createTopics();
                topicsExist = true;
            }
            gatherAfter(relayBatch());
        } catch (SQLException | ExecutionException | RuntimeException e) {
            failures.increment();
            LOG.warnf("Events wait in the outbox: %s", e.toString());
            Thread.sleep(PAUSE_AFTER_FAILURE.toMillis());
            wake();
        }
    }

    /** Gives the number of events sent, or 0 if a backlog remains. */
    private int relayBatch() throws SQLException, InterruptedException, ExecutionException {
        try (Connection connection = database.getConnection()) {
            connection.setAutoCommit(false);
            try {
                List<Envelope> batch = take(connection);
                broker.sendInOrder(batch.stream().map(broker::toRecord).toList())
                        .get();
                connection.commit();
                sent.increment(batch.size());
                if (batch.size() == LARGEST_BATCH
                        || batch.stream()
                                        .mapToLong(envelope -> envelope.data().length)
                                        .sum()
                                >= BATCH_BYTES) {
                    wake();
                    return 0;
                }
                return batch.size();
            } finally {
                connection.rollback();
            }
        }
    }

    /**
     * Every batch costs Kafka and each reader a commit, whatever its size. So the busier the service has just been, the
     * longer the next batch gathers, while an event that comes alone is sent at once.
     */
    private static void gatherAfter(int eventsSent) throws InterruptedException {
        Thread.sleep(Math.min(eventsSent * MILLIS_AN_EVENT, LONGEST_GATHERING_MILLIS));
    }

    private static List<Envelope> take(Connection connection) throws SQLException {
        List<Envelope> batch = new ArrayList<>();
        try (PreparedStatement statement = connection.prepareStatement(TAKE_BATCH);
                ResultSet rows = statement.executeQuery()) {
            while (rows.next()) {
                batch.add(new Envelope(
                        rows.getString("id"),
                        rows.getString("topic"),
                        rows.getString("key"),
                        rows.getString("type"),
                        rows.getObject("time", OffsetDateTime.class).toInstant(),
                        new Trace(rows.getString("trace")),
                        rows.getBytes("data")));
            }
        }
        return batch;
    }
}
