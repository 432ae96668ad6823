package io.tarn.system;

import static io.tarn.kit.testing.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.kit.testing.TestServers;
import io.tarn.system.harness.Command;
import io.tarn.system.harness.GatedJob;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.OtlpReceiver;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.Rest;
import io.tarn.system.harness.SharedInstallation;
import java.io.IOException;
import java.sql.DriverManager;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

@ExtendWith(SharedInstallation.class)
@Isolated("It stops the installation")
class UpAndDownIT {
    private final Installation tarn;

    UpAndDownIT(Installation tarn) {
        this.tarn = tarn;
    }

    @Test
    void theFirstStartSaysWhereTarnIsAndWhatToTry() {
        assertThat(tarn.firstStart())
                .contains("Hello from", "http://127.0.0.1:" + tarn.port, "tarn login", "export PATH=", "Try next:");
        assertThat(tarn.processes())
                .containsKeys(
                        "postgres",
                        "kafka",
                        "keycloak",
                        "pool-service",
                        "node-service",
                        "job-service",
                        "event-service",
                        "gateway",
                        "agent");
    }

    @Test
    void aJobsExitCodeIsTheCommandsAndTheJobIsStillListedAfterDownAndUp() {
        Command run = tarn.tarn("job", "run", "--pool", "local", "--name", "kept", "--", "sh", "-c", "echo hi; exit 3");
        assertThat(run.exitCode()).isEqualTo(3);
        assertThat(run.out()).isEqualTo("hi\n");

        GatedJob running = GatedJob.start(tarn, tarn.local(), 0);
        assertThat(tarn.tarn("down").fails()).contains("--force");
        running.end();
        running.pool().await(running.id(), "SUCCEEDED");

        List<ProcessHandle> before = tarn.processTree();
        tarn.tarn("down").succeeds();
        assertThat(before).noneMatch(process -> Installation.isRunning(process.pid()));
        assertThat(tarn.processes()).isEmpty();
        tarn.up();

        assertThat(Rest.items(Rest.parse(tarn.tarn("job", "list", "--pool", "local", "-o", "json")
                                .succeeds())
                        .path("jobs")))
                .filteredOn(job -> job.path("name").asText().equals("kept"))
                .map(job -> job.path("state").asText() + " " + job.path("exitCode"))
                .containsExactly("FAILED 3");
    }

    @Test
    void upAgainStartsNothingTwiceAndLetsARevokedLocalMachineBackIn() {
        String gateway = tarn.processes().get("gateway").path("pid").asText();
        String machine = tarn.local().nodes().get(0).path("name").asText();
        tarn.admin()
                .post("/v1/machines/" + machine + ":revokeCredential", Map.of())
                .ok();

        assertThat(tarn.up()).contains("already running", "Hello from");

        assertThat(tarn.local().nodes()).map(node -> node.path("name").asText()).containsExactly(machine);
        assertThat(tarn.processes().get("gateway").path("pid").asText()).isEqualTo(gateway);
    }

    @Test
    void whatWasAcknowledgedSurvivesAKillOfEverything() {
        PoolClient pool = tarn.simulatedPool("default", 1, 1);
        String job = pool.submit("sleep", "0.5");
        List<ProcessHandle> everything = tarn.processTree();
        tarn.shell(
                "kill -STOP $1", tarn.processes().get("supervisor").path("pid").asText());
        everything.forEach(ProcessHandle::destroyForcibly);
        eventually(() -> assertThat(everything).noneMatch(process -> Installation.isRunning(process.pid())));

        tarn.up();

        assertThat(pool.await(job, "SUCCEEDED").path("runs").asInt()).isEqualTo(1);
        pool.delete();
    }

