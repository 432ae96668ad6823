package io.tarn.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.local.home.Layout;
import io.tarn.local.home.Ports;
import io.tarn.local.home.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InstallationTest {
    private final int port = new Ports(Map.of()).withFree(List.of("any")).of("any");

    @TempDir
    Path folder;

    @Test
    void portsAreRememberedUnlessTakenMeanwhile() throws IOException {
        Layout home = new Layout(folder);
        Installation.plan(home, Map.of(), Optional.of(port));
        Ports first = Ports.read(home);

        try (ServerSocket stranger = listen(first.of("kafka"))) {
            assertThat(Installation.plan(home, Map.of(), Optional.empty()).port())
                    .isEqualTo(port);
            assertThat(Ports.read(home).of("kafka")).isNotEqualTo(stranger.getLocalPort());
            assertThat(Ports.read(home).of("keycloak")).isEqualTo(first.of("keycloak"));
        }
    }

    @Test
    void aTakenPortGetsOneSentence() throws IOException {
        try (ServerSocket stranger = listen(port)) {
            assertThatThrownBy(
                            () -> Installation.plan(new Layout(folder), Map.of(), Optional.of(stranger.getLocalPort())))
                    .hasMessage("Port " + port + " is already in use: choose another with 'tarn up --port N'.");
        }
    }

    @Test
    void aServiceGetsTheOperatorsSettingsButNoOneElsesSecrets() {
        Map<String, String> environment = environmentOf(
                "job-service",
                Map.of(
                        "TARN_METRICS_TOKEN", "metrics",
                        "TARN_HTTP_HOST", "0.0.0.0",
                        "TARN_TOKEN", "hidden",
                        "TARN_POSTGRES_URL", "postgresql://127.0.0.1:1/postgres?sslmode=require",
                        "TARN_POSTGRES_USER", "owner",
                        "TARN_POSTGRES_PASSWORD", "hidden",
                        "TARN_KAFKA_BOOTSTRAP_SERVERS", "127.0.0.1:2",
                        "TARN_KAFKA_PREFIX", "mine."));

        assertThat(environment)
                .containsEntry("TARN_METRICS_TOKEN", "metrics")
                .containsEntry("TARN_HTTP_HOST", "127.0.0.1")
                .containsEntry("TARN_DATABASE_URL", "postgresql://127.0.0.1:1/tarn_job_service?sslmode=require")
                .containsEntry("KAFKA_BOOTSTRAP_SERVERS", "127.0.0.1:2")
                .containsEntry("TARN_KAFKA_PREFIX", "mine.")
                .doesNotContainKeys("TARN_OIDC_CLIENT_SECRET", "KAFKA_SASL_JAAS_CONFIG")
                .doesNotContainValue("hidden");
    }

    @Test
    void onlyNodeServiceGetsTheKeyOfProjectsSecrets() {
        assertThat(folder.resolve("secrets/secrets-key")).doesNotExist();
        String key = environmentOf("node-service", Map.of()).get("TARN_SECRETS_KEY");

        assertThat(folder.resolve("secrets/secrets-key")).hasContent(key);
        assertThat(environmentOf("gateway", Map.of("TARN_SECRETS_KEY", key))).doesNotContainValue(key);
    }

    @Test
    void withNoMetricsTokenSetEveryProcessGetsOneThatIsMadeForTheHome() {
        String token = environmentOf("gateway", Map.of()).get("TARN_METRICS_TOKEN");

        assertThat(token).matches("[0-9a-f]{40}");
        assertThat(environmentOf("event-service", Map.of())).containsEntry("TARN_METRICS_TOKEN", token);
        assertThat(folder.resolve("secrets/metrics-token")).hasContent(token);
    }

    @Test
    void anExistingServerNeedsAllOfItsSettings() {
        assertThatThrownBy(() -> environmentOf("gateway", Map.of("TARN_OIDC_ISSUER", "http://127.0.0.1:1/realms/tarn")))
                .hasMessage("TARN_OIDC_ISSUER is set, so TARN_OIDC_CLIENT_SECRET must be set too.");
    }

    @Test
    void replicasShareADatabaseAndTheGatewayKnowsThemAll() {
        Map<String, String> settings = Map.of("TARN_LOCAL_REPLICAS", "2");
        Map<String, String> first = environmentOf("job-service", 1, settings);
        Map<String, String> second = environmentOf("job-service", 2, settings);
        Ports ports = Ports.read(new Layout(folder));

        assertThat(first).containsEntry("TARN_INSTANCE", "local");
        assertThat(second)
                .containsEntry("TARN_INSTANCE", "local-2")
                .containsEntry("TARN_HTTP_PORT", Integer.toString(ports.of("job-service-2")))
                .containsEntry("TARN_DATABASE_URL", first.get("TARN_DATABASE_URL"));
        assertThat(environmentOf("gateway", settings))
                .containsEntry("TARN_JOB_SERVICE", ports.address("job-service") + "," + ports.address("job-service-2"));
    }

    @Test
    void aCountOfReplicasThatCannotBeRunGetsOneSentence() {
        assertThatThrownBy(() -> environmentOf("gateway", Map.of("TARN_LOCAL_REPLICAS", "0")))
                .hasMessage("TARN_LOCAL_REPLICAS must be 1, 2 or 3, and is '0'.");
    }

    private Map<String, String> environmentOf(String service, Map<String, String> settings) {
        return environmentOf(service, 1, settings);
    }

    private Map<String, String> environmentOf(String service, int replica, Map<String, String> settings) {
        Layout home = new Layout(folder);
        Installation.plan(home, settings, Optional.of(port));
        Servers servers = new Servers(home, new Settings(settings), Ports.read(home));
        return new Service(service, replica, folder, servers).environment();
    }

    private static ServerSocket listen(int port) throws IOException {
        return new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
    }
}
