package io.tarn.event.usage;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import javax.sql.DataSource;

/**
 * One blocking transaction of the history's. It goes by JDBC, on the history's own threads, so that it can stream more
 * rows than fit in memory, and takes none of the connections that events need.
 */
final class Sql {
    private static final int ROWS_A_FETCH = 1_000;
    /** The classes of SQLSTATE for a lost connection, an idle transaction, a deadlock, a full disk and a shutdown. */
    private static final List<String> PASSING = List.of("08", "25P03", "40", "53", "57");

    private final Connection connection;

    private Sql(Connection connection) {
        this.connection = connection;
    }

    interface RowTaker {
        void take(ResultSet row) throws SQLException;
    }

    static final class Failure extends RuntimeException {
        private static final long serialVersionUID = 1;
        /** The same work may succeed later. */
        final boolean passing;

        private Failure(SQLException cause) {
            super(cause);
            String state = cause.getSQLState();
            passing = state == null || PASSING.stream().anyMatch(state::startsWith);
        }
    }

    static <T> T transact(DataSource database, Function<Sql, T> work) {
        try (Connection connection = database.getConnection()) {
            connection.setAutoCommit(false);
            try {
                T result = work.apply(new Sql(connection));
                connection.commit();
                return result;
            } finally {
                connection.rollback();
            }
        } catch (SQLException e) {
            throw new Failure(e);
        }
    }

    int execute(String statement, Object... parameters) {
        try (PreparedStatement prepared = prepare(statement, parameters)) {
            prepared.execute();
            return prepared.getUpdateCount();
        } catch (SQLException e) {
            throw new Failure(e);
        }
    }

    void stream(RowTaker taker, String query, Object... parameters) {
        try (PreparedStatement prepared = prepare(query, parameters);
                ResultSet rows = prepared.executeQuery()) {
            while (rows.next()) {
                taker.take(rows);
            }
        } catch (SQLException e) {
            throw new Failure(e);
        }
    }

    /** The first column of each row, where it is not null. */
    <T> List<T> list(Class<T> type, String query, Object... parameters) {
        List<T> found = new ArrayList<>();
        stream(
                row -> {
                    Object value = row.getObject(1);
                    if (value != null) {
                        found.add(type.cast(value));
                    }
                },
                query,
                parameters);
        return found;
    }

    private PreparedStatement prepare(String statement, Object... parameters) throws SQLException {
        PreparedStatement prepared = connection.prepareStatement(statement);
        prepared.setFetchSize(ROWS_A_FETCH);
        for (int i = 0; i < parameters.length; i++) {
            prepared.setObject(i + 1, parameters[i]);
        }
        return prepared;
    }
}
