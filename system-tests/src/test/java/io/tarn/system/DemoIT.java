package io.tarn.system;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.Rest;
import io.tarn.system.harness.SharedInstallation;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedInstallation.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DemoIT {
    private final Installation tarn;
    private final Rest admin;
    private final PoolClient training;
    private final PoolClient inference;
    private final PoolClient legacy;
    private final PoolClient detection;
    private String said = "";

    DemoIT(Installation tarn) {
        this.tarn = tarn;
        this.admin = tarn.admin();
        this.training = new PoolClient(admin, "default", "demo-training");
        this.inference = new PoolClient(admin, "default", "demo-inference");
        this.legacy = new PoolClient(admin, "default", "demo-legacy");
        this.detection = new PoolClient(admin, "demo-vision", "demo-detection");
    }

    @BeforeAll
    void addTheDemo() {
        said = tarn.tarn("up", "--demo").succeeds();
    }

    /** Its jobs would go on beside every later class. */
    @AfterAll
    void removeThePools() {
        inference.post(":unsubscribe", Map.of("force", true)).ok();
        legacy.post(":release", Map.of("force", true)).ok();
        training.delete();
        detection.delete();
        admin.send("PUT", "/v1/projects/default/budget", Map.of()).ok();
    }

    @Test
    void upLeadsToTheConsoleAndEachPoolHasTheVerbThatItNames() {
        assertThat(said).contains("console at http://127.0.0.1:" + tarn.port + "/", "admin-password");
        Map.of(training, "Delete", inference, "Unsubscribe", legacy, "Release").forEach((pool, verb) -> {
            assertThat(said).containsPattern(pool.name() + " .*" + verb);
            assertThat(pool.nodes()).isNotEmpty().allSatisfy(node -> {
                assertThat(node.path("removalVerb").asText()).isEqualToIgnoringCase(verb);
                assertThat(node.path("simulated").asBoolean()).isTrue();
            });
        });
        assertThat(legacy.get("").ok().at("/term/stage").asText()).isEqualTo("GRACE");
    }

    @Test
    void theTrainingPoolHasAllFiveConditionsInQueuesThatDiffer() {
        assertThat(training.nodes())
                .map(node -> node.path("condition").asText())
                .contains("ATTENTION", "UNAVAILABLE", "IN_USE", "IDLE", "FREE");
        eventually(() -> assertThat(training.get("/queues").ok().findValues("conditionCounts"))
                .hasSize(3)
                .doesNotHaveDuplicates());
        assertThat(training.operations())
                .map(operation -> operation.path("type").asText() + " "
                        + operation.path("state").asText())
                .containsExactly("DRAIN SUCCEEDED", "DRIVER_UPGRADE SUCCEEDED", "RESET SUCCEEDED");
    }

    @Test
    void jobsRunWaitWithAReasonAndAnEstimateAndHaveEndedInThreeWays() {
        eventually(() -> {
            assertThat(singleJobs(training))
                    .map(job -> job.path("state").asText())
                    .contains("RUNNING", "SUCCEEDED", "FAILED", "CANCELLED");
            assertThat(singleJobs(training))
                    .filteredOn(job -> job.path("state").asText().equals("QUEUED"))
                    .hasSize(3)
                    .allSatisfy(job -> {
                        assertThat(job.path("queuePosition").asInt()).isBetween(1, 3);
                        assertThat(job.path("waitReason").asText()).contains("GPUs");
                        assertThat(job.path("estimatedStartTime").asText()).isNotEmpty();
                    });
        });
        assertThat(Rest.texts(detection.get("/jobs").ok().path("jobs"), "state"))
                .contains("RUNNING");
    }

    @Test
    void readingsAndALogKeepChanging() {
        String job = jobNamed("pretrain-13b");
        String readings = "/readings?node=" + training.job(job).at("/nodes/0").asText();
        Supplier<List<String>> powers =
                () -> Rest.texts(training.get(readings).ok().at("/readings/0/reading/accelerators"), "powerWatts");
        until(() -> training.get(readings).ok().at("/readings/0/reading/runs"), runs -> !runs.isEmpty());

        List<String> first = powers.get();

        assertThat(Set.copyOf(first)).hasSizeGreaterThan(1);
        eventually(() -> assertThat(powers.get()).hasSize(8).isNotEqualTo(first));
        eventually(() -> assertThat(training.log(job)).contains("simulated", "step 1 "));
    }

    @Test
    @Order(Order.DEFAULT + 1)
    void anIdleNodeOfEachPoolGoesByItsVerbAndARepeatThenChangesNothing() {
        removeIdleNode(training, "delete");
        JsonNode unsubscribed = removeIdleNode(inference, "unsubscribe");
        removeIdleNode(legacy, "release");
        assertThat(new BigDecimal(unsubscribed.at("/refund/amount").asText()))
                .isStrictlyBetween(BigDecimal.ZERO, new BigDecimal("1650"));
        Map<String, List<String>> before = everything();

        tarn.tarn("up", "--demo").succeeds();

        assertThat(everything()).isEqualTo(before);
    }

    @Test
    @Order(Order.DEFAULT + 2)
    void aWastefulJobIsAdvisedToAskForLess() {
        String usage = "/jobs/" + jobNamed("tokenize-corpus") + "/usage";

        eventually(() -> assertThat(Rest.texts(training.get(usage).ok().path("advice"), "verdict"))
                .containsExactly("LESS", "LESS", "LESS"));
    }

    private static JsonNode removeIdleNode(PoolClient pool, String verb) {
        List<String> idle = Rest.texts(pool.get("/nodes?condition=IDLE").ok().path("nodes"), "name");
        assertThat(idle).hasSizeGreaterThan(1);
        String node = idle.get(0);
        JsonNode reply =
                pool.post("/nodes:" + verb, Map.of("nodes", List.of(node))).ok();
        eventually(() -> {
            assertThat(pool.get("/nodes/" + node).status()).isEqualTo(404);
            assertThat(Rest.texts(pool.get("/seats").ok().path("seats"), "node"))
                    .doesNotContain(node);
        });
        return reply;
    }

    /** The ids of all that the demo makes. */
    private Map<String, List<String>> everything() {
        Map<String, List<String>> ids = new HashMap<>();
        for (String flavor : List.of("demo-a100", "demo-h100", "demo-cpu")) {
            ids.put(flavor, ids("/v1/machines?flavor=" + flavor, "machines"));
        }
        for (PoolClient pool : List.of(training, inference, legacy, detection)) {
            for (String plural : List.of("seats", "jobs", "operations")) {
                ids.put(pool.name() + " " + plural, ids(pool.path() + "/" + plural + "?pageSize=1000", plural));
            }
            ids.put(
                    pool.name() + " orders",
                    ids("/v1/projects/" + pool.project() + "/orders?pool=" + pool.name(), "orders"));
        }
        return ids;
    }

    private List<String> ids(String path, String plural) {
        return Rest.texts(admin.get(path).ok().path(plural), "id");
    }

    private String jobNamed(String name) {
        return singleJobs(training).stream()
                .filter(job -> job.path("name").asText().equals(name))
                .findFirst()
                .orElseThrow()
                .path("id")
                .asText();
    }

    /** Those of the first page that are no array's tasks. */
    private static List<JsonNode> singleJobs(PoolClient pool) {
        return pool.get("/jobs")
                .ok()
                .path("jobs")
                .valueStream()
                .filter(job -> job.path("arrayId").asText().isEmpty())
                .toList();
    }
}
