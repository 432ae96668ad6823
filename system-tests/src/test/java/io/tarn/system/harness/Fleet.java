package io.tarn.system.harness;

import static io.tarn.kit.testing.Patience.until;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.kit.testing.TestServers;
import java.util.Map;

/** Simulated machines of a flavor of their own, with 4 CPUs and 2 accelerators each, and a project to rent them. */
public record Fleet(Installation tarn, Rest admin, String project, String flavor) {
    public static Fleet of(Installation tarn, int machines) {
        Fleet fleet = new Fleet(tarn, tarn.admin(), TestServers.uniqueName("lab"), TestServers.uniqueName("sim"));
        fleet.admin.post("/v1/projects", Map.of("name", fleet.project)).ok();
        fleet.add(machines);
        return fleet;
    }

    public void add(int machines) {
        simulate("--flavor " + flavor + " --count " + machines
                + " --cpus 4 --gpus 2 --hourly-price 1 --monthly-price 1000");
    }

    /** Runs {@code tarn machine simulate} with these words. */
    public void simulate(String line) {
        run("machine simulate " + line).succeeds();
    }

    /** Starts a command in the project. The line is split at spaces. */
    public Command run(String line) {
        return tarn.tarnWith(Map.of("TARN_PROJECT", project), line.split(" "));
    }

    /** A new pool with every seat filled. */
    public PoolClient pool(int seats) {
        return new PoolClient(admin, project, TestServers.uniqueName("pool")).create(flavor, seats);
    }

    public JsonNode machine(String name) {
        return admin.get("/v1/machines/" + name).ok();
    }

    public JsonNode awaitMachine(String name, String state) {
        return until(
                () -> machine(name), machine -> machine.path("state").asText().equals(state));
    }
}
