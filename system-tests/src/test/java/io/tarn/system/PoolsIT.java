package io.tarn.system;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.kit.testing.TestServers;
import io.tarn.system.harness.Command;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.Rest;
import io.tarn.system.harness.SharedInstallation;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedInstallation.class)
@org.junit.jupiter.api.Timeout(
        value = 5,
        unit = TimeUnit.MINUTES,
        threadMode = org.junit.jupiter.api.Timeout.ThreadMode.SEPARATE_THREAD)
class PoolsIT {
    private final Installation tarn;

    PoolsIT(Installation tarn) {
        this.tarn = tarn;
    }

    @Test
    void nodesAreDeletedDownToTheLastAndTheirJobsAreRequeued() {
        PoolClient pool = tarn.simulatedPool("default", 2, 2);
        List<String> nodes = pool.awaitNodes(2);
        assertThat(pool.nodes())
                .map(node -> node.path("removalVerb").asText() + " " + node.at("/cpuMillis/available"))
                .containsOnly("DELETE 4000");
        String job = pool.submit("sleep", "600");
        String busy = pool.await(job, "RUNNING").at("/nodes/0").asText();

        assertThat(pool.post("/nodes:delete", Map.of("nodes", nodes, "force", true))
                        .refusal())
                .isEqualTo("409 LAST_NODE");
        assertThat(pool.post("/nodes:delete", Map.of("nodes", List.of(busy))).refusal())
                .isEqualTo("409 NODE_HAS_JOBS");
        tarn.tarn("node", "delete", busy, "--pool", pool.name(), "--force").succeeds();

        String other = pool.awaitNodes(1).get(0);
        eventually(() ->
                assertThat(pool.await(job, "RUNNING").at("/nodes/0").asText()).isEqualTo(other));
        assertThat(pool.post("/nodes:delete", Map.of("nodes", List.of(other), "force", true))
                        .refusal())
                .isEqualTo("409 LAST_NODE");
        assertThat(pool.rest().get("/v1/machines/" + busy).ok().path("state").asText())
                .isEqualTo("SPARE");
        pool.delete();
        assertThat(pool.await(job, "CANCELLED").path("message").asText()).contains("pool was deleted");
        assertThat(pool.get("/nodes").refusal()).isEqualTo("404 NOT_FOUND");
    }

    @Test
    void aSeatSaysThatItWaitsAndFillsWhenAMachineComes() {
        PoolClient pool = tarn.simulatedPool("default", 1, 1);
        tarn.tarn("pool", "resize", pool.name(), "--count", "2").succeeds();
        assertThat(tarn.tarn("pool", "seats", pool.name()).succeeds()).containsPattern("WAITING.*waits for");

        tarn.tarn("machine", "simulate", "--flavor", pool.name(), "--count", "1")
                .succeeds();
        pool.awaitNodes(2);
        String job = pool.submit("sleep", "600");
        String busy = pool.await(job, "RUNNING").at("/nodes/0").asText();
        tarn.tarn("pool", "resize", pool.name(), "--count", "1").succeeds();

        assertThat(pool.awaitNodes(1)).containsExactly(busy);
        assertThat(tarn.tarn("pool", "delete", pool.name()).fails()).contains("NODE_HAS_JOBS", job);
        pool.delete();
    }

    @Test
    void aJobSentRightAfterItsPoolIsCreatedRuns() {
        PoolClient first = tarn.simulatedPool("default", 1, 1);
        for (int round = 0; round < 5; round++) {
            first.delete();
            first.rest()
                    .post(
                            "/v1/projects/default/pools",
                            Map.of(
                                    "name",
                                    first.name(),
                                    "resources",
                                    List.of(Map.of("flavor", first.name(), "count", 1))))
                    .ok();
            String job = first.submit("sleep", "0");
            first.await(job, "SUCCEEDED");
            assertThat(Rest.texts(first.get("/jobs").ok().path("jobs"), "id")).containsExactly(job);
        }
        first.delete();
    }

