package io.tarn.agent;

import static io.tarn.agent.AgentFixture.isAlive;
import static io.tarn.agent.FakeNodeService.run;
import static io.tarn.agent.FakeNodeService.shell;
import static io.tarn.agent.FakeNodeService.soon;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tarn.agent.host.Programs;
import io.tarn.agent.journal.Entry;
import io.tarn.agent.journal.Journal;
import io.tarn.agent.limits.Cgroups;
import io.tarn.agent.runs.Timings;
import io.tarn.agent.v1.RunEnd;
import io.tarn.agent.v1.RunEnd.Cause;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RestartTest {
    @RegisterExtension
    final AgentFixture fixture = new AgentFixture();

    private static final String WAIT_FOR_FILE = "echo $$; until [ -e \"$0\" ]; do sleep 0.02; done; echo after; exit 7";

    @Test
    void aJobOutlivesAKilledAgentThatHasNoUtf8Locale() throws Exception {
        Path gate = fixture.folder.resolve("gate");
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        InOwnProcess.class.getName(),
                        fixture.service.address().toString(),
                        fixture.folder.toString())
                .redirectErrorStream(true)
                .redirectOutput(fixture.folder.resolve("agent.log").toFile());
        builder.environment().put("LC_ALL", "C");
        fixture.service.uploads.put(
                "key",
                new Archive().file("模型/é", 0644, "read").symlink("ü", "模型/é").bytes());
        Process agent = builder.start();
        String id;
        try {
            FakeMachine machine = fixture.service.machine(0);
            assertThat(machine.output(shell("cat ü; echo \" $W\"")
                            .putEnvironment("W", "词")
                            .setUploadKey("key")))
                    .isEqualTo("read 词\n");
            id = machine.start(run("sh", "-c", WAIT_FOR_FILE, gate.toString()));
            machine.firstLine(id);
        } finally {
            agent.destroyForcibly().waitFor();
        }
        fixture.service.machines.get(0).awaitDisconnected();

        FakeMachine machine = fixture.connect();
        Files.createFile(gate);

        assertThat(machine.hellos.get(1).getRunIdsList()).contains(id);
        assertThat(machine.end(id).getExitCode()).isEqualTo(7);
        assertThat(machine.log(id)).endsWith("\nafter\n");
    }

    @Test
    void aJobThatEndsWithNoAgentKeepsItsExitCodeAndEndTime() throws IOException {
        Path gate = fixture.folder.resolve("gate");
        FakeMachine machine = fixture.connect();
        String id = machine.start(run("sh", "-c", WAIT_FOR_FILE, gate.toString()));
        machine.firstLine(id);
        fixture.stopAgents();

        Files.createFile(gate);
        soon().until(() -> journalled(id).end().isPresent());
        Instant restart = Instant.now();
        RunEnd end = fixture.connect().end(id);

        assertThat(end.getExitCode()).isEqualTo(7);
        assertThat(Instant.ofEpochSecond(
                        end.getTime().getSeconds(), end.getTime().getNanos()))
                .isBefore(restart);
        assertThat(machine.log(id)).endsWith("\nafter\n");
    }

    @Test
    void aLongLogWrittenWithNoAgentIsSentWithoutItsHole() throws IOException {
        Path gate = fixture.folder.resolve("gate");
        FakeMachine machine = fixture.connect();
        String id = machine.start(
                run("sh", "-c", WAIT_FOR_FILE.replace("echo after", "yes | head -c 50000000"), gate.toString()));
        int firstLine = machine.firstLine(id).length() + 1;
        fixture.stopAgents();
        Files.createFile(gate);
        soon().until(() -> journalled(id).end().isPresent());
        machine.reports.clear();

        assertThat(fixture.connect().end(id).getLogBytes()).isEqualTo(firstLine + 50_000_000);

        soon().until(() -> machine.reports.stream().anyMatch(report -> report.getEndedCount() > 0));
        String sent = machine.reports.stream()
                .flatMap(report -> report.getLogsList().stream())
                .map(chunk -> chunk.getData().toStringUtf8())
                .collect(joining());
        assertThat(sent.length()).isEqualTo(16 << 20);
        assertThat(sent.indexOf(0)).isEqualTo(-1);
    }

    @Test
    void anAdoptedRunCanBeStopped() {
        FakeMachine machine = fixture.connect();
        String id = machine.start(shell("echo $$; sleep 600"));
        machine.firstLine(id);
        fixture.stopAgents();

        fixture.connect().stop(id);

        assertThat(machine.end(id).getCause()).isEqualTo(Cause.STOPPED);
    }

    @Test
    void afterARebootARunIsLostEvenIfItsKeepersPidIsTaken() throws IOException {
        FakeMachine machine = fixture.connect();
        fixture.stopAgents();
        Process bystander = new ProcessBuilder("sleep", "600").start();
        try {
            Journal journal = Journal.open(fixture.state().resolve("journal"));
            journal.write("before-reboot", Map.of("keeper", Long.toString(bystander.pid())));
            journal.write("only-a-name", Map.of());

            fixture.connect().stop("before-reboot");
            machine.start(run("true").setRunId("only-a-name"));

            assertThat(machine.end("before-reboot").getCause()).isEqualTo(Cause.LOST);
            assertThat(machine.end("only-a-name").getCause()).isEqualTo(Cause.LOST);
            assertThat(machine.end("only-a-name").hasExitCode()).isFalse();
            assertThat(bystander.isAlive()).isTrue();
        } finally {
            bystander.destroy();
        }
    }

    @Test
    void aRunWhoseKeeperIsKilledIsLostAndEnded() {
        FakeMachine machine = fixture.connect();
        String id = machine.start(shell("echo $$ $PPID; exec sleep 600"));
        String[] pids = machine.firstLine(id).split(" ", -1);

        ProcessHandle.of(Long.parseLong(pids[1])).orElseThrow().destroyForcibly();

        assertThat(machine.end(id).getCause()).isEqualTo(Cause.LOST);
        soon().until(() -> !isAlive(pids[0]));
    }

    @Test
    void theRunsOfAStoppedAgentCanBeEnded() throws InterruptedException {
        FakeMachine machine = fixture.connect();
        String id = machine.start(shell("echo $$; sleep 600"));
        String pid = machine.firstLine(id);
        fixture.stopAgents();

        Agent.endRuns(fixture.state());

        assertThat(isAlive(pid)).isFalse();
        assertThat(fixture.connect().end(id).getCause()).isEqualTo(Cause.LOST);
    }

    @Test
    void aDeadKeepersRunIsNotCountedAndWhatItLeftInItsCgroupIsEnded() throws InterruptedException {
        assumeTrue(!Cgroups.open(true).of("any").all().isEmpty(), "This user can make no cgroup.");
        FakeMachine machine = fixture.connect();
        String id = machine.start(shell("sleep 600 & echo $! $PPID; wait"));
        String[] pids = machine.firstLine(id).split(" ", -1);
        ProcessHandle keeper = ProcessHandle.of(Long.parseLong(pids[1])).orElseThrow();
        String launcher = Long.toString(keeper.parent().orElseThrow().pid());
        fixture.stopAgents();
        soon().until(() -> !isAlive(launcher));
        assertThat(Agent.livingRuns(fixture.state())).isEqualTo(1);

        keeper.destroyForcibly();
        soon().until(() -> Agent.livingRuns(fixture.state()) == 0);
        assertThat(isAlive(pids[0])).isTrue();
        Agent.endRuns(fixture.state());

        assertThat(Cgroups.open(true).of(id).all())
                .allSatisfy(cgroup -> assertThat(cgroup).doesNotExist());
        soon().until(() -> !isAlive(pids[0]));
    }

    @Test
    void endingTheRunsOfACopyLeavesTheOriginalsAlone() throws InterruptedException {
        FakeMachine machine = fixture.connect();
        String pid = machine.firstLine(machine.start(shell("echo $$; sleep 600")));
        fixture.stopAgents();
        Path copy = fixture.folder.resolve("copy");
        assertThat(Programs.output("cp", "-a", fixture.state().toString(), copy.toString()))
                .isPresent();

        assertThat(Agent.livingRuns(copy)).isZero();
        Agent.endRuns(copy);

        assertThat(isAlive(pid)).isTrue();
    }

    @Test
    void oneReportIsInFlightAndWhatWasNotStoredIsSentAgain() {
        FakeMachine machine = fixture.connect();
        machine.storing = false;
        String id = machine.start(shell("echo once; exit 4"));
        soon().until(() -> !machine.reports.isEmpty() && journalled(id).end().isPresent());
        assertThat(machine.reports).hasSize(1);

        machine.storing = true;
        machine.disconnect();

        assertThat(machine.end(id).getExitCode()).isEqualTo(4);
        assertThat(machine.starts).containsKey(id);
        assertThat(machine.log(id)).isEqualTo("once\n");
    }

    @Test
    void aConnectionThatAnswersNoHeartbeatIsReplaced() {
        FakeMachine machine = fixture.connect();
        machine.silent = true;

        machine.disconnect();

        soon().until(() -> machine.hellos.size() >= 3);
        assertThat(fixture.notices).anyMatch(notice -> notice.contains("stopped answering"));
    }

    private Entry journalled(String id) throws IOException {
        return Journal.open(fixture.state().resolve("journal")).find(id).orElseThrow();
    }

    /** The fixture's agent, in a process that can be killed. */
    static final class InOwnProcess {
        public static void main(String[] arguments) throws InterruptedException {
            AgentOptions options = AgentOptions.builder(URI.create(arguments[0]), Path.of(arguments[1], "state"))
                    .joinTokens(() -> Optional.of(FakeNodeService.JOIN_TOKEN))
                    .build();
            Timings timings = Timings.withRetention(options.retention());
            new Agent(options, System.out::println, Path.of(arguments[1], "host"), timings, Duration.ofMinutes(1))
                    .run();
        }

        private InOwnProcess() {}
    }
}