    @Test
    void everythingListensOnLoopbackAlone() throws IOException {
        Set<String> sockets = new HashSet<>();
        for (ProcessHandle process : tarn.processTree()) {
            tarn.shell("ls -l /proc/$1/fd 2>/dev/null || true", Long.toString(process.pid()))
                    .lines()
                    .filter(line -> line.contains("socket:["))
                    .forEach(line -> sockets.add(line.replaceAll(".*socket:\\[(\\d+)]", "$1")));
        }
        List<String> listening = tarn.shell("cat /proc/net/tcp*")
                .lines()
                .map(line -> line.strip().split("\\s+", -1))
                .filter(columns -> columns[3].equals("0A") && sockets.contains(columns[9]))
                .map(columns -> columns[1])
                .toList();

        // 127.0.0.1, as the kernel spells it.
        assertThat(listening)
                .hasSizeGreaterThanOrEqualTo(8)
                .allMatch(address -> address.matches("(0{16}FFFF0000)?0100007F:.*"));
    }

    @Test
    void postgresAndKafkaAskForPasswords() {
        Map<String, JsonNode> processes = tarn.processes();
        String postgres =
                "jdbc:postgresql://127.0.0.1:" + processes.get("postgres").path("port") + "/postgres";
        assertThatThrownBy(() -> DriverManager.getConnection(postgres, "postgres", "postgres"))
                .hasMessageContaining("password authentication failed");

        try (Admin kafka = Admin.create(
                Map.of(
                        "bootstrap.servers",
                                "127.0.0.1:" + processes.get("kafka").path("port"),
                        "security.protocol", "SASL_PLAINTEXT",
                        "sasl.mechanism", "PLAIN",
                        "sasl.jaas.config",
                                "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"tarn\" password=\"tarn\";"))) {
            assertThatThrownBy(() -> kafka.listTopics().names().get()).hasMessageContaining("Authentication failed");
        }
    }

    @Test
    void aTakenPortGetsOneSentence() {
        String said = tarn.tarnWith(
                        Map.of("TARN_HOME", tarn.folder.resolve("second").toString()),
                        "up",
                        "--port",
                        Integer.toString(tarn.port))
                .fails();
        assertThat(said).hasLineCount(1).contains(Integer.toString(tarn.port), "--port");
    }

    private static Map<String, String> exportingTo(OtlpReceiver collector) {
        Map<String, String> settings = new HashMap<>(TestServers.shared().installationEnvironment());
        settings.putAll(Map.of("TARN_OTLP_ENDPOINT", collector.endpoint(), "TARN_OTLP_METRICS_INTERVAL", "5s"));
        return settings;
    }

    private static void exportsAJobsTrace(Installation tarn, OtlpReceiver collector) {
        String trace = "4bf92f3577b34da6a3ce929d0e0e4736";
        new PoolClient(tarn.admin().with("traceparent", "00-" + trace + "-00f067aa0ba902b7-01"), "default", "local")
                .submit("true");
        String id = OtlpReceiver.id(trace);
        collector.await("/v1/traces", id, "gateway", "tarn.v1.JobService/SubmitJob");
        collector.await("/v1/traces", id, "job-service", "tarn.v1.JobService/SubmitJob");
        collector.await("/v1/traces", id, "node-service", "process RunAssigned");
        collector.await("/v1/traces", id, "job-service", "process RunEnded");
        collector.await("/v1/metrics", "pool-service", "tarn.outbox.sent", "tarn.inbox.lag.records");
    }

    @Test
    void anOldJdkGetsOneSentence() {
        tarn.shell(
                "mkdir -p old/bin && : > old/bin/java && chmod +x old/bin/java && echo 'JAVA_VERSION=\"11.0.2\"' > old/release");
        assertThat(tarn.tarnWith(Map.of("JAVA_HOME", tarn.folder.resolve("old").toString()), "up")
                        .fails())
                .hasLineCount(1)
                .contains("17 or later", "11.0.2");
    }

    @Test
    void aSecondHomeRunsBesideTheFirstOnExistingServers() throws IOException {
        try (OtlpReceiver collector = new OtlpReceiver();
                Installation second = new Installation(exportingTo(collector))) {
            assertThat(second.up()).contains("Hello from");
            exportsAJobsTrace(second, collector);
            assertThat(second.processes()).containsKey("gateway").doesNotContainKeys("postgres", "kafka", "keycloak");
            assertThat(tarn.anonymous()
                            .as(second.tarn("token").succeeds())
                            .get("/v1/projects")
                            .refusal())
                    .isEqualTo("401 UNAUTHENTICATED");
        }
    }
}
