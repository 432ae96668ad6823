package io.tarn.system.harness;

import static io.tarn.kit.testing.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.kit.testing.TestServers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A real job that runs until the test lets it end, and leaves a mark each time that it starts. */
public record GatedJob(PoolClient pool, String id, Path gate) {
    public static GatedJob start(Installation tarn, PoolClient pool, int exitCode) {
        Path gate = tarn.shared.resolve(TestServers.uniqueName("gate"));
        String script =
                "echo $$ >> \"$0.starts\"; echo before; until [ -e \"$0\" ]; do sleep 0.1; done; echo after; exit "
                        + exitCode;
        GatedJob job = new GatedJob(
                pool,
                pool.submit(Map.of(
                        "command", List.of("sh", "-c", script, gate.toString()), "resources", Map.of("cpu", "10m"))),
                gate);
        pool.await(job.id, "RUNNING");
        eventually(() -> assertThat(pool.log(job.id)).isEqualTo("before\n"));
        return job;
    }

    public List<String> starts() {
        try {
            return Files.readAllLines(Path.of(gate + ".starts"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns once its process is gone, whether or not Tarn knows. */
    public void end() {
        try {
            Files.createFile(gate);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        eventually(() -> assertThat(starts()).noneMatch(pid -> Installation.isRunning(Long.parseLong(pid))));
    }
}
