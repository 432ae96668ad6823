package io.tarn.system;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.system.harness.Command;
import io.tarn.system.harness.GpuMachine;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.Rest;
import io.tarn.system.harness.SharedInstallation;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;

/** What a real agent finds wrong with its GPU and with its jobs. */
@ExtendWith(SharedInstallation.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MeasuredMachineIT {
    private final Installation tarn;
    private final GpuMachine machine;
    private final PoolClient pool;

    MeasuredMachineIT(Installation tarn) {
        this.tarn = tarn;
        this.machine = new GpuMachine(tarn);
        this.pool = machine.pool;
    }

    @BeforeAll
    void rentIt() {
        machine.rent();
    }

    @AfterAll
    void stopIt() {
        machine.close();
    }

    @Test
    void anUncorrectableEccErrorMakesTheNodeAbnormalUntilItClearsWithTime() {
        machine.reportUncorrectableErrors(2);

        eventually(() -> assertThat(changes("newState")).containsSubsequence("ABNORMAL", "AVAILABLE"));
        assertThat(changes("message")).anyMatch(message -> message.contains("2 uncorrectable ECC errors"));
        pool.awaitNodes(1);
        eventually(() -> {
            JsonNode gpu = pool.get("/readings").ok().at("/readings/0/reading/accelerators/0");
            assertThat(gpu.path("eccUncorrectedErrors").asInt()).isEqualTo(2);
            assertThat(gpu.path("healthy").asBoolean()).isTrue();
        });
    }

    @Test
    void aJobThatPassesItsMemoryIsKilledAndSaysSoOrElseItsNodeSaysThatItCannotEnforceThat() {
        JsonNode enforcement = pool.node(machine.name).path("enforcement");
        Command run = tarn.tarnWith(
                Map.of("TARN_PROJECT", pool.project()),
                "job",
                "run",
                "--pool",
                pool.name(),
                "--memory",
                "64Mi",
                "--",
                "perl",
                "-e",
                "$x = 'x' x (100 << 20)");

        if (enforcement.path("memory").asBoolean()) {
            assertThat(run.fails()).contains("killed", "memory limit of 64Mi");
            assertThat(run.exitCode()).isEqualTo(137);
        } else {
            run.succeeds();
            assertThat(enforcement.path("message").asText()).isNotBlank();
        }

        String job = pool.get("/jobs").ok().at("/jobs/0/id").asText();
        JsonNode usage = until(
                () -> Rest.parse(pool.get("/jobs/" + job + "/usage").text()),
                seen -> seen.at("/runs/0").has("endTime"));
        assertThat(usage.at("/used/outOfMemory").asBoolean())
                .isEqualTo(enforcement.path("memory").asBoolean());
        assertThat(Rest.items(usage.path("advice")))
                .filteredOn(advice -> advice.path("resource").asText().equals("MEMORY"))
                .map(advice -> advice.path("verdict").asText())
                .containsExactly("MORE");
    }

    private List<String> changes(String field) {
        return pool.events("NodeStatusChange").stream()
                .map(event -> event.path(field).asText())
                .toList();
    }
}
