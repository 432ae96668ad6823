package io.tarn.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.kit.testing.TestServers;
import io.tarn.local.servers.Database;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.junit.jupiter.api.Test;

class MigrationTest {
    private static final String BEFORE_OPERATIONS = """
            insert into machine values ('m', 'gpu-1', 'digest', 'IN_POOL', 'gpu', '', null, null, true, now(), now());
            insert into seat values ('s', 'p', 'lab', 'train', 'gpu', 'PAY_PER_USE', false, true, now());
            insert into node values ('n', 's', 'm', 'p', 'gpu-1', 'ABNORMAL', true, now());
            insert into run select id, id, 1, 'p', 'n', 'm', 'user', null, cpu, 1, 0, false, 'trace', true, null, now(), ended
            from (values ('a', 2000, null), ('b', 1000, now()), ('c', 500, null)) as old (id, cpu, ended)""";

    @Test
    void runningJobsGetCpuSlotsAndABrokenNodeAFaultTime() throws SQLException {
        Database database = TestServers.shared().freshDatabase();
        FluentConfiguration flyway = Flyway.configure()
                .dataSource(database.jdbcUrl(), database.user(), database.password())
                .locations("db/kit", "db/known-pools", "db/node-service");
        flyway.target("202612260800").load().migrate();
        try (Connection connection = database.connect();
                Statement sql = connection.createStatement()) {
            sql.execute(BEFORE_OPERATIONS);

            flyway.target("latest").load().migrate();

            ResultSet row = sql.executeQuery(
                    "select (select string_agg(id || cpu_slots::text, ' ' order by id) from run), fault_time from node");
            assertThat(row.next()).isTrue();
            assertThat(row.getString(1)).isEqualTo("a{0,1} b{} c{2}");
            assertThat(row.getTimestamp(2)).isNotNull();
        }
    }
}
