package io.tarn.local;

import io.tarn.local.home.Layout;
import io.tarn.local.home.LocalFailure;
import io.tarn.local.home.Ports;
import io.tarn.local.home.Settings;
import io.tarn.local.listening.Listening;
import io.tarn.local.listening.ServerCertificate;
import io.tarn.local.processes.Program;
import io.tarn.local.servers.Database;
import io.tarn.local.servers.Kafka;
import io.tarn.local.servers.Keycloak;
import io.tarn.local.servers.Postgres;
import io.tarn.local.servers.Realm;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** An installation's PostgreSQL, Kafka and Keycloak: each the existing server that its settings name, or embedded. */
record Servers(Layout home, Settings settings, Ports ports) {
    private static final String POSTGRES_URL = "TARN_POSTGRES_URL";
    private static final String POSTGRES_PREFIX = "TARN_POSTGRES_PREFIX";
    private static final String KAFKA_SERVERS = "TARN_KAFKA_BOOTSTRAP_SERVERS";
    private static final String ISSUER = "TARN_OIDC_ISSUER";

    boolean embeds(String server) {
        Map<String, String> existing =
                Map.of(Postgres.NAME, POSTGRES_URL, Kafka.NAME, KAFKA_SERVERS, Keycloak.NAME, ISSUER);
        return !settings.values().containsKey(existing.getOrDefault(server, ""));
    }

    /** Those of these servers that are embedded, and so can be waited for. */
    List<String> embedded(String... servers) {
        return List.of(servers).stream().filter(this::embeds).toList();
    }

    List<Program> programs(Path built) {
        List<Program> programs = new ArrayList<>();
        if (embeds(Postgres.NAME)) {
            programs.add(new Postgres(home, ports, built.resolve(Postgres.NAME), databases()));
        }
        if (embeds(Kafka.NAME)) {
            programs.add(new Kafka(home, ports, built.resolve(Kafka.NAME), settings));
        }
        if (embeds(Keycloak.NAME)) {
            programs.add(new Keycloak(
                    home,
                    ports,
                    built.resolve(Keycloak.NAME),
                    database(Keycloak.NAME),
                    embedded(Postgres.NAME),
                    settings));
        }
        return programs;
    }

    /** The embedded server makes its own, once it is up. */
    void createDatabasesOnExistingServer() {
        if (embeds(Postgres.NAME)) {
            return;
        }
        try {
            for (Database database : databases()) {
                administrator().create(database);
                database.connect().close();
            }
        } catch (SQLException e) {
            throw new LocalFailure(
                    "The PostgreSQL server in " + POSTGRES_URL + " cannot be used: " + e.getMessage(), e);
        }
    }

    private List<Database> databases() {
        List<String> owners = new ArrayList<>(Service.WITH_DATABASE);
        owners.addAll(embedded(Keycloak.NAME));
        return owners.stream().map(this::database).toList();
    }

    Database database(String owner) {
        String prefix =
                embeds(Postgres.NAME) ? "tarn_" : settings.get(POSTGRES_PREFIX).orElse("tarn_");
        if (!prefix.matches("[a-z][a-z0-9_]{0,39}")) {
            throw new LocalFailure(
                    POSTGRES_PREFIX + " must be up to 40 lowercase letters, digits and underscores, from a letter.");
        }
        return administrator().sibling(prefix + owner.replace('-', '_'), home.secret(owner + "-database-password"));
    }

    private Database administrator() {
        if (embeds(Postgres.NAME)) {
            return Postgres.administrator(home, ports);
        }
        String url = settings.get(POSTGRES_URL).orElseThrow();
        if (!url.matches("postgresql://[\\w.:\\[\\]-]+/[\\w-]+(\\?[\\w=&%./-]+)?")) {
            throw new LocalFailure(
                    POSTGRES_URL + " must look like postgresql://host:5432/postgres, with no password in it.");
        }
        return new Database(
                url,
                settings.neededBy(POSTGRES_URL, "TARN_POSTGRES_USER"),
                settings.neededBy(POSTGRES_URL, "TARN_POSTGRES_PASSWORD"));
    }

    /** The Kafka client's properties, as the KAFKA_* variables that a service reads. */
    Map<String, String> kafkaEnvironment() {
        Map<String, String> environment = new TreeMap<>();
        if (embeds(Kafka.NAME)) {
            Kafka.client(home, ports)
                    .forEach((name, value) -> environment.put(
                            "KAFKA_" + name.toUpperCase(Locale.ROOT).replace('.', '_'), value));
        } else {
            settings.values().forEach((name, value) -> {
                if (name.startsWith("TARN_KAFKA_") && !name.equals("TARN_KAFKA_PREFIX")) {
                    environment.put(name.substring("TARN_".length()), value);
                }
            });
        }
        return environment;
    }

    /** What a service is told on top of the rest while the home serves other machines. */
    Map<String, String> listeningEnvironment(Listening listening, String service) {
        Map<String, String> environment = new TreeMap<>();
        if (embeds(Keycloak.NAME)) {
            environment.put(ISSUER, listening.url() + Realm.PATH);
            environment.put("TARN_OIDC_INTERNAL_URL", realm().issuer());
        }
        if (service.equals(Service.GATEWAY)) {
            environment.put("TARN_OIDC_RELAY", Boolean.toString(embeds(Keycloak.NAME)));
            environment.put("TARN_PUBLIC_URL", listening.url());
            environment.put("TARN_TLS_HOST", listening.bindAddress().getHostAddress());
            environment.put("TARN_TLS_PORT", Integer.toString(listening.port()));
            environment.put(
                    "TARN_TLS_CERTIFICATE", ServerCertificate.chainFile(home).toString());
            environment.put("TARN_TLS_KEY", ServerCertificate.keyFile(home).toString());
        } else if (listening.kafkaPort() != null && embeds(Kafka.NAME)) {
            environment.put("TARN_FEED_BOOTSTRAP_SERVERS", listening.host() + ":" + listening.kafkaPort());
            environment.put("TARN_FEED_TLS", "true");
            environment.put("TARN_FEED_CERTIFICATE", ServerCertificate.anchorPem(home));
        }
        return environment;
    }

    Realm realm() {
        if (embeds(Keycloak.NAME)) {
            return Keycloak.realm(home, ports);
        }
        String issuer = settings.get(ISSUER).orElseThrow().replaceFirst("/+$", "");
        if (!issuer.matches("https?://[\\w.:/\\[\\]-]+/realms/[\\w.-]+")) {
            throw new LocalFailure(ISSUER + " must look like https://host/realms/tarn.");
        }
        return new Realm(
                issuer,
                settings.neededBy(ISSUER, "TARN_OIDC_CLIENT_SECRET"),
                settings.neededBy(ISSUER, "TARN_OIDC_ADMIN_SECRET"));
    }
}
