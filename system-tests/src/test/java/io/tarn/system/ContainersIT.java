package io.tarn.system;

import static io.tarn.kit.testing.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tarn.kit.testing.TestServers;
import io.tarn.system.harness.Command;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.SharedInstallation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedInstallation.class)
class ContainersIT {
    private final Installation tarn;

    ContainersIT(Installation tarn) {
        this.tarn = tarn;
    }

    @Test
    void aPoolWithNoEngineRefusesAnImageAndNoPoolTakesAFileForOne() {
        assertThat(tarn.tarn("job", "submit", "--pool", "local", "--image", "localhost/busybox", "--", "true")
                        .fails())
                .contains("no node that it could use has a container engine");
        assertThat(tarn.tarn("job", "submit", "--pool", "local", "--image", "dir:/etc", "--", "true")
                        .fails())
                .contains("[REGISTRY/]NAME[:TAG]");
        assertThat(tarn.tarn("pool", "specs", "local").succeeds()).containsPattern("50Gi +no");
    }

    @Test
    void anArrayFromAJobFileRunsUnderPodmanWithItsUpload() throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory(tarn.folder, "podman");
        Process podman = new ProcessBuilder(
                        "sh",
                        Installation.CHECKOUT
                                .resolve("agent/src/test/sh/private-podman")
                                .toString(),
                        folder.toString())
                .redirectErrorStream(true)
                .start();
        try {
            String answer = podman.inputReader().readLine();
            assumeTrue("ready".equals(answer) || Boolean.getBoolean("podman.required"), answer);
            assertThat(answer).isEqualTo("ready");
            runUnder(folder.resolve("podman"));
        } finally {
            podman.getOutputStream().close();
            podman.waitFor();
        }
    }

    private void runUnder(Path engine) throws IOException {
        String name = TestServers.uniqueName("podman");
        PoolClient pool = new PoolClient(tarn.admin(), name, name);
        Path code = Files.createTempDirectory(tarn.folder, "code");
        Path file = Files.writeString(code.resolve("job.yaml"), """
                image: localhost/busybox
                array: 1-2
                script: |
                  #!/bin/sh
                  echo "task $TARN_ARRAY_INDEX, $FROM_IMAGE, $(ls)"
                """);
        Command agent = tarn.agent("--name=" + name, "--flavor=" + name, "--cpus=1", "--container-engine=" + engine);
        try (agent) {
            pool.rest().post("/v1/projects", Map.of("name", name)).ok();
            until(() -> pool.rest().get("/v1/flavors/" + name).status(), status -> status == 200);
            pool.create(name, 1).awaitNodes(1);

            String array = inProject(name, "job", "submit", "-f", file.toString(), "--upload", code.toString());

            assertThat(pool.await(array, "SUCCEEDED").path("image").asText()).isEqualTo("localhost/busybox");
            assertThat(Stream.of("_1", "_2").map(task -> pool.log(array + task).strip()))
                    .containsExactly("task 1, yes, job.yaml", "task 2, yes, job.yaml");
            assertThat(pool.node(name).path("containerEngine").asText()).isEqualTo("podman");
            pool.delete();
        }
    }

    private String inProject(String project, String... words) {
        return tarn.tarnWith(Map.of("TARN_PROJECT", project), words).succeeds();
    }
}
