package io.tarn.system.histories;

import static io.tarn.kit.testing.Patience.until;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.system.harness.Fleet;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.Rest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What must hold of a fleet's pools, whatever has been done to them. */
public record Invariants(Fleet fleet, List<PoolClient> pools) {
    private static final Set<String> COUNTED_BY_NAME =
            Set.of("AVAILABLE", "ABNORMAL", "CREATING", "DELETING", "FROZEN");

    /** The gateway may take a moment to find a service that has just come back. */
    static JsonNode read(Rest caller, String path) {
        return until(() -> caller.get(path), reply -> reply.status() != 503).ok();
    }

    /** Each check is of one reply, since two replies are of two moments. */
    void checkAtAnyTime() {
        JsonNode nodes = nodes();
        assertThat(Rest.texts(nodes, "name")).as("machines in seats").doesNotHaveDuplicates();
        assertThat(Rest.texts(nodes, "seat")).as("seats with machines").doesNotHaveDuplicates();
        assertThat(nodes)
                .allSatisfy(node -> Stream.of("cpuMillis", "acceleratorMillis")
                        .map(node::path)
                        .forEach(amounts -> assertThat(amounts.path("used").asInt())
                                .as(node.toString())
                                .isLessThanOrEqualTo(amounts.path("physical").asInt())));
        for (PoolClient pool : pools) {
            assertThat(Rest.texts(read(pool.rest(), pool.path() + "/seats").path("seats"), "node"))
                    .as("machines in pool-service's seats")
                    .filteredOn(node -> !node.isEmpty())
                    .doesNotHaveDuplicates();
            assertThat(read(pool.rest(), pool.path() + "/operations?state=RUNNING")
                            .path("operations")
                            .valueStream()
                            .flatMap(operation -> operation.path("nodes").valueStream())
                            .filter(node -> node.path("state").asText().equals("RUNNING"))
                            .flatMap(node -> Stream.of(
                                    node.path("node").asText(),
                                    node.path("newNode").asText()))
                            .filter(name -> !name.isEmpty()))
                    .as("nodes and spares in running operations")
                    .doesNotHaveDuplicates();
        }
    }

    public void checkAtRest() {
        for (PoolClient pool : pools) {
            assertThat(pool.operations())
                    .noneMatch(operation -> operation.path("state").asText().equals("RUNNING"));
            List<JsonNode> nodes = pool.nodes();
            assertThat(nodes).allSatisfy(node -> {
                assertThat(node.path("state").asText()).as(node.toString()).isIn("AVAILABLE", "PAUSED", "ABNORMAL");
                assertThat(node.path("operation").asText()).as(node.toString()).isEmpty();
                assertThat(node.path("jobIds")).as(node.toString()).isEmpty();
            });
            List<JsonNode> seats = Rest.items(pool.get("/seats").ok().path("seats"));
            assertThat(seats)
                    .filteredOn(seat -> !seat.path("state").asText().equals("WAITING"))
                    .map(seat ->
                            seat.path("id").asText() + " " + seat.path("node").asText())
                    .containsExactlyInAnyOrderElementsOf(nodes.stream()
                            .map(node -> node.path("seat").asText() + " "
                                    + node.path("name").asText())
                            .toList());
            List<JsonNode> events = pool.events("PoolResourcesStatusChange");
            assertThat(counts(events.get(events.size() - 1).path("newCounts")))
                    .isEqualTo(counts(pool.get("").ok().path("nodeCounts")))
                    .isEqualTo(tally(nodes, seats.size() - nodes.size()));
            assertThat(Rest.texts(pool.get("/jobs?pageSize=1000").ok().path("jobs"), "state"))
                    .doesNotContain("STARTING", "RUNNING", "STOPPING");
            JsonNode queue = pool.get("/queues/default").ok();
            assertThat(queue.at("/use/runningJobs").asInt())
                    .as(queue.toString())
                    .isZero();
            assertThat(counts(queue.path("conditionCounts")))
                    .as("the conditions that the scheduler sees")
                    .isEqualTo(nodes.stream()
                            .map(node -> node.path("condition").asText().toLowerCase(Locale.ROOT))
                            .collect(toMap(name -> name, name -> 1, Integer::sum)));
        }
        assertThat(Rest.texts(
                        read(fleet.admin(), "/v1/machines?state=IN_POOL&flavor=" + fleet.flavor())
                                .path("machines"),
                        "name"))
                .containsExactlyInAnyOrderElementsOf(nodes().valueStream()
                        .filter(node -> node.path("flavor").asText().equals(fleet.flavor()))
                        .map(node -> node.path("name").asText())
                        .toList());
    }

    /**
     * The records cover the time between looks: each node's part in one operation ended before the next began. A removal
     * is left out, since it dates from when pool-service took it, which is before it cancels anything.
     */
    void checkRecords() {
        Map<String, List<Part>> parts = new TreeMap<>();
        for (PoolClient pool : pools) {
            for (JsonNode operation : pool.operations()) {
                if (operation.path("type").asText().equals("REMOVAL")) {
                    continue;
                }
                for (JsonNode node : operation.path("nodes")) {
                    parts.computeIfAbsent(node.path("node").asText(), first -> new ArrayList<>())
                            .add(new Part(
                                    operation.path("type").asText() + " "
                                            + operation.path("id").asText(),
                                    Instant.parse(operation.path("createTime").asText()),
                                    Instant.parse(node.path("endTime").asText())));
                }
            }
        }
        assertThat(parts).isNotEmpty();
        parts.forEach((node, inOrder) -> {
            inOrder.sort(Comparator.comparing(Part::start).thenComparing(Part::end));
            for (int i = 1; i < inOrder.size(); i++) {
                assertThat(inOrder.get(i).start())
                        .as(node + " in " + inOrder)
                        .isAfterOrEqualTo(inOrder.get(i - 1).end());
            }
        });
    }

    private record Part(String operation, Instant start, Instant end) {}

    private JsonNode nodes() {
        return read(fleet.admin(), "/v1/nodes?projects=" + fleet.project()).path("nodes");
    }

    private static Map<String, Integer> counts(JsonNode counts) {
        return counts.propertyStream()
                .filter(count -> count.getValue().asInt() > 0)
                .collect(toMap(Map.Entry::getKey, count -> count.getValue().asInt()));
    }

    private static Map<String, Integer> tally(List<JsonNode> nodes, int waitingSeats) {
        return Stream.concat(
                        nodes.stream().map(node -> node.path("state").asText()),
                        Collections.nCopies(waitingSeats, "CREATING").stream())
                .map(state -> COUNTED_BY_NAME.contains(state) ? state.toLowerCase(Locale.ROOT) : "maintenance")
                .collect(toMap(name -> name, name -> 1, Integer::sum));
    }
}
