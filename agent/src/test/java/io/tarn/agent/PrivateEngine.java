package io.tarn.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tarn.agent.containers.ContainerOptions;
import io.tarn.agent.containers.Mount;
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

/**
 * The real Podman of src/test/sh/private-podman, or with -Dengine=docker the Docker of private-docker. Where that
 * cannot run, the class is skipped.
 */
final class PrivateEngine implements BeforeAllCallback, AfterAllCallback {
    static final String IMAGE = "localhost/busybox";
    static final String NAME = System.getProperty("engine", "podman");

    private Path folder;
    private Process holder;

    @Override
    public void beforeAll(ExtensionContext context) throws IOException {
        folder = Files.createTempDirectory("tarn-" + NAME);
        holder = new ProcessBuilder("sh", "src/test/sh/private-" + NAME, folder.toString())
                .redirectErrorStream(true)
                .start();
        String answer = holder.inputReader().readLine();
        assumeTrue("ready".equals(answer) || Boolean.getBoolean(NAME + ".required"), answer);
        assertThat(answer).isEqualTo("ready");
    }

    @Override
    public void afterAll(ExtensionContext context) throws IOException, InterruptedException {
        holder.getOutputStream().close();
        holder.waitFor();
        Disk.deleteTrees(List.of(folder));
    }

    ContainerOptions options(Mount... mounts) {
        return new ContainerOptions(program(), List.of(mounts), "tarn.test/gpu");
    }

    /** Makes an image of the BusyBox one's files as this script leaves them, and returns its name. */
    String image(String name, String script) {
        String pack = "set -e; cd \"$1\"; cp -a image \"$2\"; cd \"$2\"; " + script + "\ntar -cf \"../$2.tar\" .";
        assertThat(Programs.output("sh", "-c", pack, "sh", folder.toString(), name))
                .isPresent();
        ask("import", folder.resolve(name + ".tar").toString(), "localhost/" + name);
        return "localhost/" + name;
    }

    /** Every command line and variable that it has had. */
    String given() throws IOException {
        return Files.readString(folder.resolve("given"));
    }

    /** Those that have stopped too, and under Podman those that are only in its storage. */
    String containers() {
        return NAME.equals("podman") ? ask("ps", "--all", "--quiet", "--external") : ask("ps", "--all", "--quiet");
    }

    String ask(String... words) {
        return Programs.output(
                        Stream.concat(Stream.of(program()), Stream.of(words)).toList())
                .orElseThrow();
    }

    private String program() {
        return folder.resolve(NAME).toString();
    }
}
