package io.tarn.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tarn.agent.host.Disk;
import io.tarn.agent.host.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The real Podman of src/test/sh/private-podman. Where that cannot run, the class is skipped. */
final class PrivatePodman implements BeforeAllCallback, AfterAllCallback {
    static final String IMAGE = "localhost/busybox";

    private Path folder;
    private Process holder;

    @Override
    public void beforeAll(ExtensionContext context) throws IOException {
        folder = Files.createTempDirectory("tarn-podman");
        holder = new ProcessBuilder("sh", "src/test/sh/private-podman", folder.toString())
                .redirectErrorStream(true)
                .start();
        String answer = holder.inputReader().readLine();
        assumeTrue("ready".equals(answer) || Boolean.getBoolean("podman.required"), answer);
        assertThat(answer).isEqualTo("ready");
    }

    @Override
    public void afterAll(ExtensionContext context) throws IOException, InterruptedException {
        holder.getOutputStream().close();
        holder.waitFor();
        Disk.deleteTrees(List.of(folder));
    }

    String program() {
        return folder.resolve("podman").toString();
    }

    /** Every command line and variable that it has had. */
    String given() throws IOException {
        return Files.readString(folder.resolve("given"));
    }

    String ask(String... words) {
        return Programs.output(
                        Stream.concat(Stream.of(program()), Stream.of(words)).toList())
                .orElseThrow();
    }
}
