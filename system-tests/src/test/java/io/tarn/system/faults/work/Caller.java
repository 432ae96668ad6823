package io.tarn.system.faults.work;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.tarn.system.faults.history.Act;
import io.tarn.system.faults.history.Attempt;
import io.tarn.system.faults.history.Request;
import io.tarn.system.harness.Account;
import io.tarn.system.harness.Rest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** Calls as docs/api.md says to: again with the same key, until there is an answer. It records every call. */
final class Caller {
    private static final long MILLIS_BETWEEN_CALLS = 400;
    private static final Duration TOKEN_USE = Duration.ofMinutes(5);

    private final Rest gateway;
    private final Account account;
    private final String project;
    private final Queue<Request> requests;
    private String token;
    private Instant renewal = Instant.now().plus(TOKEN_USE);

    Caller(Rest gateway, Account account, String project, Queue<Request> requests) {
        this.gateway = gateway;
        this.account = account;
        this.project = project;
        this.requests = requests;
        this.token = account.token();
    }

    String projectPath() {
        return "/v1/projects/" + project;
    }

    String path(String pool) {
        return projectPath() + "/pools/" + pool;
    }

    /** With a token that is good, though Keycloak may be down. */
    synchronized Rest rest() {
        if (Instant.now().isAfter(renewal)) {
            try {
                token = account.token();
                renewal = Instant.now().plus(TOKEN_USE);
            } catch (AssertionError keycloakDown) {
                renewal = Instant.now().plusSeconds(10);
            }
        }
        return gateway.as(token);
    }

    /** Empty if it is refused. */
    Optional<JsonNode> ask(Act act, String pool, String below, Map<String, ?> body) throws InterruptedException {
        return askAt(act, pool, path(pool) + below, body);
    }

    /** A quarter of the changes are repeated after their success, as if the reply had been lost. */
    Optional<JsonNode> askAt(Act act, String pool, String path, Map<String, ?> body) throws InterruptedException {
        String key = UUID.randomUUID().toString().replace("-", "");
        Request request = new Request(act, pool, path, key, Rest.JSON.valueToTree(body), new CopyOnWriteArrayList<>());
        requests.add(request);
        send(request);
        if (act.changes() && request.acknowledged() && key.charAt(0) < '4') {
            send(request);
        }
        return request.acknowledgement();
    }

    JsonNode readUntil(Act act, String pool, String below, Predicate<JsonNode> condition) throws InterruptedException {
        while (true) {
            Optional<JsonNode> reply = ask(act, pool, below, Map.of()).filter(condition);
            if (reply.isPresent()) {
                return reply.get();
            }
            Thread.sleep(MILLIS_BETWEEN_CALLS);
        }
    }

    void createPool(String pool, String flavor, int seats, Map<String, ?> billing) throws InterruptedException {
        Map<String, ?> body = Map.of("name", pool, "resources", resources(flavor, seats), "billing", billing);
        if (askAt(Act.CREATE_POOL, pool, projectPath() + "/pools", body).isEmpty()) {
            throw new AssertionError("Pool " + pool + " was refused");
        }
    }

    /** Returns their names, once pool-service and node-service both know them. */
    List<String> awaitNodes(String pool, int count) throws InterruptedException {
        readUntil(
                Act.READ_NEW_POOL,
                pool,
                "",
                seen -> seen.at("/nodeCounts/available").asInt() == count);
        JsonNode reply = readUntil(
                Act.READ_NEW_POOL, pool, "/nodes", seen -> seen.path("nodes").size() == count);
        return Rest.texts(reply.path("nodes"), "name");
    }

    static List<Map<String, ?>> resources(String flavor, int seats) {
        return List.of(Map.of("flavor", flavor, "count", seats));
    }

    private void send(Request request) throws InterruptedException {
        while (true) {
            Attempt attempt = call(request);
            request.attempts().add(attempt);
            if (attempt.answered()) {
                return;
            }
            Thread.sleep(MILLIS_BETWEEN_CALLS);
        }
    }

    private Attempt call(Request request) {
        Rest rest = rest().with("traceparent", "00-" + request.key() + "-0000000000000001-01");
        Rest keyed = rest.with("Idempotency-Key", request.key());
        long start = System.currentTimeMillis();
        Rest.Reply reply = !request.act().changes()
                ? rest.get(request.path())
                : request.act() == Act.DELETE_POOL
                        ? keyed.send("DELETE", request.path(), null)
                        : keyed.post(request.path(), request.body());
        long end = System.currentTimeMillis();
        JsonNode said = reply.text().startsWith("{") ? Rest.parse(reply.text()) : TextNode.valueOf(reply.text());
        return new Attempt(start, end, reply.status(), said);
    }
}
