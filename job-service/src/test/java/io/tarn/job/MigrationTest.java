package io.tarn.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.util.Durations;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.Accelerator;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.ReadJobLogRequest;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.kit.rules.Times;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Retentions;
import io.tarn.kit.testing.RealServers;
import io.tarn.kit.testing.TestServers;
import jakarta.inject.Inject;
import java.net.URL;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.junit.jupiter.api.Test;

/** Jobs that were stored before there were gangs and arrays are migrated in a database of their own, and then served. */
@QuarkusTest
@QuarkusTestResource(RealServers.class)
class MigrationTest {
    private static final String BEFORE_GANGS = """
            insert into job
            select pool || id, pool, sequence, 'user-id', 'ann', 'trace', '2026-01-01Z', 40, null, 0, cpu, 1024, gpu, false, '{}',
                true, '', state, runs, requeues, message, '', pool || node, node, devices::integer[], code, bytes,
                started::timestamptz, ended::timestamptz
            from (select ?::text as pool) as given, (values
                ('failed', 1, 1000, 1000, 'FAILED', 1, 0, '', 'a', '{0}', 3, 12, '2026-01-02Z', (now() - interval '30 days')::text),
                ('running', 2, 1000, 1000, 'RUNNING', 1, 0, '', 'a', '{0}', null, 0, '2026-01-04Z', null),
                ('stopping', 3, 500, 0, 'STOPPING', 1, 0, 'It was cancelled.', 'a', '{}', null, 0, null, null),
                ('requeued', 4, 2000, 2000, 'QUEUED', 1, 1, 'It was requeued.', null, '{0,1}', null, 5, null, null),
                ('queued', 5, 2000, 0, 'QUEUED', 0, 0, '', null, '{}', null, 0, null, null)
            ) as old (id, sequence, cpu, gpu, state, runs, requeues, message, node, devices, code, bytes, started, ended)""";
    private static final Duration LIMIT = Duration.ofDays(3650).minusMillis(500);

    @TestHTTPResource
    URL url;

    @Inject
    Database database;

    private FakePool pool;

    @Test
    void queuedRunningAndEndedJobsGoOnFromWhereTheyWere() throws SQLException {
        pool = new FakePool(url);
        storeMigratedJobs();

        Job failed = pool.get(old("failed"));
        assertThat(tuple(
                        failed.getState(),
                        failed.getExitCode(),
                        failed.getNodes(0),
                        failed.getCommand(0),
                        failed.getQueue(),
                        failed.getNodeCount()))
                .isEqualTo(tuple(Job.State.FAILED, 3, "a", "true", "default", 1));
        assertThat(pool.jobs.readJobLog(log(failed)).next().getOmittedBytes())
                .as("its log, of which none is stored")
                .isEqualTo(12);
        Job requeued = pool.get(old("requeued"));
        assertThat(tuple(requeued.getQueuePosition(), requeued.getRequeues(), requeued.getNodesCount()))
                .isEqualTo(tuple(1, 1, 0));
        Instant free = Instant.parse("2026-01-04T00:00:00Z").plus(LIMIT);
        assertThat(Times.fromProto(requeued.getEstimatedStartTime())).isEqualTo(free);
        assertThat(Times.fromProto(pool.get(old("queued")).getEstimatedStartTime()))
                .isEqualTo(free.plus(LIMIT));
        Job beside = pool.submit(
                pool.job().setResources(FakePool.cpus("0.5").setGpu("1")).setTimeLimit(Durations.fromSeconds(1)));
        assertThat(beside.getRanks(0).getAcceleratorsList())
                .map(Accelerator::getIndex)
                .containsExactly(1);

        Stream.of(beside, old("stopping"), old("running")).forEach(job -> pool.exit(job, 1, 0));
        assertThat(pool.assigned(requeued, 1).get(0).getSpec().getRunId()).isEqualTo(requeued.getId() + "-2");
        assertThat(pool.get(old("stopping")).getState()).isEqualTo(Job.State.CANCELLED);
        assertThat(pool.get(old("running")).getState()).isEqualTo(Job.State.SUCCEEDED);
    }

    private void storeMigratedJobs() throws SQLException {
        var released = TestServers.shared().freshDatabase();
        FluentConfiguration flyway = Flyway.configure()
                .dataSource(released.jdbcUrl(), released.user(), released.password())
                .locations("db/kit", "db/known-pools", "db/job-service");
        flyway.target("202612250003").load().migrate();
        try (Connection connection = released.connect();
                PreparedStatement jobs = connection.prepareStatement(BEFORE_GANGS);
                PreparedStatement requests = connection.prepareStatement(
                        "insert into job_request select id, case state when 'STOPPING' then ?::bytea else ? end from job");
                Statement sql = connection.createStatement()) {
            SubmitJobRequest.Builder request =
                    pool.job().addCommand("x".repeat(300)).setPriority(-1).putEnvironment("A", "b");
            jobs.setString(1, pool.id);
            jobs.execute();
            requests.setBytes(1, request.build().toByteArray());
            requests.setBytes(
                    2,
                    request.setTimeLimit(Durations.fromMillis(LIMIT.toMillis()))
                            .build()
                            .toByteArray());
            requests.execute();

            flyway.target("latest").load().migrate();

            assertThat(Retentions.start(flyway.getDataSource())).isCloseTo(Instant.now(), within(1, ChronoUnit.HOURS));
            for (String table : List.of("job", "job_request")) {
                ResultSet rows = sql.executeQuery("select json_agg(" + table + ") from " + table);
                assertThat(rows.next()).isTrue();
                String json = rows.getString(1);
                database.transact(transaction -> transaction.execute(
                                "insert into " + table + " select * from json_populate_recordset(null::" + table
                                        + ", $1::text::json)",
                                json))
                        .await()
                        .indefinitely();
            }
        }
        pool.restart(database);
    }

    private Job old(String name) {
        return Job.newBuilder().setId(pool.id + name).build();
    }

    private ReadJobLogRequest log(Job job) {
        return ReadJobLogRequest.newBuilder()
                .setProject(pool.project)
                .setPool("train")
                .setJob(job.getId())
                .build();
    }
}
