package io.tarn.system.harness;

import static io.tarn.kit.testing.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.kit.testing.TestServers;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real agent that the example provisioner looks after, alone in a flavor of the same name. */
public record ExampleMachine(Installation tarn, String name) implements AutoCloseable {
    private static final Path EXAMPLE = Installation.CHECKOUT.resolve("examples/provisioner/provision");
    /** Notes each call in the machine's folder, and waits while that has a file named "hold". */
    private static final String RECORDER = """
            #!/bin/sh
            machine=$TARN_PROVISIONER_MACHINES/$2
            echo "$1" >> "$machine/calls"
            while [ -e "$machine/hold" ]; do sleep 0.1; done
            exec "$TARN_PROVISIONER_EXAMPLE" "$@"
            """;

    /** Installs the program in the installation's folder, and gives the settings that name it. */
    static Map<String, String> provisioner(Installation tarn) {
        String program = tarn.folder.resolve("provision").toString();
        tarn.shell("printf %s \"$2\" > \"$1\" && chmod +x \"$1\"", program, RECORDER);
        Map<String, String> settings = new HashMap<>(settings(tarn));
        settings.put("TARN_PROVISIONER_EXAMPLE", EXAMPLE.toString());
        Stream.of("REBOOT", "INSTALL_SYSTEM", "INSTALL_DRIVER")
                .forEach(action -> settings.put("TARN_PROVISIONER_" + action, program));
        return settings;
    }

    public ExampleMachine(Installation tarn) {
        this(tarn, TestServers.uniqueName("metal"));
    }

    /** Adds the machine, with a system and perhaps a driver, and gives a new pool whose one node it is. */
    public PoolClient intoPool(Rest admin, String... systemAndDriver) {
        String token = admin.post("/v1/joinTokens", Map.of("approve", true))
                .ok()
                .path("token")
                .asText();
        example(Map.of("TARN_JOIN_TOKEN", token, "TARN_FLAVOR", name), "add", systemAndDriver);
        until(() -> admin.get("/v1/flavors/" + name).status(), status -> status == 200);
        return new PoolClient(admin, "default", name).create(name, 1);
    }

    /** Begins an operation on its node, and gives the id. */
    public String begin(PoolClient pool, String verb, Map<String, ?> options) {
        Map<String, Object> request = new HashMap<>(options);
        request.put("nodes", List.of(name));
        return pool.post("/nodes:" + verb, request).ok().path("id").asText();
    }

    public void awaitSuccess(PoolClient pool, String operation) {
        JsonNode ended = until(
                () -> pool.get("/operations/" + operation).ok(),
                now -> !now.path("state").asText().equals("RUNNING"));
        assertThat(ended.path("state").asText()).as(ended.toString()).isEqualTo("SUCCEEDED");
        pool.awaitNodes(1);
    }

    /** Behind Tarn's back. */
    public void reboot() {
        example(Map.of(), "reboot");
    }

    public JsonNode show(Rest admin) {
        return admin.get("/v1/machines/" + name).ok();
    }

    public Path folder() {
        return tarn.folder.resolve("machines").resolve(name);
    }

    /** The actions that node-service has run the program for. */
    public List<String> calls() {
        return tarn.shell(
                        "[ ! -e \"$1\" ] || cat \"$1\"",
                        folder().resolve("calls").toString())
                .lines()
                .toList();
    }

    @Override
    public void close() {
        tarn.shell("rm -f \"$1\"", folder().resolve("hold").toString());
        example(Map.of(), "power-off");
    }

    private void example(Map<String, String> more, String action, String... arguments) {
        Map<String, String> environment = new HashMap<>(settings(tarn));
        environment.putAll(more);
        new Command(
                        Stream.concat(Stream.of(EXAMPLE.toString(), action, name), Stream.of(arguments))
                                .toList(),
                        environment,
                        tarn.folder)
                .succeeds();
    }

    private static Map<String, String> settings(Installation tarn) {
        return Map.of(
                "TARN_PROVISIONER_MACHINES",
                tarn.folder.resolve("machines").toString(),
                "TARN_PROVISIONER_ADDRESS",
                "http://127.0.0.1:" + tarn.port);
    }
}
