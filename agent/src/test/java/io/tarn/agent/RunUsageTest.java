package io.tarn.agent;

import static io.tarn.agent.FakeNodeService.shell;
import static io.tarn.agent.FakeNodeService.soon;
import static io.tarn.agent.LimitsTest.MIB;
import static io.tarn.agent.LimitsTest.taking;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.agent.journal.Journal;
import io.tarn.agent.v1.RunEnd;
import io.tarn.api.v1.RunUsage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What holds on any machine, with cgroups or without. */
class RunUsageTest {
    @RegisterExtension
    final AgentFixture fixture = new AgentFixture();

    @Test
    void withLimitsOffAJobIsOnlyMeasuredAndTheMachineSaysSo() {
        FakeMachine machine = fixture.connect(fixture.options().limits(false));

        RunEnd end = machine.runToEnd(
                shell(taking(64, "1 while (times)[0] < 0.05") + "; true").setMemoryBytes(16 * MIB));

        assertThat(machine.host().getEnforcement().getMemory()).isFalse();
        assertThat(machine.host().getEnforcement().getMessage()).contains("not enforced", "turned off");
        assertThat(end.getUsage().getMemoryBytes().getPeak()).isBetween(64.0 * MIB, 80.0 * MIB);
        assertThat(end.getUsage().getCpuSeconds()).isGreaterThan(0.04);
        assertThat(end.getUsage().getMemoryPeakExact()).isFalse();
        assertThat(end.getUsage().hasMemoryLimitBytes()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"true, 120, 120", "false, 1, 60"})
    void samplesOfTheWholeTreeSurviveARestart(boolean limits, int lastSpike, int peak) throws IOException {
        Path gate = fixture.folder.resolve("gate");
        String hold = taking(30, "$| = 1; print qq(up\\n); select undef, undef, undef, 0.02 until -e q(" + gate + ")");
        FakeMachine machine = fixture.connect(fixture.options().limits(limits));
        String id = machine.start(shell("(setsid " + hold + " &); " + hold + "; " + taking(lastSpike, "")));
        soon().until(() -> machine.log(id).equals("up\nup\n"));
        // Once a run that began later shows a sample, this one has had one too.
        soon().until(() -> {
            RunUsage later =
                    machine.runToEnd(shell(taking(10, "") + "; sleep 0.6")).getUsage();
            return later.getMemoryBytes().getAverage() < later.getMemoryBytes().getPeak();
        });
        fixture.stopAgents();

        Files.createFile(gate);
        Journal journal = Journal.open(fixture.state().resolve("journal"));
        soon().until(() -> journal.find(id).orElseThrow().end().isPresent());
        RunUsage usage =
                fixture.connect(fixture.options().limits(limits)).end(id).getUsage();

        assertThat(usage.getMemoryBytes().getPeak()).isBetween((double) peak * MIB, (peak + 45.0) * MIB);
        assertThat(usage.getMemoryBytes().getAverage()).isLessThan(90.0 * MIB);
    }

    @Test
    void aRunWhoseKeeperCountedNothingEndsWithNoUsage() throws IOException {
        fixture.connect();
        fixture.stopAgents();
        Journal.open(fixture.state().resolve("journal"))
                .write("older", Map.of("start", Instant.now().toString(), "exit", "3", "cause", "EXITED"));

        RunEnd end = fixture.connect().end("older");

        assertThat(end.getExitCode()).isEqualTo(3);
        assertThat(end.hasUsage()).isFalse();
    }
}
