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
import java.io.InputStream;
import java.net.URI;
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
    void underPodmanAnArrayHasItsUploadAndTwoNodesMeetAndAreReached() throws IOException, InterruptedException {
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
        Command first = agent(name, name, engine);
        Command second = agent(name + "-b", name, engine);
        try (first;
                second) {
            pool.rest().post("/v1/projects", Map.of("name", name)).ok();
            until(() -> pool.rest().get("/v1/flavors/" + name).status(), status -> status == 200);
            pool.create(name, 2).awaitNodes(2);

            assertThat(pool.node(name).path("containerEngine").asText()).isEqualTo("podman");
            runAnArray(pool);
            reachTwoNodes(pool);
            pool.delete();
        }
    }

    private Command agent(String name, String flavor, Path engine) {
        return tarn.agent("--name=" + name, "--flavor=" + flavor, "--cpus=1", "--container-engine=" + engine);
    }

    private void runAnArray(PoolClient pool) throws IOException {
        Path code = Files.createTempDirectory(tarn.folder, "code");
        Path file = Files.writeString(code.resolve("job.yaml"), """
                image: localhost/busybox
                array: 1-2
                script: |
                  #!/bin/sh
                  echo "task $TARN_ARRAY_INDEX, $FROM_IMAGE, $(ls)"
                """);

        String array = in(pool, "job", "submit", "-f", file.toString(), "--upload", code.toString())
                .succeeds();

        assertThat(pool.await(array, "SUCCEEDED").path("image").asText()).isEqualTo("localhost/busybox");
        assertThat(Stream.of("_1", "_2").map(task -> pool.log(array + task).strip()))
                .containsExactly("task 1, yes, job.yaml", "task 2, yes, job.yaml");
    }

    private void reachTwoNodes(PoolClient pool) throws IOException {
        String job = pool.submit(Map.of("image", "localhost/busybox", "nodeCount", 2, "script", """
                #!/bin/sh
                echo $TARN_NODE > index.html
                [ $NODE_RANK = 1 ] || httpd -p $MASTER_ADDR:$MASTER_PORT
                until wget -Y off -qO met http://$MASTER_ADDR:$MASTER_PORT/ 2>/dev/null; do sleep 0.05; done
                echo $MASTER_PORT
                sleep 600
                """));
        String master = pool.await(job, "RUNNING").at("/nodes/0").asText();
        String port = until(() -> pool.log(job, 1), log -> log.endsWith("\n")).strip();

        try (Command forward = in(pool, "job", "port-forward", job, ":" + port)) {
            assertThat(in(pool, "job", "exec", job, "--rank=1", "--", "sh", "-c", "echo $FROM_IMAGE $(cat met)")
                            .succeeds())
                    .isEqualTo("yes " + master);
            String here = until(forward::out, said -> said.endsWith("\n"))
                    .replaceFirst("(?s).*(127.0.0.1:\\d+).*", "http://$1/");
            try (InputStream page = URI.create(here).toURL().openStream()) {
                assertThat(page).hasContent(master);
            }
        } finally {
            pool.cancel(job);
            pool.await(job, "CANCELLED");
        }
    }

    private Command in(PoolClient pool, String... words) {
        return tarn.tarnWith(Map.of("TARN_PROJECT", pool.project()), words);
    }
}
