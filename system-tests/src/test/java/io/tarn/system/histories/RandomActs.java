package io.tarn.system.histories;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.system.harness.Fleet;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.Rest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** What operators, users and machines might do to some pools, chosen at random. Most of it may be refused. */
final class RandomActs {
    private final Random random;
    private final Fleet fleet;
    private final List<PoolClient> pools;
    private final List<String> story = new ArrayList<>();

    RandomActs(Random random, Fleet fleet, List<PoolClient> pools) {
        this.random = random;
        this.fleet = fleet;
        this.pools = pools;
    }

    /** Each act so far with its outcome, a line each. */
    String story() {
        return String.join("\n", story);
    }

    void note(String line) {
        story.add(line);
    }

    void any() {
        PoolClient pool = oneOf(pools);
        switch (random.nextInt(20)) {
            case 0, 1 -> operate(pool, "replace", 1, forceOrDrain());
            case 2, 3 -> operate(pool, "reset", 4, with(forceOrDrain(), "maxCount", 1 + random.nextInt(3)));
            case 4, 5 -> operate(pool, "reboot", 2, forceOrDrain());
            case 6 -> operate(pool, "drain", 2, Map.of("force", random.nextBoolean()));
            case 7 ->
                some(read(pool, "/nodes?state=PAUSED", "nodes", "name"), 1)
                        .forEach(node -> post(pool, "/nodes:resume", Map.of("nodes", List.of(node))));
            case 8 ->
                operate(pool, "upgradeDriver", 3, Map.of("driverVersion", "580." + random.nextInt(3), "maxCount", 2));
            case 9 ->
                some(read(pool, "/operations?state=RUNNING", "operations", "id"), 1)
                        .forEach(id -> post(pool, "/operations/" + id + ":cancel", Map.of()));
            case 10, 11 -> operate(pool, "delete", 1, forceOrDrain());
            case 12, 13 -> resize(pool);
            case 14 -> trouble(pool);
            case 15 -> some(machines("QUARANTINED"), 1).forEach(this::giveBack);
            case 16, 17 -> submit(pool);
            default -> awaitAnEnd(pool);
        }
    }

    /** What can be asked of the other services while one is down. */
    void withoutNodeService() {
        resize(oneOf(pools));
        submit(oneOf(pools));
    }

    /** Returns once some machine is in the middle of a step. */
    void beginAReboot() {
        eventually(() -> {
            PoolClient pool = oneOf(pools);
            operate(pool, "reboot", 1, Map.of("force", true));
            assertThat(read(pool, "/nodes?state=REBOOTING", "nodes", "name")).isNotEmpty();
        });
    }

    /** Ends what would keep the pools from ever coming to rest: faults, and replacements that no spare will come for. */
    void calm() {
        pools.forEach(pool -> pool.rest()
                .send("PATCH", pool.path() + "/healing", Map.of("enabled", false))
                .ok());
        fleet.simulate("revive " + String.join(" ", machines("")));
        pools.forEach(pool -> pool.operations().stream()
                .filter(operation -> operation.at("/nodes/0/step").asText().equals("WAITING_FOR_SPARE"))
                .forEach(operation ->
                        post(pool, "/operations/" + operation.path("id").asText() + ":cancel", Map.of())));
    }

    private void operate(PoolClient pool, String verb, int most, Map<String, ?> options) {
        List<String> nodes = some(read(pool, "/nodes", "nodes", "name"), 1 + random.nextInt(most));
        if (!nodes.isEmpty()) {
            post(pool, "/nodes:" + verb, with(options, "nodes", nodes));
        }
    }

    private void resize(PoolClient pool) {
        Map<String, ?> seats = Map.of("flavor", fleet.flavor(), "count", 3 + random.nextInt(5));
        post(pool, ":resize", with(forceOrDrain(), "resources", List.of(seats)));
    }

    private void submit(PoolClient pool) {
        Map<String, ?> job = oneOf(List.<Map<String, ?>>of(
                Map.of("resources", Map.of("cpu", "3")),
                Map.of("resources", Map.of("cpu", "3", "gpu", "2"), "nodeCount", 3),
                Map.of("resources", Map.of("gpu", "0.6"), "array", Map.of("indexes", "1-12"))));
        post(pool, "/jobs", with(job, "command", List.of("sleep", "2")));
    }

    private void trouble(PoolClient pool) {
        String order = oneOf(List.of(
                "fault",
                "fault --persistent",
                "fault --kind disk-full",
                "reboot",
                "fail --step wipe",
                "fail --step reboot"));
        for (String machine : some(read(pool, "/nodes", "nodes", "name"), 1)) {
            note("simulate " + order + " " + machine);
            fleet.simulate(order + " " + machine);
        }
    }

    private void giveBack(String machine) {
        note("simulate revive " + machine);
        fleet.simulate("revive " + machine);
        post("/v1/machines/" + machine + ":return", Map.of());
    }

    /** Lets time pass, so that later acts meet operations at every step. A replacement may wait for ever. */
    private void awaitAnEnd(PoolClient pool) {
        for (String id : some(
                read(pool, "/operations?state=RUNNING&type=RESET&type=REBOOT&type=DRIVER_UPGRADE", "operations", "id"),
                1)) {
            note("wait for " + id);
            until(() -> read(pool, "/operations?state=RUNNING", "operations", "id"), running -> !running.contains(id));
        }
    }

    private void post(PoolClient pool, String below, Map<String, ?> body) {
        post(pool.path() + below, body);
    }

    private void post(String path, Map<String, ?> body) {
        Rest.Reply reply = fleet.admin().post(path, body);
        note(path + " " + body + ": "
                + (reply.status() == 200 ? "OK " + reply.ok().path("id").asText() : reply.text()));
        assertThat(reply.status()).as(reply.text()).isIn(200, 404, 409, 503);
    }

    private List<String> machines(String state) {
        String query = "?flavor=" + fleet.flavor() + (state.isEmpty() ? "" : "&state=" + state);
        return Rest.texts(Invariants.read(fleet.admin(), "/v1/machines" + query).path("machines"), "name");
    }

    private static List<String> read(PoolClient pool, String below, String plural, String field) {
        return Rest.texts(Invariants.read(pool.rest(), pool.path() + below).path(plural), field);
    }

    private Map<String, ?> forceOrDrain() {
        return Map.of(random.nextBoolean() ? "force" : "drain", true);
    }

    private static Map<String, ?> with(Map<String, ?> fields, String name, Object value) {
        Map<String, Object> more = new TreeMap<>(fields);
        more.put(name, value);
        return more;
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Draws one number however many there are to choose from, so that a seed's later acts do not depend on timing. */
    private List<String> some(List<String> all, int most) {
        List<String> shuffled = new ArrayList<>(all);
        Collections.shuffle(shuffled, new Random(random.nextLong()));
        return shuffled.subList(0, Math.min(most, shuffled.size()));
    }
}
