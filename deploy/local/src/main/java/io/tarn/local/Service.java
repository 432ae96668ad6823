package io.tarn.local;

import io.tarn.local.home.Ports;
import io.tarn.local.home.PrivateFiles;
import io.tarn.local.home.Settings;
import io.tarn.local.listening.Listening;
import io.tarn.local.processes.Jvm;
import io.tarn.local.processes.Launch;
import io.tarn.local.processes.Probe;
import io.tarn.local.processes.Program;
import io.tarn.local.servers.Database;
import io.tarn.local.servers.Postgres;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The gateway or one of the four services, run from its folder of jars as it would be in production.
 *
 * @param replica from 1
 */
record Service(String kind, int replica, Path application, Servers servers) implements Program {
    static final String GATEWAY = "gateway";
    static final List<String> WITH_DATABASE = List.of("pool-service", "node-service", "job-service", "event-service");

    /** A heap starts small and grows with the data. With 5,000 agents, node-service fills one of 256 MiB. */
    private static final int LARGEST_HEAP_MEBIBYTES = 768;

    /** Settings that are the command's or the installation's own, some of them secrets that no service should hold. */
    private static final Pattern NOT_PASSED_ON =
            Pattern.compile("TARN_(HOME|TOKEN|ADDRESS|PIN|TLS_.*|PROJECT|NO_BUILD|POSTGRES_.*"
                    + "|KAFKA_(?!PREFIX$).*|OIDC_(CLIENT|ADMIN)_SECRET|JVM_OPTIONS_.*|LOCAL_.*)");

    /** The gateway has the installation's one port, and so one replica. */
    static IntStream replicas(String kind, Settings settings) {
        return IntStream.rangeClosed(1, kind.equals(GATEWAY) ? 1 : settings.replicas());
    }

    static List<String> processNames(String kind, Settings settings) {
        return replicas(kind, settings).mapToObj(each -> numbered(kind, each)).toList();
    }

    private static String numbered(String name, int replica) {
        return replica == 1 ? name : name + "-" + replica;
    }

    @Override
    public String name() {
        return numbered(kind, replica);
    }

    /** A service waits by itself for Kafka and Keycloak, so it can load while they do. */
    @Override
    public List<String> needs() {
        return kind.equals(GATEWAY) ? List.of() : servers.embedded(Postgres.NAME);
    }

    @Override
    public Launch launch() {
        return Jvm.withHeap(LARGEST_HEAP_MEBIBYTES)
                .quickToStartOnSmallHost()
                .with(List.of("-XX:MetaspaceSize=96m", "--enable-native-access=ALL-UNNAMED"))
                .with(servers.settings().jvmOptions(kind))
                .launch(List.of("-jar", application.resolve("quarkus-run.jar").toString()), environment(), application);
    }

    @Override
    public Probe probe() {
        return Probe.http(servers.ports().of(name()), "/q/health/ready");
    }

    Map<String, String> environment() {
        Settings settings = servers.settings();
        Ports ports = servers.ports();
        Map<String, String> environment = new TreeMap<>(settings.values());
        environment.keySet().removeIf(NOT_PASSED_ON.asMatchPredicate());
        environment.put("TARN_HTTP_HOST", Ports.HOST);
        environment.put("TARN_HTTP_PORT", Integer.toString(ports.of(name())));
        environment.put("TARN_OIDC_ISSUER", servers.realm().issuer());
        environment.computeIfAbsent(
                "TARN_METRICS_TOKEN", unset -> servers.home().secret("metrics-token"));
        if (kind.equals("node-service")) {
            environment.computeIfAbsent(
                    "TARN_SECRETS_KEY", unset -> servers.home().secret("secrets-key"));
        } else {
            environment.remove("TARN_SECRETS_KEY");
        }
        if (kind.equals(GATEWAY)) {
            environment.put("TARN_OIDC_CLIENT_SECRET", servers.realm().gatewaySecret());
            for (String service : WITH_DATABASE) {
                environment.put(
                        "TARN_" + service.toUpperCase(Locale.ROOT).replace('-', '_'),
                        processNames(service, settings).stream()
                                .map(ports::address)
                                .collect(Collectors.joining(",")));
            }
        } else {
            Database database = servers.database(kind);
            environment.put("TARN_DATABASE_URL", database.url());
            environment.put("TARN_DATABASE_USER", database.user());
            environment.put("TARN_DATABASE_PASSWORD", database.password());
            environment.put("TARN_INSTANCE", numbered("local", replica));
            environment.putIfAbsent(
                    "TARN_PROVISIONER_FOLDER",
                    servers.home().data("provisioner").toString());
            environment.putAll(servers.kafkaEnvironment());
            // Of a restore by hand and one by the command, the later counts.
            PrivateFiles.read(servers.home().restoreTime())
                    .ifPresent(time -> environment.merge(
                            "TARN_RESTORE_TIME",
                            time.strip(),
                            BinaryOperator.maxBy(Comparator.<String>naturalOrder())));
        }
        Listening.read(servers.home())
                .ifPresent(listening -> environment.putAll(servers.listeningEnvironment(listening, kind)));
        return environment;
    }
}
