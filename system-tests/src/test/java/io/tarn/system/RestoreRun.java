package io.tarn.system;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.system.harness.Command;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Backs an installation up, lets it go on, and restores the backup into another home. It takes three starts, so it runs only when
 * named: see docs/reference/recovery.md.
 */
class RestoreRun {
    private static final String EVENTS = "/v1/projects/default/billingEvents?";

    @Test
    void nothingThatTheOriginalGaveOutAfterTheBackupIsGivenOutAgain() throws Exception {
        try (Installation original = new Installation(Map.of());
                Installation restored = new Installation(Map.of())) {
            String file = original.folder.resolve("backup.tar.gz").toString();
            Path agentState = original.folder.resolve("agent");
            original.up();
            PoolClient metered = original.simulatedPool("default", 1, 1);
            PoolClient steady = original.simulatedPool("default", 2, 2);
            String finished = original.local().submit("echo", "kept");
            original.local().await(finished, "SUCCEEDED");
            String held;
            try (Command agent = agent(original, agentState)) {
                until(
                        () -> original.admin().get("/v1/flavors/other").status() + agent.err(),
                        said -> said.startsWith("200"));
                held = other(original)
                        .create("other", 1)
                        .submit(Map.of("command", List.of("printenv", "TARN_RUN_ID"), "hold", true));
            }
            original.admin()
                    .post(
                            "/v1/projects/default/pools",
                            Map.of(
                                    "name", "prepaid",
                                    "resources", List.of(Map.of("flavor", steady.name(), "count", 1)),
                                    "billing", Map.of("mode", "PREPAID", "months", 1)))
                    .ok();
            List<String> nodes = steady.awaitNodes(2);
            List<JsonNode> kept = original.admin().all(EVENTS, "billingEvents");
            assertThat(kept).anyMatch(event -> event.has("charge"));
            assertThat(original.tarn("backup", file).fails()).contains("tarn down");
            original.tarn("down").succeeds();
            System.out.println(original.tarn("backup", file).succeeds());

            original.up();
            assertThat(original.tarn("restore", file).fails()).contains("is running");
            Aftermath lost = goOn(original, agentState, held, metered.name());
            original.tarn("down").succeeds();

            restored.tarn("restore", file).succeeds();
            assertThat(restored.up()).contains("Hello from");
            assertThat(restored.local().log(finished)).isEqualTo("kept\n");
            assertThat(new PoolClient(restored.admin(), "default", steady.name()).awaitNodes(2))
                    .isEqualTo(nodes);
            assertThat(other(restored).job(held).path("state").asText()).isEqualTo("QUEUED");
            Aftermath anew = goOn(restored, agentState, held, metered.name());

            assertThat(anew.runId()).startsWith(held + "-1-r");
            assertThat(lost.runId()).isEqualTo(held + "-1\n");
            assertThat(anew.usageId()).isEqualTo(lost.usageId());
            assertThat(anew.billing()).startsWith(kept.toArray(JsonNode[]::new));
            assertNothingElseHasTheirKey(lost.billing(), anew.billing(), "sequence");
            assertNothingElseHasTheirKey(lost.history(), anew.history(), "cursor");
            String lastSeen =
                    lost.history().get(lost.history().size() - 1).path("cursor").asText();
            try (Stream<JsonNode> watch = restored.admin()
                    .events(other(restored).path() + "/events:watch?cause=JobStatusChange&cursor=" + lastSeen)) {
                assertThat(watch.filter(reply ->
                                        reply.at("/event/subject").asText().equals(held))
                                .findFirst())
                        .isPresent();
            }
            long lastRead = lost.billing()
                    .get(lost.billing().size() - 1)
                    .path("sequence")
                    .asLong();
            assertThat(restored.admin()
                            .all(EVENTS + "afterSequence=" + lastRead + "&", "billingEvents")
                            .get(0)
                            .path("type")
                            .asText())
                    .isEqualTo("RESTORED");
            Command doctor = restored.tarn("doctor");
            doctor.exitCode();
            assertThat(doctor.out() + doctor.err())
                    .doesNotContain("SERVICE", "KAFKA", "OUTBOX", "LAG", "LETTERS", "CLOCK");
        }
    }

    private record Aftermath(String runId, String usageId, List<JsonNode> billing, List<JsonNode> history) {}

    /** Runs the held job on an agent that no restore touches, and has the metered pool charged. */
    private static Aftermath goOn(Installation tarn, Path agentState, String held, String metered) {
        PoolClient other = other(tarn);
        try (Command agent = agent(tarn, agentState)) {
            other.post("/jobs/" + held + ":release", null).ok();
            assertThat(other.await(held, "SUCCEEDED").path("runs").asInt())
                    .as(agent.err())
                    .isEqualTo(1);
        }
        eventually(() -> assertThat(other.events("JobStatusChange").toString()).contains("SUCCEEDED"));
        new PoolClient(tarn.admin(), "default", metered).delete();
        List<JsonNode> usage = until(
                () -> tarn.admin().all("/v1/projects/default/charges?pool=" + metered + "&", "charges"),
                charges -> !charges.isEmpty());
        return new Aftermath(
                other.log(held),
                usage.get(0).path("id").asText(),
                tarn.admin().all(EVENTS, "billingEvents"),
                other.events("JobStatusChange"));
    }

    private static void assertNothingElseHasTheirKey(List<JsonNode> before, List<JsonNode> after, String key) {
        Map<JsonNode, JsonNode> seen = before.stream().collect(toMap(item -> item.path(key), item -> item));
        assertThat(after)
                .as(key)
                .isNotEqualTo(before)
                .allMatch(item -> seen.getOrDefault(item.path(key), item).equals(item));
    }

    private static Command agent(Installation tarn, Path state) {
        return tarn.agent("--name=other", "--flavor=other", "--state-dir=" + state);
    }

    private static PoolClient other(Installation tarn) {
        return new PoolClient(tarn.admin(), "default", "other");
    }
}
