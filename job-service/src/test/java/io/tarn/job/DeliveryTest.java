package io.tarn.job;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.Node;
import io.tarn.events.v1.NodeChanged;
import io.tarn.events.v1.RunEnded;
import io.tarn.events.v1.StopAsked;
import io.tarn.kit.api.Trace;
import io.tarn.kit.store.Database;
import io.tarn.kit.testing.RealServers;
import io.tarn.kit.testing.ServiceProbe;
import jakarta.inject.Inject;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The kit's inbox and outbox, in a real service. */
@QuarkusTest
@QuarkusTestResource(RealServers.class)
class DeliveryTest {
    private static final String IDLE_LIMIT = "select current_setting('idle_in_transaction_session_timeout')";

    @TestHTTPResource
    URL url;

    @Inject
    Database database;

    @Inject
    DataSource relayDatabase;

    @Inject
    Flyway migrations;

    private FakePool pool;

    @BeforeEach
    void makeAPool() {
        pool = new FakePool(url);
    }

    @Test
    void aReplicaThatHangsInATransactionLosesItsLocks() throws SQLException {
        assertThat(database.transact(transaction -> transaction.select(IDLE_LIMIT))
                        .await()
                        .indefinitely())
                .containsExactly(new Object[] {"30s"});
        assertThat(idleLimitOf(relayDatabase)).isEqualTo("30s");
    }

    @Test
    void aLongMigrationKeepsItsLock() throws SQLException {
        assertThat(idleLimitOf(migrations.getConfiguration().getDataSource())).isEqualTo("0");
    }

    private static String idleLimitOf(DataSource source) throws SQLException {
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(IDLE_LIMIT)) {
            return row.next() ? row.getString(1) : "";
        }
    }

    @Test
    void aRepeatedEventIsAppliedOnce() {
        NodeChanged.Builder broken = NodeChanged.newBuilder()
                .setPoolId(pool.id)
                .setNodeId(pool.id + "a")
                .setName("a")
                .setState(Node.State.ABNORMAL);
        var event = pool.probe.tell(pool.id, broken);
        pool.node("a", Node.State.AVAILABLE);
        pool.probe.tell(event);
        pool.node("b", Node.State.AVAILABLE);

        until(() -> pool.jobs.submitJob(pool.job().addAskedNodes("b").build()), job -> true);
        assertThat(pool.jobs.submitJob(pool.job().addAskedNodes("a").build()).getState())
                .isEqualTo(Job.State.STARTING);
    }

    @Test
    void anUnreadableRecordIsSetAsideAndThoseBehindItAreApplied() {
        var good = pool.probe.toRecord(
                io.tarn.kit.events.Event.of(pool.id, RunEnded.getDefaultInstance(), Trace.start(), Instant.now()));
        pool.probe.send(new ProducerRecord<>(
                good.topic(), null, pool.id, "{not json".getBytes(StandardCharsets.UTF_8), good.headers()));
        pool.probe.send(new ProducerRecord<>(good.topic(), pool.id, new byte[0]));
        pool.settle();

        assertThat(pool.probe.records("tarn.dead-letters.v1", pool.id))
                .map(letter -> ServiceProbe.header(letter, "tarn_reader"))
                .containsExactly("job-service", "job-service");
    }

    @Test
    void aBatchThatFailsIsTriedAgainAndNotSetAside() {
        Job job = pool.submit("1");
        sql("alter table job add constraint outage check (id <> '" + job.getId() + "' or end_time is null) not valid");
        double failures = failures();
        pool.probe.tell(pool.id, pool.ended(job, 1, RunEnded.Cause.EXITED));
        eventually(() -> assertThat(failures()).isGreaterThan(failures));
        sql("alter table job drop constraint outage");

        pool.await(job, Job.State.SUCCEEDED);
        assertThat(pool.submit("2").getState()).isEqualTo(Job.State.STARTING);
        assertThat(pool.submit("1").getState()).isEqualTo(Job.State.QUEUED);
        assertThat(pool.probe.records("tarn.dead-letters.v1", pool.id)).isEmpty();
    }

    @Test
    void eventsLeaveInOrderAndOnlyIfTheirTransactionCommits() {
        String key = UUID.randomUUID().toString();
        assertThatThrownBy(() -> database.transact(transaction -> {
                            transaction.raise(
                                    key,
                                    StopAsked.newBuilder().setRunId("never").build(),
                                    Trace.start());
                            return transaction.execute("select 1 / 0");
                        })
                        .await()
                        .indefinitely())
                .hasMessageContaining("division by zero");
        List<String> raised =
                IntStream.range(0, 2_500).mapToObj(Integer::toString).toList();
        database.transact(transaction -> {
                    raised.forEach(id -> transaction.raise(
                            key, StopAsked.newBuilder().setRunId(id).build(), Trace.start()));
                    return Uni.createFrom().voidItem();
                })
                .await()
                .indefinitely();

        eventually(() -> assertThat(pool.probe.heard(key, StopAsked.getDefaultInstance()))
                .map(StopAsked::getRunId)
                .isEqualTo(raised));
    }

    @Inject
    MeterRegistry metrics;

    private double failures() {
        return metrics.counter("tarn.inbox.failures").count();
    }

    private void sql(String statement) {
        database.transact(transaction -> transaction.execute(statement)).await().indefinitely();
    }
}
