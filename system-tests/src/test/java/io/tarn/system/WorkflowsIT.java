package io.tarn.system;

import static io.tarn.kit.testing.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.kit.testing.TestServers;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.Rest;
import io.tarn.system.harness.SharedInstallation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Arrays, dependencies, retries and holds. */
@ExtendWith(SharedInstallation.class)
class WorkflowsIT {
    private static final Map<String, String> LITTLE = Map.of("cpu", "10m");

    private final Installation tarn;
    private final PoolClient local;

    WorkflowsIT(Installation tarn) {
        this.tarn = tarn;
        this.local = tarn.local();
    }

    @Test
    void aHeldArrayRunsOnceReleasedItsFailuresAreRetriedAndThenItsDependantsAreDecided() throws IOException {
        Path marks = tarn.shared.resolve(TestServers.uniqueName("marks"));
        Path file = Files.writeString(tarn.folder.resolve("sweep.yaml"), """
                command:
                  - sh
                  - -c
                  - echo $TARN_ARRAY_INDEX >> "$0"; [ $TARN_ARRAY_INDEX != 3 ] || [ $(grep -c 3 "$0") = 2 ]
                  - "%s"
                resources: {cpu: 10m}
                array: {indexes: "1-5:2", maxRunning: 1}
                retries: 1
                hold: true
                """.formatted(marks));
        String array =
                tarn.tarn("job", "submit", "--pool", "local", file.toString()).succeeds();
        String gather = after(array, "SUCCESS", "sort", marks.toString());
        String rescue = after(array, "FAILURE", "true");

        local.awaitWaitCause(array + "_1", "HELD");
        local.awaitWaitCause(gather, "DEPENDENCY");
        assertThat(Rest.texts(local.get("/jobs/" + gather + "/explanation").ok().path("unmetDependencies"), "job"))
                .containsExactly(array);
        local.grpc(JobServiceGrpc.getHoldJobMethod(), Map.of("job", gather)).ok();

        tarn.tarn("job", "release", array).succeeds();

        assertThat(local.await(array, "SUCCEEDED").at("/tasks/succeeded").asInt())
                .isEqualTo(3);
        assertThat(local.job(array + "_3").path("retriesUsed").asInt()).isEqualTo(1);
        assertThat(local.await(rescue, "CANCELLED").path("message").asText()).contains(array);
        local.awaitWaitCause(gather, "HELD");

        local.post("/jobs/" + gather + ":release", null).ok();

        local.await(gather, "SUCCEEDED");
        eventually(() -> assertThat(local.log(gather)).isEqualTo("1\n3\n3\n5\n"));
        assertThat(local.post("/jobs/" + gather + ":hold", null).refusal()).isEqualTo("409 JOB_NOT_QUEUED");
    }

    @Test
    void aFailureEndsTheWholeChainThatNeededItsSuccess() {
        String failing = local.submit(Map.of("command", List.of("false"), "resources", LITTLE, "hold", true));
        String next = after(failing, "SUCCESS", "true");
        String last = after(next, "SUCCESS", "true");
        String cleanUp = after(last, "ANY", "true");

        local.post("/jobs/" + failing + ":release", null).ok();

        local.await(cleanUp, "SUCCEEDED");
        JsonNode ended = local.await(next, "CANCELLED");
        assertThat(ended.path("message").asText()).contains(failing);
        assertThat(ended.path("runs").asInt()).isZero();
        assertThat(local.job(last).path("message").asText()).contains(next);
    }

    @Test
    void aScriptOfTheLargestSizeRuns() {
        String script = "# <\"'\t>\n".repeat((1 << 17) - 2) + "wc -c < \"$0\"   \n";
        String job = local.submit(Map.of("script", script, "resources", LITTLE));

        local.await(job, "SUCCEEDED");

        eventually(() -> assertThat(local.log(job)).isEqualTo((1 << 20) + "\n"));
        assertThat(local.post("/jobs", Map.of("script", script + "\n")).refusal())
                .isEqualTo("400 LIMIT_EXCEEDED");
    }

    private String after(String job, String outcome, String... command) {
        return local.submit(Map.of(
                "command", List.of(command),
                "resources", LITTLE,
                "dependencies", List.of(Map.of("job", job, "after", outcome))));
    }
}
