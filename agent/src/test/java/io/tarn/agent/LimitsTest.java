package io.tarn.agent;

import static io.tarn.agent.FakeNodeService.run;
import static io.tarn.agent.FakeNodeService.shell;
import static io.tarn.agent.FakeNodeService.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tarn.agent.journal.Journal;
import io.tarn.agent.limits.Cgroups;
import io.tarn.agent.v1.RunEnd;
import io.tarn.agent.v1.RunSpec;
import io.tarn.api.v1.Enforcement;
import io.tarn.api.v1.RunUsage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** On this machine's real cgroups. */
class LimitsTest {
    static final long MIB = 1 << 20;

    @RegisterExtension
    final AgentFixture fixture = new AgentFixture();

    /** A command that fills this many MiB, and then does the rest. */
    static String taking(int mebibytes, String rest) {
        return "perl -e 'vec($x, (" + mebibytes + " << 20) - 1, 8) = 1; " + rest + "'";
    }

    @BeforeEach
    void needsControllers() {
        Enforcement here = Cgroups.open(true).enforcement();
        assumeTrue(here.getCpu() && here.getMemory(), here.getMessage());
    }

    @Test
    void aJobPastItsMemoryIsKilledAndSaysSo() {
        FakeMachine machine = fixture.connect();

        RunEnd end = machine.runToEnd(within(32, "exec " + taking(200, "")));

        assertThat(machine.host().getEnforcement().getMemory()).isTrue();
        assertThat(end.getCause()).isEqualTo(RunEnd.Cause.EXITED);
        assertThat(end.getExitCode()).isEqualTo(137);
        assertThat(end.getUsage().getOutOfMemory()).isTrue();
        assertThat(end.getUsage().getMemoryLimitBytes()).isEqualTo(32 * MIB);
        assertThat(end.getUsage().getMemoryBytes().getPeak()).isBetween(32.0 * MIB, 33.0 * MIB);
        assertThat(Cgroups.open(true).of(end.getRunId()).all())
                .allSatisfy(cgroup -> assertThat(cgroup).doesNotExist());
    }

    @Test
    void aJobOutlivesAKilledChildAndAKillIsNotAlwaysForMemory() {
        FakeMachine machine = fixture.connect();

        RunEnd survivor = machine.runToEnd(within(32, taking(200, "") + "; true"));
        RunEnd suicide = machine.runToEnd(within(32, "kill -9 $$"));

        assertThat(survivor.getExitCode()).isZero();
        assertThat(survivor.getUsage().getOutOfMemory()).isTrue();
        assertThat(suicide.getExitCode()).isEqualTo(137);
        assertThat(suicide.getUsage().getOutOfMemory()).isFalse();
    }

    @Test
    void aLimitTooSmallToStartInSparesTheKeeper() {
        RunEnd end = fixture.connect().runToEnd(run("true").setMemoryBytes(1));

        assertThat(end.getExitCode()).isEqualTo(137);
        assertThat(end.getUsage().getOutOfMemory()).isTrue();
    }

    @Test
    void anExclusiveJobHasTheWholeMachineAndNoMore() {
        FakeMachine machine = fixture.connect(fixture.options().memoryBytes(128 * MIB));

        RunEnd fits = machine.runToEnd(within(16, taking(64, "")).setExclusive(true));
        RunEnd passes = machine.runToEnd(within(16, taking(200, "")).setExclusive(true));

        assertThat(fits.getExitCode()).isZero();
        assertThat(passes.getUsage().getOutOfMemory()).isTrue();
        assertThat(passes.getUsage().getMemoryLimitBytes()).isEqualTo(128 * MIB);
    }

    @Test
    void aJobGetsNoMoreCpuThanItAskedFor() {
        RunUsage usage = fixture.connect()
                .runToEnd(run("perl", "-e", "fork; 1 while (times)[0] < 0.1; wait")
                        .setCpuMillis(200))
                .getUsage();

        assertThat(usage.getCpuSeconds()).isGreaterThan(0.19);
        assertThat(usage.getCpuMillis().getAverage()).isLessThan(300);
        assertThat(usage.getThrottledSeconds()).isPositive();
    }

    @Test
    void aBriefSpikeOfSeveralProcessesIsInThePeak() {
        String meeting = "open F, qq(>$$); select undef, undef, undef, 0.001 until 2 == (() = glob q([0-9]*))";

        RunUsage usage = fixture.connect()
                .runToEnd(within(256, taking(40, meeting) + " & " + taking(40, meeting) + "; wait"))
                .getUsage();

        assertThat(usage.getMemoryBytes().getPeak()).isBetween(80.0 * MIB, 100.0 * MIB);
        assertThat(usage.getMemoryPeakExact()).isTrue();
    }

    @Test
    void aLargeFileInTheCacheIsNotTakenForNeed() throws IOException {
        assumeFalse(Files.getFileStore(fixture.folder).type().equals("tmpfs"), "Files here are memory.");

        RunEnd end = fixture.connect()
                .runToEnd(within(96, "truncate -s 200M large && cat large > /dev/null && " + taking(20, "")));

        assertThat(end.getExitCode()).isZero();
        assertThat(end.getUsage().getMemoryBytes().getPeak()).isBetween(20.0 * MIB, 48.0 * MIB);
        assertThat(end.getUsage().getMemoryPeakExact()).isFalse();
    }

    @Test
    void aJobIsHeldAndMeasuredWithNoAgent() throws IOException {
        Path gate = fixture.folder.resolve("gate");
        FakeMachine machine = fixture.connect();
        String id = machine.start(
                within(32, "echo up; until [ -e " + gate + " ]; do sleep 0.02; done; exec " + taking(200, "")));
        machine.firstLine(id);
        fixture.stopAgents();

        Files.createFile(gate);
        Journal journal = Journal.open(fixture.state().resolve("journal"));
        soon().until(() -> journal.find(id).orElseThrow().end().isPresent());
        RunUsage usage = fixture.connect().end(id).getUsage();

        assertThat(usage.getOutOfMemory()).isTrue();
        assertThat(usage.getMemoryLimitBytes()).isEqualTo(32 * MIB);
        assertThat(usage.getCpuSeconds()).isPositive();
    }

    private static RunSpec.Builder within(int mebibytes, String script) {
        return shell(script).setMemoryBytes(mebibytes * MIB);
    }
}
