package io.tarn.system.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.local.servers.Realm;
import io.tarn.system.harness.Command;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.Rest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compose reads the file without an engine. */
class ComposeIT {
    @TempDir
    Path folder;

    @BeforeEach
    void copyTheFiles() throws IOException {
        for (String file : List.of(
                "compose/compose.yaml", "compose/prepare", "compose/databases.sql", "keycloak/tarn-realm.json")) {
            Files.createDirectories(folder.resolve(file).getParent());
            Files.copy(Installation.CHECKOUT.resolve("deploy/" + file), folder.resolve(file));
        }
    }

    @Test
    void prepareMakesPasswordsOnceAndTheRealmThatUpImports() throws IOException {
        Path passwords = folder.resolve("compose/.env");
        prepare();
        List<String> first = Files.readAllLines(passwords);
        prepare();

        assertThat(Files.readAllLines(passwords)).isEqualTo(first);
        assertThat(first)
                .map(line -> line.split("=", 2)[1])
                .doesNotHaveDuplicates()
                .allMatch(value -> value.length() == 40);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(passwords)))
                .isEqualTo("rw-------");
        JsonNode realm = Rest.parse(Files.readString(folder.resolve("compose/realm.json")));
        JsonNode ofUp = Rest.parse(Realm.definition());
        assertThat(Rest.items(realm.path("clients"))).isEqualTo(Rest.items(ofUp.path("clients")));
        assertThat(Rest.items(realm.path("users"))).containsExactlyInAnyOrderElementsOf(ofUp.path("users"));
    }

    @Test
    void withoutPasswordsNothingStarts() {
        assertThat(configuration().fails()).contains("run ./prepare first");
    }

    @Test
    void eachProcessHasTheSettingsThatTheChartGivesAndOnlyLoopbackIsPublished() throws IOException {
        prepare();
        JsonNode services = Rest.parse(configuration().succeeds()).path("services");
        Map<String, ?> withoutTls = Map.of(
                "service", Map.of("tlsSecret", ""),
                "postgres", Map.of("caSecret", ""),
                "kafka", Map.of("securityProtocol", "PLAINTEXT", "caSecret", ""));

        assertThat(new Chart(folder, withoutTls).containers()).hasSize(5).allSatisfy((name, container) -> {
            List<String> needed = Rest.texts(container.path("env"), "name").stream()
                    .filter(setting -> !setting.matches("KAFKA_SECURITY_PROTOCOL|TARN_BILLING_CURRENCY"))
                    .toList();
            assertThat(services.path(name).path("environment").fieldNames())
                    .toIterable()
                    .containsAll(needed);
        });
        assertThat(services.findValuesAsText("host_ip"))
                .hasSameSizeAs(services.findValues("published"))
                .containsOnly("127.0.0.1");
    }

    /** A larger context would send the engine the servers and the passwords too, five times over. */
    @Test
    void eachImageIsBuiltFromItsOwnFolderAndUpCanWaitForIt() throws IOException {
        prepare();
        JsonNode services = Rest.parse(configuration().succeeds()).path("services");

        for (String name : List.of("gateway", "pool-service", "node-service", "job-service", "event-service")) {
            assertThat(services.at("/" + name + "/build/context").asText()).endsWith("/lib/" + name);
            assertThat(services.path(name).has("healthcheck")).isTrue();
        }
        assertThat(services.path("keycloak").fieldNames()).toIterable().contains("healthcheck", "mem_limit");
    }

    private void prepare() {
        new Command(List.of("sh", "compose/prepare"), Map.of(), folder).succeeds();
    }

    private Command configuration() {
        Tools.require("docker-compose");
        return new Command(
                List.of("docker-compose", "--file", "compose/compose.yaml", "config", "--format", "json"),
                Map.of(),
                folder);
    }
}
