package io.tarn.agent;

import static io.tarn.agent.FakeNodeService.run;
import static io.tarn.agent.FakeNodeService.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.agent.v1.RunEnd;
import io.tarn.agent.v1.RunEnd.Cause;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Outside CI, as it needs docker-registry on the PATH. */
class RegistryRun {
    @RegisterExtension
    static final PrivateEngine ENGINE = new PrivateEngine();

    @RegisterExtension
    final AgentFixture fixture = new AgentFixture();

    @Test
    void anImageThatTheMachineLacksIsPulledByTagOrDigestAndKept() throws IOException, InterruptedException {
        String address = "127.0.0.1:" + AgentFixture.freePort();
        Path settings =
                Files.writeString(fixture.folder.resolve("registry.yaml"), """
                version: 0.1
                storage: {filesystem: {rootdirectory: %s}}
                http: {addr: "%s"}
                """.formatted(fixture.folder, address));
        Path log = fixture.folder.resolve("registry.log");
        Process registry = new ProcessBuilder("docker-registry", "serve", settings.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        FakeMachine machine = fixture.connect(fixture.options().containers(ENGINE.options()));
        String tagged = address + "/tools:1";
        try {
            soon().until(() -> Files.readString(log).contains("listening on"));
            String local = ENGINE.image("pulled", "echo from afar > note");
            ENGINE.ask("tag", local, tagged);
            ENGINE.ask("push", tagged);
            ENGINE.ask("rmi", tagged, local);
            String digest = Files.readString(
                    fixture.folder.resolve("docker/registry/v2/repositories/tools/_manifests/tags/1/current/link"));

            for (String name : new String[] {address + "/tools@" + digest, tagged}) {
                assertThat(machine.output(run("cat", "/note").setImage(name))).isEqualTo("from afar\n");
            }
            RunEnd missing = machine.runToEnd(run("true").setImage(address + "/tools:2"));
            assertThat(missing.getCause()).isEqualTo(Cause.START_FAILED);
            assertThat(missing.getMessage()).contains("manifest unknown");
        } finally {
            registry.destroy();
            registry.waitFor();
        }
        assertThat(machine.output(run("cat", "/note").setImage(tagged))).isEqualTo("from afar\n");
    }
}
