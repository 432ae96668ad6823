package io.tarn.system;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.system.harness.ExampleMachine;
import io.tarn.system.harness.GatedJob;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.Rest;
import io.tarn.system.harness.SharedInstallation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Real agents, rebooted and installed by examples/provisioner. */
@ExtendWith(SharedInstallation.class)
class ProvisionerIT {
    private static final String ODD_SYSTEM = "Rocky's \"Linux\" 9 $(touch expanded) `id`";

    private final Installation tarn;
    private final Rest admin;
    private final ExampleMachine machine;

    ProvisionerIT(Installation tarn) {
        this.tarn = tarn;
        this.admin = tarn.admin();
        this.machine = new ExampleMachine(tarn);
    }

    @AfterEach
    void powerOff() {
        machine.close();
    }

    @Test
    void aJobDoesNotStayRunningThroughARebootThatTarnDidNotAskFor() {
        PoolClient pool = machine.intoPool(admin, "First OS");
        GatedJob job = GatedJob.start(tarn, pool, 0);

        machine.reboot();

        eventually(() -> assertThat(job.starts()).hasSize(2));
        assertThat(Installation.isRunning(Long.parseLong(job.starts().get(0)))).isFalse();
        job.end();
        assertThat(pool.await(job.id(), "SUCCEEDED").path("runs").asInt()).isEqualTo(2);
        pool.delete();
    }

    @Test
    void aResetInstallsAnotherSystemOnTheSameMachineAndRequeuesItsJob() {
        PoolClient pool = machine.intoPool(admin, "First OS", "1.0");
        String id = machine.show(admin).path("id").asText();
        admin.send("PATCH", "/v1/flavors/" + machine.name(), Map.of("operatingSystems", List.of(ODD_SYSTEM)))
                .ok();
        eventually(() -> assertThat(Rest.items(node(pool).path("offeredSystems")))
                .map(JsonNode::asText)
                .contains(ODD_SYSTEM));
        machine.awaitSuccess(pool, machine.begin(pool, "upgradeDriver", Map.of("driverVersion", "2.0")));
        String job = pool.submit("sh", "-c", "trap 'exit 0' TERM; touch data; pwd; while :; do sleep 0.1; done");
        Path data = Path.of(
                until(() -> pool.log(job), log -> log.endsWith("/work\n")).strip(), "data");
        assertThat(data).exists();

        machine.awaitSuccess(pool, machine.begin(pool, "reset", Map.of("os", ODD_SYSTEM, "force", true)));

        JsonNode installed = machine.show(admin);
        assertThat(installed.path("id").asText()).isEqualTo(id);
        assertThat(installed.path("operatingSystem").asText()).isEqualTo(ODD_SYSTEM);
        assertThat(installed.path("driverVersion").asText()).isEqualTo("2.0");
        assertThat(machine.calls()).containsExactly("install-driver", "install-system");
        assertThat(data).doesNotExist();
        until(() -> pool.job(job), again -> again.path("runs").asInt() == 2);
        pool.await(job, "RUNNING");
        pool.delete();
    }

    @Test
    void aFailingCheckMakesTheNodeAbnormalUntilItPasses() throws IOException {
        Path broken = machine.folder().resolve("broken");
        tarn.shell(
                "mkdir -p \"$1\" && printf '#!/bin/sh\\n%s\\n' \"$2\" > \"$1/fans\" && chmod +x \"$1/fans\"",
                machine.folder().resolve("checks").toString(), "! cat \"${0%/checks/*}/broken\"");
        PoolClient pool = machine.intoPool(admin, "First OS");

        tarn.shell("echo 'Fan 3 is still.' > \"$1.new\" && mv \"$1.new\" \"$1\"", broken.toString());

        JsonNode node =
                until(() -> node(pool), now -> now.path("state").asText().equals("ABNORMAL"));
        assertThat(node.path("condition").asText()).isEqualTo("ATTENTION");
        assertThat(node.path("stateReason").asText()).contains("checks/fans", "Fan 3 is still.");
        Files.delete(broken);
        pool.awaitNodes(1);
        pool.delete();
    }

    private static JsonNode node(PoolClient pool) {
        return pool.nodes().get(0);
    }
}
