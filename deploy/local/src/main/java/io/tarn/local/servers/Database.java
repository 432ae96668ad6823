package io.tarn.local.servers;

import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Properties;
import org.postgresql.PGConnection;

/**
 * A PostgreSQL database and the account that uses it.
 *
 * @param url such as postgresql://127.0.0.1:5432/name
 */
public record Database(String url, String user, String password) {

    public String jdbcUrl() {
        return "jdbc:" + url;
    }

    public Connection connect() throws SQLException {
        Properties properties = new Properties();
        properties.putAll(Map.of("user", user, "password", password, "loginTimeout", "20"));
        return DriverManager.getConnection(jdbcUrl(), properties);
    }

    /** The database of this name on the same server, with a role of the same name. */
    public Database sibling(String name, String itsPassword) {
        URI server = URI.create(url);
        String query = server.getRawQuery() == null ? "" : "?" + server.getRawQuery();
        return new Database("postgresql://" + server.getRawAuthority() + "/" + name + query, name, itsPassword);
    }

    /** Makes a sibling and its role unless they exist. No other role may connect to it. */
    public void create(Database sibling) throws SQLException {
        try (Connection connection = connect();
                Statement sql = connection.createStatement()) {
            PGConnection postgres = connection.unwrap(PGConnection.class);
            String name = postgres.escapeIdentifier(sibling.user);
            if (!exists(connection, "select from pg_roles where rolname = ?", sibling.user)) {
                connection.setAutoCommit(false);
                sql.execute("create role " + name + " login");
                // Hashed here, so that the password reaches no server log.
                postgres.alterUserPassword(sibling.user, sibling.password.toCharArray(), "scram-sha-256");
                // An administrator who is no superuser may give a database only to a role that they are in.
                sql.execute("grant " + name + " to current_user");
                connection.setAutoCommit(true);
            }
            if (!exists(connection, "select from pg_database where datname = ?", sibling.user)) {
                sql.execute("create database " + name + " owner " + name + " encoding 'UTF8' template template0");
            }
            sql.execute("revoke all on database " + name + " from public");
        }
    }

    private static boolean exists(Connection connection, String query, String name) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            statement.setString(1, name);
            try (ResultSet rows = statement.executeQuery()) {
                return rows.next();
            }
        }
    }

    @Override
    public String toString() {
        return url + " as " + user;
    }
}
