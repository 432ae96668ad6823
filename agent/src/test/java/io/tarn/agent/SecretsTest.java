package io.tarn.agent;

import static io.tarn.agent.FakeNodeService.shell;
import static io.tarn.agent.FakeNodeService.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.agent.host.Programs;
import io.tarn.agent.v1.RunEnd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SecretsTest {
    @RegisterExtension
    final AgentFixture fixture = new AgentFixture();

    @Test
    void aRunWhoseSecretsWereNamedAndNotSentDoesNotStart() {
        RunEnd end = fixture.connect().runToEnd(shell("true").addSecretNames("TOKEN"));

        assertThat(end.getCause()).isEqualTo(RunEnd.Cause.START_FAILED);
        assertThat(end.getMessage()).contains("secrets did not come");
    }

    @Test
    void aSecretIsMaskedHoweverItsBytesArriveAndIsInNoFileOfTheAgents() throws IOException {
        Path gate = fixture.openFolder("gates").resolve("gate");
        FakeMachine machine = fixture.connect();
        String job = machine.start(shell("""
                        echo ${#TOKEN} $TOKEN $LONGER $ECHO$ECHO "$KEY"
                        printf 'split:sec'
                        until [ -e "$GATE" ]; do sleep 0.02; done
                        printf 'ret.*1 and the end: secr'""")
                .putEnvironment("GATE", gate.toString())
                .putSecrets("TOKEN", "secret.*1")
                .putSecrets("LONGER", "secret.*1-and-more")
                .putSecrets("ECHO", "abab")
                .putSecrets("KEY", "première\nligne\n"));

        soon().until(() -> machine.log(job).endsWith("split:"));
        assertThat(Programs.output("grep", "-rlF", "secret.*1", fixture.folder.toString()))
                .isEmpty();
        Files.createFile(gate);
        machine.end(job);

        assertThat(machine.log(job)).isEqualTo("9 *** *** ****** ***\n\nsplit:*** and the end: secr");
    }
}
