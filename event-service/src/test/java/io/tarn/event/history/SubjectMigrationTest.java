package io.tarn.event.history;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.util.Timestamps;
import io.tarn.api.v1.Event;
import io.tarn.kit.testing.TestServers;
import io.tarn.local.servers.Database;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.junit.jupiter.api.Test;

class SubjectMigrationTest {
    private static final Event JOB = Event.newBuilder()
            .setType(Event.Type.WARNING)
            .setCause("JobStatusChange")
            .setMessage("Job 7 is FAILED.")
            .setTime(Timestamps.fromMillis(1_798_000_000_123L))
            .setSubject("7")
            .setNewState("FAILED")
            .build();
    private static final List<Event> STORED = List.of(
            JOB,
            JOB.toBuilder().setMessage("2ü".repeat(9_000)).setSubject("训练-1").build(),
            JOB.toBuilder().clearMessage().setSubject("n".repeat(200)).build(),
            JOB.toBuilder().clearSubject().build());

    @Test
    void storedEventsGetTheirSubjectsAndOneSubjectsAreFoundByIndex() throws SQLException {
        Database database = TestServers.shared().freshDatabase();
        FluentConfiguration flyway = Flyway.configure()
                .dataSource(database.jdbcUrl(), database.user(), database.password())
                .locations("db/kit", "db/known-pools", "db/event-service");
        flyway.target("202612290235").load().migrate();
        try (Connection connection = database.connect();
                Statement sql = connection.createStatement()) {
            for (int index = 0; index < STORED.size(); index++) {
                store(connection, "old", index, index, STORED.get(index));
            }
            store(connection, "busy", 1, 20_000, JOB);

            flyway.target("latest").load().migrate();

            assertThat(column(sql, "select subject from pool_event where pool_id = 'old' order by cursor"))
                    .isEqualTo(STORED.stream().map(Event::getSubject).toList());
            sql.execute("analyze pool_event");
            assertThat(String.join("\n", column(sql, """
                            explain select * from pool_event where pool_id = 'busy' and subject = '8' and cursor > 0
                            order by cursor desc limit 101"""))).contains("pool_event_pool_id_subject_cursor_idx");
        }
    }

    private static void store(Connection connection, String poolId, int first, int last, Event event)
            throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement(
                "insert into pool_event select ?, generate_series(?, ?), 'JobStatusChange', 'WARNING', now(), ?")) {
            insert.setString(1, poolId);
            insert.setInt(2, first);
            insert.setInt(3, last);
            insert.setBytes(4, event.toByteArray());
            insert.execute();
        }
    }

    private static List<String> column(Statement sql, String query) throws SQLException {
        List<String> values = new ArrayList<>();
        try (ResultSet rows = sql.executeQuery(query)) {
            while (rows.next()) {
                values.add(rows.getString(1));
            }
        }
        return values;
    }
}
