package io.tarn.system.faults.work;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.kit.testing.TestServers;
import io.tarn.system.faults.history.Act;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/** Replaces the node of a new pool each time, since a small pool's quota is one a day, and gives both machines back. */
record Replacer(Caller owner, Caller admin, String flavor) implements Client {
    @Override
    public void act(Random random) throws InterruptedException {
        String pool = TestServers.uniqueName("brief");
        owner.createPool(pool, flavor, 1, Map.of());
        List<String> nodes = owner.awaitNodes(pool, 1);
        Optional<JsonNode> begun = owner.ask(Act.REPLACE, pool, "/nodes:replace", Map.of("nodes", nodes));
        if (begun.isPresent()) {
            JsonNode ended = owner.readUntil(
                    Act.READ_OPERATION,
                    pool,
                    "/operations/" + begun.get().path("id").asText(),
                    operation -> !operation.path("state").asText().equals("RUNNING"));
            if (ended.path("state").asText().equals("SUCCEEDED")) {
                admin.askAt(Act.RETURN_MACHINE, pool, "/v1/machines/" + nodes.get(0) + ":return", Map.of());
            }
        }
        owner.ask(Act.DELETE_POOL, pool, "?force=true", Map.of());
    }
}
