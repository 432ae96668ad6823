package io.tarn.agent;

import static io.tarn.agent.AgentFixture.isAlive;
import static io.tarn.agent.FakeNodeService.run;
import static io.tarn.agent.FakeNodeService.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.agent.host.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A limit of 0 on the size of a keeper's files fails its writes as a full disk does. */
class FullDiskTest {
    private static final String LOSS = "The log lacks 6 bytes, which the machine could not write: File too large.";

    @RegisterExtension
    final AgentFixture fixture = new AgentFixture();

    private FakeMachine machine;
    private Path gate;
    private String id;
    private String job;
    private String keeper;

    @BeforeEach
    void fillTheDiskUnderAJob() {
        gate = fixture.folder.resolve("gate");
        machine = fixture.connect();
        String script = "echo $$ $PPID; until [ -e \"$0\" ]; do sleep 0.02; done; echo after; exit 7";
        id = machine.start(run("sh", "-c", script, gate.toString()));
        String[] pids = machine.firstLine(id).split(" ", -1);
        job = pids[0];
        keeper = pids[1];
        limitKeepersFiles("0");
    }

    @Test
    void theExitCodeIsReportedWithWhatTheLogLacks() throws IOException {
        Files.createFile(gate);

        assertThat(machine.end(id).getExitCode()).isEqualTo(7);
        assertThat(machine.end(id).getMessage()).isEqualTo(LOSS);
        soon().until(() -> !isAlive(keeper));
    }

    @Test
    void withNoAgentTheEndIsJournalledOnceThereIsRoom() throws IOException {
        fixture.stopAgents();
        Files.createFile(gate);
        soon().until(() -> Files.notExists(Path.of("/proc", job)));

        limitKeepersFiles("unlimited");

        assertThat(fixture.connect().end(id).getExitCode()).isEqualTo(7);
        assertThat(machine.end(id).getMessage()).isEqualTo(LOSS);
    }

    private void limitKeepersFiles(String bytes) {
        assertThat(Programs.output("prlimit", "--pid", keeper, "--fsize=" + bytes + ":"))
                .isPresent();
    }
}
