package io.tarn.system.deployment;

import static io.tarn.kit.testing.Patience.eventually;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.kit.testing.TestServers;
import io.tarn.local.Build;
import io.tarn.local.home.Layout;
import io.tarn.local.home.Ports;
import io.tarn.local.processes.Jvm;
import io.tarn.local.processes.Launch;
import io.tarn.local.servers.Database;
import io.tarn.system.harness.Command;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.Rest;
import java.net.URI;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** Starts the five processes with the environments that a kubelet would give them, and loopback for the pods' addresses. */
@Isolated("Five processes start at once")
class ChartSettingsIT {
    private static final List<String> SERVICES =
            List.of("pool-service", "node-service", "job-service", "event-service");

    /** By the Secret's name and the key. */
    private final Map<String, String> secrets = new HashMap<>();

    private final List<Command> processes = new ArrayList<>();

    @TempDir
    Path folder;

    @AfterEach
    void stop() {
        processes.forEach(process -> ProcessHandle.of(process.pid()).ifPresent(ProcessHandle::destroyForcibly));
        processes.forEach(Command::close);
    }

    @Test
    void theChartsSettingsStartEveryProcessAndLeadTheGatewayToEachService() throws Exception {
        Tools.require("helm");
        TestServers servers = TestServers.shared();
        Map<String, JsonNode> containers = new Chart(folder, prepare(servers)).containers();
        Ports ports = Ports.read(new Layout(folder)).withFree(List.copyOf(containers.keySet()));

        Map<String, Command> started = new HashMap<>();
        containers.forEach((name, container) -> started.put(name, start(name, container, ports)));

        containers.forEach((name, container) -> eventually(() -> assertThat(at(ports, name)
                        .get(container.at("/readinessProbe/httpGet/path").asText())
                        .status())
                .as(() -> started.get(name).out() + started.get(name).err())
                .isEqualTo(200)));
        containers.forEach((name, container) -> at(ports, name)
                .get(container.at("/livenessProbe/httpGet/path").asText())
                .ok());
        Rest admin = at(ports, "gateway").as(servers.platformAdminToken());
        String project = TestServers.uniqueName("chart");
        admin.post("/v1/projects", Map.of("name", project)).ok();
        Map<String, ?> size = Map.of("architecture", "x86_64", "cpuMillis", 1000, "memoryBytes", 1 << 30);
        admin.post("/v1/flavors", Map.of("name", "small", "size", size)).ok();
        admin.post(
                        "/v1/projects/" + project + "/pools",
                        Map.of("name", "first", "resources", List.of(Map.of("flavor", "small", "count", 1))))
                .ok();
        // The other three services answer for a pool once Kafka has told them of it.
        for (String listing : List.of("/nodes", "/jobs", "/events")) {
            eventually(
                    () -> new PoolClient(admin, project, "first").get(listing).ok());
        }
        Rest scraper = at(ports, "job-service").as(secrets.get("tarn-metrics/token"));
        assertThat(scraper.get("/q/metrics").text()).contains("tarn_inbox_applied_total");
    }

    /** Does what docs/reference/deploying.md asks of the operator, and returns their values. */
    private Map<String, ?> prepare(TestServers servers) throws SQLException {
        Map<String, String> given = servers.installationEnvironment();
        Database postgres = new Database(
                given.get("TARN_POSTGRES_URL"), given.get("TARN_POSTGRES_USER"), given.get("TARN_POSTGRES_PASSWORD"));
        String prefix = given.get("TARN_POSTGRES_PREFIX");
        Map<String, Object> replicas = new HashMap<>();
        for (String service : SERVICES) {
            String password = UUID.randomUUID().toString();
            postgres.create(postgres.sibling(prefix + service.replace('-', '_'), password));
            secrets.put("tarn-postgres/" + service, password);
            replicas.put(service, Map.of("replicas", 1));
        }
        Map<String, String> kafka = servers.kafkaProperties();
        secrets.put("tarn-kafka/sasl.jaas.config", kafka.get("sasl.jaas.config"));
        secrets.put("tarn-keycloak/client-secret", servers.gatewaySecret());
        secrets.put("tarn-metrics/token", UUID.randomUUID().toString());
        secrets.put("tarn-encryption/key", UUID.randomUUID().toString());
        URI server = URI.create(postgres.url());
        return Map.of(
                "service", Map.of("tlsSecret", ""),
                "postgres",
                        Map.of("host", server.getHost(), "port", server.getPort(), "prefix", prefix, "caSecret", ""),
                "kafka",
                        Map.of(
                                "bootstrapServers", kafka.get("bootstrap.servers"),
                                "securityProtocol", kafka.get("security.protocol"),
                                "saslMechanism", kafka.get("sasl.mechanism"),
                                "caSecret", ""),
                "keycloak", Map.of("issuer", servers.issuer()),
                "settings", Map.of("TARN_KAFKA_PREFIX", given.get("TARN_KAFKA_PREFIX")),
                "processes", replicas);
    }

    private Command start(String name, JsonNode container, Ports ports) {
        Map<String, String> environment = new HashMap<>();
        for (JsonNode variable : container.path("env")) {
            String value = valueOf(variable, name);
            for (String service : SERVICES) {
                value = value.replace(
                        "tarn-%1$s-0.tarn-%1$s.tarn.svc.cluster.local:8080".formatted(service), ports.address(service));
            }
            assertThat(value).doesNotContain("cluster.local");
            environment.put(variable.path("name").asText(), value);
        }
        environment.put("TARN_HTTP_PORT", Integer.toString(ports.of(name)));
        Path jar = new Build(Installation.BUILT).service(name).resolve("quarkus-run.jar");
        Launch launch = Jvm.withHeap(256).quickToStart().launch(List.of("-jar", jar.toString()), environment, folder);
        Command process = new Command(launch.command(), launch.environment(), folder);
        processes.add(process);
        return process;
    }

    private String valueOf(JsonNode variable, String process) {
        JsonNode secret = variable.at("/valueFrom/secretKeyRef");
        if (secret.isObject()) {
            String key = secret.path("name").asText() + "/" + secret.path("key").asText();
            return requireNonNull(secrets.get(key), key);
        }
        return variable.at("/valueFrom/fieldRef/fieldPath").asText().equals("metadata.name")
                ? "tarn-" + process + "-0"
                : variable.required("value").asText();
    }

    private static Rest at(Ports ports, String process) {
        return new Rest(URI.create("http://" + ports.address(process)), Map.of());
    }
}
