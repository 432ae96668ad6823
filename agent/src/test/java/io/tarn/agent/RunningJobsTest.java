package io.tarn.agent;

import static io.tarn.agent.AgentFixture.isAlive;
import static io.tarn.agent.FakeNodeService.run;
import static io.tarn.agent.FakeNodeService.shell;
import static io.tarn.agent.FakeNodeService.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.protobuf.ByteString;
import io.tarn.agent.limits.Cgroups;
import io.tarn.agent.v1.RunEnd;
import io.tarn.agent.v1.RunEnd.Cause;
import io.tarn.agent.v1.RunSpec;
import io.tarn.agent.v1.Work;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RunningJobsTest {
    @RegisterExtension
    final AgentFixture fixture = new AgentFixture();

    @Test
    void reportsStartMergedOutputAndExitCode() {
        FakeMachine machine = fixture.connect();

        RunEnd end = machine.runToEnd(shell("echo one; echo two >&2; echo three > /dev/stderr; exit 3"));

        assertThat(end.getCause()).isEqualTo(Cause.EXITED);
        assertThat(end.getExitCode()).isEqualTo(3);
        assertThat(end.getLogBytes()).isEqualTo(14);
        assertThat(machine.log(end.getRunId())).isEqualTo("one\ntwo\nthree\n");
        assertThat(machine.starts).containsKey(end.getRunId());
    }

    @Test
    void aSignalGives128PlusItsNumber() {
        FakeMachine machine = fixture.connect();

        assertThat(machine.runToEnd(shell("kill -9 $$")).getExitCode()).isEqualTo(137);
        assertThat(machine.runToEnd(shell("kill -PIPE $$")).getExitCode()).isEqualTo(141);
    }

    @Test
    void wordsReachTheProgramUntouched() {
        String output =
                fixture.connect().output(run("printf", "[%s]", "$HOME; `id`", "", "it's \"*\"\n", "模型 é", "-x"));

        assertThat(output).isEqualTo("[$HOME; `id`][][it's \"*\"\n][模型 é][-x]");
    }

    @Test
    void theEnvironmentIsTheJobsAndTarnsAlone() {
        RunSpec.Builder job = run("env")
                .setCpuMillis(1500)
                .addAllAcceleratorIndexes(List.of(1, 3))
                .putAllEnvironment(Map.of("odd.name", "a=b 模", "PYTHONUNBUFFERED", "", "TARN_JOB_ID", "mine"));

        List<String> variables = fixture.connect().output(job).lines().toList();

        assertThat(variables.stream()
                        .filter(line -> !line.matches("(PATH|LANG|HOME|USER|LOGNAME|TMPDIR|TARN_RUN_FOLDER)=.+")))
                .containsExactlyInAnyOrder(
                        "odd.name=a=b 模",
                        "PYTHONUNBUFFERED=",
                        "TARN_JOB_ID=job-1",
                        "TARN_RUN_ID=" + job.getRunId(),
                        "TARN_PROJECT=first",
                        "TARN_POOL=local",
                        "TARN_NODE=bench",
                        "TARN_CPUS=1.5",
                        "CUDA_DEVICE_ORDER=PCI_BUS_ID",
                        "CUDA_VISIBLE_DEVICES=1,3",
                        "ASCEND_RT_VISIBLE_DEVICES=1,3");
    }

    @Test
    void cudaIsGivenUuidsAndAJobThatAskedForNoAcceleratorSeesNone() {
        FakeMachine machine = fixture.connect();
        String show = "echo \"${CUDA_VISIBLE_DEVICES-unset}/${ASCEND_RT_VISIBLE_DEVICES-unset}\"";

        assertThat(machine.output(shell(show)
                        .addAllAcceleratorIndexes(List.of(1, 3))
                        .addAllAcceleratorUuids(List.of("GPU-b", "GPU-d"))
                        .putEnvironment("ASCEND_RT_VISIBLE_DEVICES", "0")))
                .isEqualTo("GPU-b,GPU-d/1,3\n");
        assertThat(machine.output(shell(show).putEnvironment("CUDA_VISIBLE_DEVICES", "0")))
                .isEqualTo("/\n");
    }

    @Test
    void aRankOfATaskCanKeepFilesBesideItsWork() {
        RunSpec.Builder job = shell("echo kept > \"$TARN_RUN_FOLDER/note\" && cat ../note && ls -A")
                .setRunId("abc_17-1-3");

        assertThat(fixture.connect().output(job)).isEqualTo("kept\n");
    }

    @Test
    void aProgramThatCannotRunSaysWhyInTheLog() {
        FakeMachine machine = fixture.connect();

        RunEnd missing = machine.runToEnd(run("no-such-program; echo"));
        RunEnd notExecutable = machine.runToEnd(run("/etc/passwd"));

        assertThat(missing.getExitCode()).isEqualTo(127);
        assertThat(machine.log(missing.getRunId()))
                .startsWith("tarn: no-such-program; echo: command not found")
                .contains("put sh -c before it");
        assertThat(notExecutable.getExitCode()).isEqualTo(126);
        assertThat(machine.log(notExecutable.getRunId())).contains("Permission denied");
    }

    @Test
    void whatNoProcessCanBeGivenFailsToStart() {
        FakeMachine machine = fixture.connect();

        for (RunSpec.Builder job :
                List.of(run(), run("echo", "a\0b"), run("true").putEnvironment("A=B", "c"))) {
            assertThat(machine.runToEnd(job).getCause()).isEqualTo(Cause.START_FAILED);
        }
        assertThat(machine.starts).isEmpty();
    }

    @Test
    void leftoversAreGoneBeforeTheEndIsReported() {
        String daemon = fixture.connect().output(shell(daemon(""))).strip();

        assertThat(daemon).containsOnlyDigits();
        assertThat(isAlive(daemon)).isFalse();
    }

    @Test
    void stopGivesTheWholeTreeTermAndTimeToAnswerIt() {
        fixture.grace = Duration.ofMinutes(5);
        FakeMachine machine = fixture.connect();
        String id = machine.start(
                shell(daemon("$SIG{TERM} = sub { select undef, undef, undef, 0.2; print qq(saved\\n); exit };")
                        + "; sleep 600"));
        machine.firstLine(id);

        machine.stop(id);

        assertThat(machine.end(id).getCause()).isEqualTo(Cause.STOPPED);
        assertThat(machine.end(id).getExitCode()).isEqualTo(143);
        assertThat(machine.log(id)).endsWith("saved\n");
    }

    @Test
    void whatIgnoresTermIsKilledAfterTheGrace() {
        FakeMachine machine = fixture.connect();
        String id = machine.start(shell("trap '' TERM; " + daemon("") + "; sleep 600"));
        String daemon = machine.firstLine(id);

        machine.stop(id);

        assertThat(machine.end(id).getExitCode()).isEqualTo(137);
        assertThat(isAlive(daemon)).isFalse();
    }

    @Test
    void theTimeLimitEndsARun() {
        RunEnd end = fixture.connect()
                .runToEnd(run("sleep", "600")
                        .setTimeLimit(com.google.protobuf.Duration.newBuilder().setNanos(1)));

        assertThat(end.getCause()).isEqualTo(Cause.TIME_LIMIT);
    }

    @Test
    void aRunStoppedBeforeItArrivesNeverStarts() {
        FakeMachine machine = fixture.connect();
        RunSpec.Builder late = run("echo", "ran");

        machine.stop(late.getRunId());
        assertThat(machine.end(late.getRunId()).getCause()).isEqualTo(Cause.STOPPED);
        machine.start(late);
        machine.runToEnd(run("true"));

        assertThat(machine.starts).doesNotContainKey(late.getRunId());
    }

    @Test
    void aBatchRunsEachRunOnceHoweverOftenItIsSent() throws IOException {
        Path marks = fixture.openFolder("marks").resolve("marks");
        FakeMachine machine = fixture.connect();
        Work.Builder batch = Work.newBuilder();
        for (int i = 0; i < 50; i++) {
            batch.addStart(run("sh", "-c", "echo $TARN_RUN_ID >> \"$0\"", marks.toString()));
        }

        machine.send(batch);
        machine.send(batch);
        soon().until(() -> machine.ends.size() == 50);
        fixture.stopAgents();
        fixture.connect().send(batch);
        machine.runToEnd(run("true"));

        assertThat(Files.readAllLines(marks)).hasSize(50).doesNotHaveDuplicates();
    }

    @Test
    void aFloodOfOutputKeepsItsEndsAndHoldsUpNoOtherRun() {
        FakeMachine machine = fixture.connect();
        String flood = machine.start(run("yes"));
        machine.firstLine(flood);

        assertThat(machine.output(run("echo", "heard"))).isEqualTo("heard\n");
        machine.stop(flood);
        machine.end(flood);

        RunEnd large = machine.runToEnd(shell("yes | head -c 60000000; echo last"));
        assertThat(large.getLogBytes()).isEqualTo(60_000_005);
        assertThat(machine.log(large.getRunId()).substring(0, 8 << 20).equals("y\n".repeat(4 << 20)))
                .isTrue();
        ByteString tail = machine.reports.stream()
                .flatMap(report -> report.getLogsList().stream())
                .filter(chunk -> chunk.getRunId().equals(large.getRunId())
                        && chunk.getOffset() + chunk.getData().size() > 60_000_005 - (8 << 20))
                .map(chunk -> chunk.getData())
                .reduce(ByteString.EMPTY, ByteString::concat);
        assertThat(tail.substring(tail.size() - (8 << 20))
                        .toStringUtf8()
                        .equals("\n" + "y\n".repeat((4 << 20) - 3) + "last\n"))
                .isTrue();
    }

    @Test
    void eachRunHasItsOwnCgroupWhileItLasts() {
        assumeTrue(!Cgroups.open(true).of("any").all().isEmpty(), "This user can make no cgroup.");
        RunSpec.Builder job = run("cat", "/proc/self/cgroup");

        assertThat(fixture.connect().output(job)).contains("/tarn-run-" + job.getRunId());
        assertThat(Cgroups.open(true).of(job.getRunId()).all())
                .allSatisfy(cgroup -> assertThat(cgroup).doesNotExist());
    }

    /** Leaves an orphan in a session of its own, which has printed its process id. */
    private static String daemon(String setUp) {
        return "perl -MPOSIX -e '$| = 1; pipe R, W; if (fork) { close W; <R>; exit } setsid; " + setUp
                + " print qq($$\\n); close W; sleep 600'";
    }
}
