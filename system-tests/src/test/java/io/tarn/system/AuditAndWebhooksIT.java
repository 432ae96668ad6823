package io.tarn.system;

import static io.tarn.kit.testing.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.kit.testing.TestServers;
import io.tarn.kit.testing.WebhookReceiver;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.Rest;
import io.tarn.system.harness.SharedInstallation;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

@ExtendWith(SharedInstallation.class)
@Isolated("It reads the newest of the platform's audit records")
class AuditAndWebhooksIT {
    private final Installation tarn;
    private final Rest admin;
    private final String project = TestServers.uniqueName("lab");
    private final String path = "/v1/projects/" + project;

    AuditAndWebhooksIT(Installation tarn) {
        this.tarn = tarn;
        this.admin = tarn.admin();
        admin.post("/v1/projects", Map.of("name", project)).ok();
    }

    @Test
    void anOwnerSeesWhoChangedWhatAndWhoWasRefused() {
        PoolClient pool = tarn.simulatedPool(project, 2, 2);
        Rest owner = admin.as(tarn.token(project, "owner"));
        Rest member = admin.as(tarn.token(project, "member"));
        List<String> nodes = Rest.texts(pool.get("/nodes").ok().path("nodes"), "name");
        String delete = pool.path() + "/nodes:delete";
        Map<String, Object> job = Map.of("command", List.of("sleep", "0"), "environment", Map.of("KEY", "hidden"));

        owner.post(delete, Map.of("nodes", nodes.subList(0, 1), "validateOnly", true))
                .ok();
        owner.post(delete, Map.of("nodes", nodes.subList(0, 1))).ok();
        assertThat(owner.post(delete, Map.of("nodes", nodes.subList(1, 2))).refusal())
                .isEqualTo("409 LAST_NODE");
        assertThat(member.post(delete, Map.of("nodes", nodes)).refusal()).isEqualTo("403 PERMISSION_DENIED");
        member.with("Idempotency-Key", "k").post(pool.path() + "/jobs", job).ok();
        member.with("Idempotency-Key", "k").post(pool.path() + "/jobs", job).ok();

        String trail = path + "/auditRecords?startTime=2020-01-01T00:00:00Z&pool="
                + pool.path().replaceAll(".*/", "");
        JsonNode records = until(() -> owner.get(trail).ok().path("auditRecords"), all -> all.size() >= 5);
        assertThat(records)
                .map(record -> record.path("method").asText() + " "
                        + record.path("reason").asText(record.path("outcome").asText()))
                .containsExactly(
                        "SubmitJob DONE",
                        "DeleteNodes PERMISSION_DENIED",
                        "DeleteNodes LAST_NODE",
                        "DeleteNodes DONE",
                        "CreatePool DONE");
        assertThat(records.toString()).doesNotContain("hidden", "sleep");
        assertThat(member.get(trail).refusal()).isEqualTo("403 PERMISSION_DENIED");
        assertThat(owner.get("/v1/auditRecords").refusal()).isEqualTo("403 PERMISSION_DENIED");
        assertThat(tarn.tarn("audit", "--project", project).succeeds()).contains("LAST_NODE", nodes.get(0));
        assertThat(tarn.tarn("audit", "--platform").succeeds()).contains("CreateProject", project, "Enrol");
    }

    @Test
    void aTermsExpiryReachesAWebhookSignedAndThePoolsHistory() throws Exception {
        try (WebhookReceiver receiver = new WebhookReceiver()) {
            Map<String, Object> webhook = Map.of("name", "ops", "url", receiver.url("/in"));
            assertThat(admin.post(path + "/webhooks", webhook).refusal()).isEqualTo("409 HOST_NOT_ALLOWED");
            tarn.tarn("webhook", "host", "allow", receiver.host(), "--http").succeeds();
            try {
                String secret = admin.post(path + "/webhooks", webhook)
                        .ok()
                        .path("secret")
                        .asText();
                assertThat(tarn.tarn("webhook", "test", "ops", "--project", project)
                                .succeeds())
                        .contains("answered 204");

                enterAnExpiredContract("lapsed");

                WebhookReceiver.Post expiry = until(
                                () -> receiver.posts("/in").stream()
                                        .filter(post -> post.body().contains("billing.term_expired"))
                                        .toList(),
                                found -> !found.isEmpty())
                        .get(0);
                assertThat(expiry.isSignedWith(secret)).isTrue();
                assertThat(Rest.parse(expiry.body()).at("/data/term/pool").asText())
                        .isEqualTo("lapsed");
                assertThat(admin.get(path + "/pools/lapsed/events?type=warning").text())
                        .contains("PoolTermChange", "TERM_EXPIRED");
            } finally {
                admin.post("/v1/webhookHosts:disallow", Map.of("host", receiver.host()))
                        .ok();
            }
        }
    }

    private void enterAnExpiredContract(String pool) {
        String flavor = TestServers.uniqueName("flavor");
        Map<String, Object> size = Map.of("architecture", "x86_64", "cpuMillis", 1000, "memoryBytes", 1 << 30);
        admin.post("/v1/flavors", Map.of("name", flavor, "size", size, "simulated", true, "monthlyPrice", "100"))
                .ok();
        String start = Instant.now().minus(35, ChronoUnit.DAYS).toString();
        admin.post(
                        path + "/pools",
                        Map.of(
                                "name", pool,
                                "resources", List.of(Map.of("flavor", flavor, "count", 1)),
                                "billing", Map.of("mode", "PREPAID", "months", 1, "startTime", start)))
                .ok();
    }
}