    @Test
    void eventsHaveBothCausesAndAWatchResumesWhereItStopped() throws Exception {
        PoolClient pool = tarn.simulatedPool("default", 2, 1);
        JsonNode listed = until(
                () -> pool.get("/events").ok().path("events"),
                events -> Rest.texts(events, "newState").contains("RUNNING"));
        assertThat(Rest.texts(listed, "cause")).containsOnly("PoolStatusChange", "PoolResourcesStatusChange");
        assertThat(pool.get("/events?type=WARNING").ok().path("events")).isEmpty();
        String cursor;
        try (Stream<JsonNode> watch = pool.rest().events(pool.path() + "/events:watch?cursor=0")) {
            cursor = watch.filter(data -> data.has("event"))
                    .findFirst()
                    .orElseThrow()
                    .path("cursor")
                    .asText();
        }
        pool.post(":resize", Map.of("resources", List.of(Map.of("flavor", pool.name(), "count", 2))))
                .ok();
        JsonNode all = until(
                () -> pool.get("/events").ok().path("events"),
                events ->
                        events.get(events.size() - 1).at("/newCounts/available").asInt() == 2);

        try (Stream<JsonNode> watch = pool.rest().with("Last-Event-ID", cursor).events(pool.path() + "/events:watch")) {
            pool.delete();
            List<JsonNode> resumed = watch.filter(data -> data.has("event"))
                    .map(data -> data.path("event"))
                    .toList();
            assertThat(resumed)
                    .startsWith(Rest.items(all).subList(1, all.size()).toArray(JsonNode[]::new));
            assertThat(resumed.get(resumed.size() - 1).path("newState").asText())
                    .isEqualTo("DELETED");
        }
    }

    @Test
    void aPoolOfTwoFlavorsTakesOnlyMachinesOnItsNetworkAndJobsOfItsTypes() {
        String name = TestServers.uniqueName("rack");
        String network = "/v1/projects/default/networks/" + name;
        String elsewhere = tarn.simulatedFlavor(1);
        PoolClient pool = new PoolClient(tarn.admin(), "default", name);
        run("machine simulate --cidr 10.77.0.0/24 --flavor " + name).succeeds();
        run("network create " + name + " --cidr 10.77.0.0/16").succeeds();

        run("pool create %1$s --flavor %1$s --flavor %2$s --network %1$s --job-type inference --container-engine 80 --tag site=%1$s"
                        .formatted(name, elsewhere))
                .succeeds();
        eventually(() -> assertThat(pool.get("").ok().path("state").asText()).isEqualTo("RUNNING"));
        assertThat(run("pool seats " + name).succeeds()).containsPattern(elsewhere + " +WAITING.*on network " + name);
        run("machine simulate --cidr 10.77.1.0/24 --flavor " + elsewhere).succeeds();
        assertThat(pool.awaitNodes(2))
                .map(node -> pool.rest()
                        .get("/v1/machines/" + node)
                        .ok()
                        .at("/addresses/0")
                        .asText())
                .allMatch(address -> address.startsWith("10.77."));
        assertThat(run("pool specs " + name).succeeds()).containsPattern(elsewhere + " +1 +80Gi");

        assertThat(pool.post("/jobs", Map.of("command", List.of("sleep", "0"))).refusal())
                .isEqualTo("409 JOB_TYPE_NOT_ALLOWED");
        run("pool job-types " + name + " inference,notebook").succeeds();
        run("job run --pool " + name + " --type notebook -- sleep 0").succeeds();

        assertThat(run("pool tag " + name + " team=vision").succeeds()).isEqualTo("site=" + name + "\nteam=vision");
        String tagged = "/v1/projects/default/pools?tag=team&tag=site%3D" + name + "&state=RUNNING&jobType=";
        assertThat(Rest.texts(pool.rest().get(tagged + "NOTEBOOK").ok().path("pools"), "name"))
                .containsExactly(name);
        assertThat(pool.rest().get(tagged + "TRAINING").ok().path("pools")).isEmpty();

        assertThat(run("network list").succeeds()).containsPattern("10.77.0.0/16 .* " + name);
        assertThat(pool.rest().send("DELETE", network, null).refusal()).isEqualTo("409 NETWORK_HAS_POOLS");
        pool.delete();
        run("network delete " + name).succeeds();
        assertThat(pool.rest().get(network).refusal()).isEqualTo("404 NOT_FOUND");
    }

    private Command run(String line) {
        return tarn.tarn(line.split(" "));
    }
}
