package io.tarn.agent;

import static io.tarn.agent.FakeNodeService.shell;
import static io.tarn.agent.FakeNodeService.step;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.agent.health.HealthOptions;
import io.tarn.agent.host.HostRoot;
import io.tarn.agent.v1.Provision;
import io.tarn.agent.v1.Provision.Action;
import io.tarn.agent.v1.Provisioned;
import io.tarn.agent.v1.RunEnd.Cause;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WipeTest {
    @RegisterExtension
    final AgentFixture fixture = new AgentFixture();

    @Test
    void endsEveryRunAndLeavesNoneOfTheirFilesOnceForEachId() {
        FakeMachine machine = fixture.connect();
        Path finished = Path.of(machine.output(shell("touch kept; pwd")).strip());
        String run = machine.start(shell("trap 'touch late; exit 0' TERM; pwd; while :; do sleep 0.05; done"));
        Path running = Path.of(machine.firstLine(run));
        Provision.Builder wipe = step(Action.WIPE);

        Provisioned outcome = machine.provision(wipe);

        assertThat(outcome.getFailure()).isEmpty();
        assertThat(finished.getParent()).doesNotExist();
        assertThat(running.getParent()).doesNotExist();
        assertThat(machine.end(run).getCause()).isEqualTo(Cause.STOPPED);
        Path later = Path.of(machine.output(shell("pwd")).strip());
        assertThat(machine.provision(wipe)).isEqualTo(outcome);
        assertThat(later).exists();
    }

    @Test
    void measuresAndChecksAgainUnderTheOperatorsOverrides() throws IOException {
        Path root = fixture.folder.resolve("root");
        Path release = Files.createDirectories(root.resolve("etc")).resolve("os-release");
        Files.writeString(release, "PRETTY_NAME=Before\n");
        String check = fixture.program("check", "exit 0");
        FakeMachine machine = fixture.connect(fixture.options()
                .cpuMillis(123_000)
                .hostRoot(new HostRoot(root))
                .health(new HealthOptions(List.of(check), Duration.ofHours(1), Duration.ofMinutes(1), 0)));
        assertThat(machine.host().getOperatingSystem()).isEqualTo("Before");
        Files.writeString(release, "PRETTY_NAME=After\n");
        fixture.program("check", "exit 1");

        Provisioned outcome = machine.provision(step(Action.WIPE));

        assertThat(outcome.getHost().getOperatingSystem()).isEqualTo("After");
        assertThat(outcome.getHost().getSize().getCpuMillis()).isEqualTo(123_000);
        assertThat(outcome.getHost().getAddressesList()).contains("127.0.0.1").noneMatch(text -> text.contains("%"));
        assertThat(outcome.getHost().getBootId())
                .isEqualTo(Files.readString(Path.of("/proc/sys/kernel/random/boot_id"))
                        .strip());
        assertThat(outcome.getHealth().getFaultsList()).hasSize(1);
    }

    @Test
    void aWipeThatCannotBeFinishedAndAnyOtherStepSayWhy() throws IOException {
        Path shared = fixture.openFolder("shared");
        FakeMachine machine = fixture.connect(fixture.options().sharedPaths(List.of(shared)));
        Files.delete(shared);

        assertThat(machine.provision(step(Action.WIPE)).getFailure()).contains(shared + " is not a folder");
        assertThat(machine.provision(step(Action.REBOOT)).getFailure()).contains("cannot do REBOOT");
    }
}
