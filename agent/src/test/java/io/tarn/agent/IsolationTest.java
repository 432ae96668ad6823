package io.tarn.agent;

import static io.tarn.agent.AgentFixture.ROOT;
import static io.tarn.agent.FakeNodeService.run;
import static io.tarn.agent.FakeNodeService.shell;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tarn.agent.host.Disk;
import io.tarn.agent.v1.FilePiece;
import io.tarn.agent.v1.FilePiece.Failure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class IsolationTest {
    @RegisterExtension
    final AgentFixture fixture = new AgentFixture();

    @BeforeEach
    void needsRoot() {
        assumeTrue(ROOT, "Only root can run jobs as other users.");
    }

    @Test
    void eachPersonHasTheirOwnUidOnEveryAgentOfTheHost() {
        FakeMachine one = fixture.connect();
        fixture.start(fixture.options(fixture.folder.resolve("other")));
        FakeMachine other = fixture.service.machine(1);

        String first = one.output(run("id", "-u"));
        String second = other.output(run("id", "-u").setUserId("id-2"));

        assertThat(Integer.parseInt(first.strip())).isBetween(UidRange.DEFAULT.first(), UidRange.DEFAULT.last());
        assertThat(second).isNotEqualTo(first);
        assertThat(other.output(run("id", "-u"))).isEqualTo(first);
        assertThat(other.output(run("id", "-G"))).isEqualTo(first);
        assertThat(one.output(run("grep", "-E", "NoNewPrivs|CapEff", "/proc/self/status")))
                .containsPattern("NoNewPrivs:\\s1")
                .containsPattern("CapEff:\\s0+\n");
    }

    @Test
    void aMappedPersonRunsAsTheirAccount() {
        FakeMachine machine = fixture.connect(fixture.options().users(Map.of("submitter", "daemon")));

        assertThat(machine.output(shell("id -un; echo $USER"))).isEqualTo("daemon\ndaemon\n");
    }

    @Test
    void aJobReachesNeitherTheAgentsStateNorAnotherPersonsFolder() {
        FakeMachine machine = fixture.connect();
        String theirs = machine.output(shell("echo private > result; pwd")).strip();
        Path state = fixture.state();

        for (Path path : List.of(Path.of(theirs, "result"), state.resolve("identity"), state.resolve("journal"))) {
            assertThat(machine.output(run("ls", path.toString()).setUserId("id-2")))
                    .contains("Permission denied");
        }
        assertThat(machine.output(run("cat", theirs + "/result"))).isEqualTo("private\n");
    }

    @Test
    void aJobInheritsNoOpenFileOfItsKeeper() {
        assertThat(fixture.connect().output(shell("ls /proc/$$/fd; true"))).isEqualTo("0\n1\n2\n");
    }

    @Test
    void aLinkGivesATransferNoRights() {
        FakeMachine machine = fixture.connect();
        String id = machine.runToEnd(run("ln", "-s", fixture.state().toString(), "link"))
                .getRunId();

        FilePiece piece = machine.read("transfer", id, "link/identity");

        assertThat(piece.getFailure()).isEqualTo(Failure.UNREADABLE);
        assertThat(piece.getData().isEmpty()).isTrue();
    }

    @Test
    void refusesRootOrNobodyAsAJobsUserAndAWorkFolderOutOfReach() throws IOException {
        Path closed = Disk.createFolders(fixture.folder.resolve("closed"), Disk.PRIVATE);

        assertThat(fixture.failureOf(fixture.options().users(Map.of("submitter", "root"))))
                .hasMessageContaining("is root");
        assertThat(fixture.failureOf(fixture.options().users(Map.of("submitter", "nobody"))))
                .hasMessageContaining("uid 65534 is shared");
        assertThat(fixture.failureOf(fixture.options().workFolder(closed.resolve("work"))))
                .hasMessageContaining("cannot reach the work folder");
    }
}
