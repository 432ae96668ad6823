package io.tarn.kit.testing;

import io.tarn.local.servers.Database;
import io.tarn.local.servers.Realm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Real PostgreSQL, Kafka and Keycloak, shared by every test of a build: in containers where a Docker engine answers,
 * and otherwise those that {@code tarn up} embeds. They go when Maven ends, unless TARN_TEST_SERVERS names a folder:
 * then they are kept there, running, for later builds.
 *
 * <p>Nothing is cleaned between tests. A test takes a fresh database and topic prefix, and names of its own for users
 * and projects.
 */
public final class TestServers {
    private static @Nullable TestServers shared;

    private final Endpoints endpoints;

    private TestServers(Endpoints endpoints) {
        this.endpoints = endpoints;
    }

    public static synchronized TestServers shared() {
        try {
            if (shared == null) {
                shared = new TestServers(HolderLauncher.findOrStart());
            }
            return shared;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** A name that no other test has, fit for a user, a project, a pool or a topic. */
    public static String uniqueName(String start) {
        return start + "-" + UUID.randomUUID().toString().substring(0, 8);
    }

    /** An empty database, owned by a role of its own. */
    public Database freshDatabase() {
        Database database = endpoints
                .postgres()
                .sibling(uniqueName("test").replace('-', '_'), UUID.randomUUID().toString());
        try {
            endpoints.postgres().create(database);
        } catch (SQLException e) {
            throw new IllegalStateException("No database could be made on " + endpoints.postgres(), e);
        }
        return database;
    }

    public Map<String, String> kafkaProperties() {
        return Map.copyOf(endpoints.kafka());
    }

    public String issuer() {
        return endpoints.realm().issuer();
    }

    public String gatewaySecret() {
        return endpoints.realm().gatewaySecret();
    }

    /** A service's settings as configuration properties, with a fresh database and topic prefix. */
    public Map<String, String> serviceProperties() {
        Database database = freshDatabase();
        Map<String, String> properties = new TreeMap<>();
        properties.put("tarn.database.url", database.url());
        properties.put("tarn.database.user", database.user());
        properties.put("tarn.database.password", database.password());
        kafkaProperties().forEach((name, value) -> properties.put("kafka." + name, value));
        properties.put("tarn.kafka.prefix", uniqueName("test") + ".");
        properties.put("tarn.oidc.issuer", issuer());
        properties.put("tarn.oidc.client-secret", gatewaySecret());
        return properties;
    }

    /** The settings that point {@code tarn up} at these servers, with fresh databases and topics. */
    public Map<String, String> installationEnvironment() {
        Map<String, String> environment = new TreeMap<>();
        environment.put("TARN_POSTGRES_URL", endpoints.postgres().url());
        environment.put("TARN_POSTGRES_USER", endpoints.postgres().user());
        environment.put("TARN_POSTGRES_PASSWORD", endpoints.postgres().password());
        environment.put("TARN_POSTGRES_PREFIX", uniqueName("test").replace('-', '_') + "_");
        kafkaProperties()
                .forEach((name, value) -> environment.put(
                        "TARN_KAFKA_" + name.toUpperCase(Locale.ROOT).replace('.', '_'), value));
        environment.put("TARN_KAFKA_PREFIX", uniqueName("test") + ".");
        environment.put("TARN_OIDC_ISSUER", issuer());
        environment.put("TARN_OIDC_CLIENT_SECRET", gatewaySecret());
        environment.put("TARN_OIDC_ADMIN_SECRET", endpoints.realm().adminSecret());
        return environment;
    }

    public String platformAdminToken() {
        return KeycloakUsers.clientToken(
                endpoints.realm(), Realm.ADMIN_CLIENT, endpoints.realm().adminSecret());
    }

    public String gatewayToken() {
        return KeycloakUsers.gatewayToken(endpoints.realm());
    }

    /** Makes the user and the project if they are new, and adds the role to those that the user has. */
    public synchronized String token(String user, String project, String role) {
        KeycloakUsers users = new KeycloakUsers(endpoints.realm());
        users.grant(user, project, role);
        return users.signIn(user);
    }

    /** Makes the user if they are new, and adds a role of the installation, such as billing-reader. */
    public synchronized String tokenWithRealmRole(String user, String role) {
        KeycloakUsers users = new KeycloakUsers(endpoints.realm());
        users.grantRealmRole(user, role);
        return users.signIn(user);
    }

    /** A token with the roles that the user has now: none, if they are new. */
    public synchronized String token(String user) {
        KeycloakUsers users = new KeycloakUsers(endpoints.realm());
        users.ensureUser(user);
        return users.signIn(user);
    }
}
