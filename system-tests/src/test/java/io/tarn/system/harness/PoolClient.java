package io.tarn.system.harness;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.grpc.MethodDescriptor;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One pool, over REST. */
public record PoolClient(Rest rest, String project, String name) {
    public String path() {
        return "/v1/projects/" + project + "/pools/" + name;
    }

    public PoolClient as(String token) {
        return new PoolClient(rest.as(token), project, name);
    }

    /** Creates it, and waits until every seat has an available node. */
    public PoolClient create(String flavor, int seats) {
        rest.post(
                        "/v1/projects/" + project + "/pools",
                        Map.of("name", name, "resources", List.of(Map.of("flavor", flavor, "count", seats))))
                .ok();
        awaitNodes(seats);
        return this;
    }

    public Rest.Reply get(String below) {
        return rest.get(path() + below);
    }

    public Rest.Reply post(String below, Object body) {
        return rest.post(path() + below, body);
    }

    public List<JsonNode> nodes() {
        return Rest.items(get("/nodes").ok().path("nodes"));
    }

    public List<String> awaitNodes(int count) {
        eventually(() -> {
            assertThat(nodes())
                    .map(node -> node.path("state").asText())
                    .isEqualTo(Collections.nCopies(count, "AVAILABLE"));
            assertThat(get("").ok().at("/nodeCounts/available").asInt()).isEqualTo(count);
        });
        return nodes().stream().map(node -> node.path("name").asText()).toList();
    }

    public JsonNode node(String node) {
        return get("/nodes/" + node).ok();
    }

    public JsonNode awaitNode(String node, String state) {
        return until(() -> node(node), seen -> seen.path("state").asText().equals(state));
    }

    /** Newest first. */
    public List<JsonNode> operations() {
        return rest.all(path() + "/operations?", "operations");
    }

    public JsonNode awaitOperation(String id, String state) {
        JsonNode ended = until(
                () -> get("/operations/" + id).ok(),
                seen -> !seen.path("state").asText().equals("RUNNING"));
        assertThat(ended.path("state").asText()).as(ended.toString()).isEqualTo(state);
        return ended;
    }

    /** Oldest first. */
    public List<JsonNode> events(String cause) {
        return rest.all(path() + "/events?cause=" + cause + "&", "events");
    }

    /** Returns the id of a long job once it is running on that node, which is the only one that it may use. */
    public String occupy(String node) {
        String job = submit(Map.of("command", List.of("sleep", "600"), "askedNodes", List.of(node)));
        await(job, "RUNNING");
        return job;
    }

    /** Waits until a job that was interrupted once is running again. */
    public JsonNode awaitSecondRun(String id) {
        return until(
                () -> job(id),
                job -> job.path("runs").asInt() == 2
                        && job.path("state").asText().equals("RUNNING"));
    }

    public String submit(Map<String, ?> job) {
        return post("/jobs", job).ok().path("id").asText();
    }

    public String submit(String... command) {
        return submit(Map.of("command", List.of(command)));
    }

    public JsonNode job(String id) {
        return get("/jobs/" + id).ok();
    }

    public JsonNode await(String id, String state) {
        return until(() -> job(id), job -> job.path("state").asText().equals(state));
    }

    public JsonNode awaitWaitCause(String id, String cause) {
        return until(() -> job(id), job -> job.path("waitCause").asText().equals(cause));
    }

    public void cancel(String id) {
        post("/jobs/" + id + ":cancel", null).ok();
    }

    public String log(String id) {
        return log(id, 0);
    }

    public String log(String id, int rank) {
        return rest.with("Accept", "text/plain")
                .get(path() + "/jobs/" + id + "/log" + (rank == 0 ? "" : "?rank=" + rank))
                .text();
    }

    /** Calls a method about this pool over gRPC. */
    public Transport.Answer grpc(MethodDescriptor<?, ?> method, Map<String, ?> fields) {
        Map<String, Object> request = new HashMap<>(fields);
        request.putAll(Map.of("project", project, "pool", name));
        return Transport.GRPC.call(rest, method, request);
    }

    public void delete() {
        rest.send("DELETE", path() + "?force=true", null).ok();
        eventually(() -> assertThat(get("").status()).isEqualTo(404));
    }
}
