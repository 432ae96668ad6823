package io.tarn.system.deployment;

import static io.tarn.kit.testing.Patience.eventually;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import io.tarn.contracts.CertificatePin;
import io.tarn.kit.testing.TestServers;
import io.tarn.local.Build;
import io.tarn.local.home.Layout;
import io.tarn.local.home.Ports;
import io.tarn.local.listening.Listening;
import io.tarn.local.listening.ServerCertificate;
import io.tarn.local.processes.Jvm;
import io.tarn.local.processes.Launch;
import io.tarn.local.servers.Database;
import io.tarn.system.harness.Command;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.Rest;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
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
        Map<String, JsonNode> pods = new Chart(folder, prepare(servers)).pods();
        Map<String, JsonNode> containers = Maps.transformValues(pods, pod -> pod.at("/containers/0"));
        Ports ports = Ports.read(new Layout(folder))
                .withFree(
                        Stream.concat(pods.keySet().stream(), Stream.of("tls")).toList());

        Map<String, Command> started = new HashMap<>();
        for (String name : pods.keySet()) {
            started.put(name, start(name, pods.get(name), ports));
        }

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
        admin.send("PUT", "/v1/projects/" + project + "/secrets/TOKEN", Map.of("value", "sealed"))
                .ok();
        Map<String, String> overTls = Map.of(
                "TARN_HOME", folder.resolve("laptop").toString(),
                "TARN_NO_BUILD", "1",
                "TARN_ADDRESS", "https://" + ports.address("tls"),
                "TARN_PIN", CertificatePin.of(ServerCertificate.anchor(new Layout(folder))),
                "TARN_TOKEN", servers.platformAdminToken());
        List<String> listing = List.of(Installation.BUILT.resolve("tarn").toString(), "flavor", "list");
        assertThat(new Command(listing, overTls, folder).succeeds()).contains("small");
        Rest scraper = at(ports, "job-service").as(secrets.get("tarn-metrics/token"));
        assertThat(scraper.get("/q/metrics").text()).contains("tarn_inbox_applied_total");
    }

    /** Does what docs/reference/deploying.md asks of the operator, and returns their values. */
    private Map<String, ?> prepare(TestServers servers) throws Exception {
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
        Layout home = new Layout(folder);
        ServerCertificate.install(home, Listening.of("127.0.0.1", null, null, null, null), Instant.now());
        secrets.put("tarn-tls/tls.crt", Files.readString(ServerCertificate.chainFile(home)));
        secrets.put("tarn-tls/tls.key", Files.readString(ServerCertificate.keyFile(home)));
        URI server = URI.create(postgres.url());
        return Map.of(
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

    private Command start(String name, JsonNode pod, Ports ports) throws IOException {
        JsonNode container = pod.at("/containers/0");
        Path root = mountSecrets(pod, folder.resolve(name));
        String tlsPort = container.at("/ports/1/containerPort").asText();
        Map<String, String> environment = new HashMap<>();
        for (JsonNode variable : container.path("env")) {
            String value = valueOf(variable, name).replace("/etc/tarn/", root + "/etc/tarn/");
            value = value.equals(tlsPort) ? Integer.toString(ports.of("tls")) : value;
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

    private Path mountSecrets(JsonNode pod, Path root) throws IOException {
        for (JsonNode mount : pod.at("/containers/0/volumeMounts")) {
            Path place = Files.createDirectories(
                    Path.of(root + mount.path("mountPath").asText()));
            JsonNode secret = pod.path("volumes")
                    .valueStream()
                    .filter(volume -> volume.path("name").equals(mount.path("name")))
                    .findFirst()
                    .orElseThrow()
                    .path("secret");
            for (JsonNode item : secret.path("items")) {
                String key = secret.path("secretName").asText() + "/"
                        + item.path("key").asText();
                Files.writeString(place.resolve(item.path("path").asText()), requireNonNull(secrets.get(key), key));
            }
        }
        return root;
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
