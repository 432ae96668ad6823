package io.tarn.agent.simulation;

import static io.tarn.agent.FakeNodeService.JOIN_TOKEN;
import static io.tarn.agent.FakeNodeService.run;
import static io.tarn.agent.FakeNodeService.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Timestamp;
import io.tarn.agent.FakeMachine;
import io.tarn.agent.FakeNodeService;
import io.tarn.agent.FolderInUseException;
import io.tarn.agent.journal.Journal;
import io.tarn.agent.session.Loop;
import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.Report;
import io.tarn.agent.v1.RunEnd;
import io.tarn.agent.v1.RunEnd.Cause;
import io.tarn.agent.v1.RunSpec;
import io.tarn.agent.v1.RunStart;
import io.tarn.agent.v1.Work;
import io.tarn.api.v1.Size;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulatorTest {
    private static final Size SIZE = SimulatedMachines.size(8000, 1L << 35, 2);

    @TempDir
    Path folder;

    private FakeNodeService service;
    private Simulator simulator;
    private FutureTask<Boolean> running;

    @BeforeEach
    void setUp() throws IOException {
        service = new FakeNodeService();
        start();
    }

    @AfterEach
    void tearDown() throws Exception {
        stop();
        service.close();
    }

    @Test
    void picksUpMachinesAsTheyAreEnrolled() throws InterruptedException {
        enrol(1);
        enrol(19);

        for (int index = 0; index < 20; index++) {
            Host host = service.machine(index).hellos.get(0).getHost();
            assertThat(host.getSimulated()).isTrue();
            assertThat(host.getSize()).isEqualTo(SIZE);
        }
        assertThat(service.machines)
                .extracting(machine -> machine.enrolment.getHost().getName())
                .doesNotHaveDuplicates();
    }

    @Test
    void sleepLastsItsTimeUnlessLimitedOrStopped() throws InterruptedException {
        FakeMachine machine = enrol(1);
        RunEnd slept = machine.runToEnd(run("sleep", "0.25"));
        RunEnd limited = machine.runToEnd(run("sleep", "600")
                .setTimeLimit(com.google.protobuf.Duration.newBuilder().setNanos(100_000_000)));
        String stopped = machine.start(run("sleep", "600"));
        machine.stop(stopped);
        machine.stop("unknown");

        assertThat(slept.getCause()).isEqualTo(Cause.EXITED);
        assertThat(slept.hasExitCode() && slept.getExitCode() == 0).isTrue();
        assertThat(length(machine, slept)).isEqualTo(Duration.ofMillis(250));
        assertThat(limited.getCause()).isEqualTo(Cause.TIME_LIMIT);
        assertThat(length(machine, limited)).isEqualTo(Duration.ofMillis(100));
        assertThat(machine.end(stopped).getCause()).isEqualTo(Cause.STOPPED);
        assertThat(machine.end("unknown").getCause()).isEqualTo(Cause.STOPPED);
    }

    @Test
    void anyOtherCommandFailsSayingWhy() throws InterruptedException {
        FakeMachine machine = enrol(1);

        for (RunSpec.Builder other :
                List.of(run("echo", "1"), run("sleep"), run("sleep", "-1"), run("sleep", "1e99"))) {
            RunEnd end = machine.runToEnd(other);
            assertThat(end.getCause()).isEqualTo(Cause.START_FAILED);
            assertThat(end.getMessage()).contains("simulated", "sleep N");
        }
    }

    @Test
    void runsSurviveARestartWithoutStartingTwice() throws Exception {
        FakeMachine machine = enrol(1);
        RunSpec.Builder job = run("sleep", "600");
        machine.start(job);
        RunStart first = soon().until(() -> machine.starts.remove(job.getRunId()), start -> start != null);

        stop();
        machine.awaitDisconnected();
        start();
        service.machine(0).start(job);
        machine.prepare("second");

        assertThat(machine.hellos.get(1).getRunIdsList()).containsExactly(job.getRunId());
        assertThat(machine.end(job.getRunId()).getCause()).isEqualTo(Cause.STOPPED);
        assertThat(machine.starts).containsEntry(job.getRunId(), first);
    }

    @Test
    void aRepeatedPrepareStopsAndAnswersAgain() throws InterruptedException {
        FakeMachine machine = enrol(1);
        machine.prepare("second");
        String since = machine.start(run("sleep", "600"));

        machine.prepare("second");

        assertThat(machine.end(since).getCause()).isEqualTo(Cause.STOPPED);
    }

    @Test
    void aStoppedRunHasEndedByTheTimePrepareCompletes() throws Exception {
        RunSpec job = run("sleep", "600").build();
        CompletableFuture<Report> whenPrepared = new CompletableFuture<>();
        try (Loop loop = new Loop("test", whenPrepared::completeExceptionally)) {
            SimulatedWorkload workload = new SimulatedWorkload(loop, Journal.open(folder.resolve("journal")));
            loop.execute(() -> {
                workload.accept(Work.newBuilder().addStart(job).build());
                workload.accept(Work.newBuilder().addStop(job.getRunId()).build());
                var unused =
                        workload.prepare(job.getProject()).thenRun(() -> whenPrepared.complete(workload.nextReport()));
            });

            assertThat(whenPrepared.get().getEndedList())
                    .extracting(RunEnd::getCause)
                    .containsExactly(Cause.STOPPED);
        }
    }

    @Test
    void oneSimulatorHasAFolder() throws Exception {
        soon().until(() -> Simulator.isRunning(folder));

        assertThatThrownBy(new Simulator(service.address(), folder, notice -> {})::run)
                .isInstanceOf(FolderInUseException.class);
        stop();
        assertThat(Simulator.isRunning(folder)).isFalse();
    }

    private FakeMachine enrol(int count) throws InterruptedException {
        Simulator.enrol(
                service.address(),
                folder,
                JOIN_TOKEN,
                new SimulatedMachines("large", count, SIZE, AddressRange.DEFAULT));
        return service.machine(0);
    }

    private void start() {
        simulator = new Simulator(service.address(), folder, notice -> {});
        running = new FutureTask<>(() -> {
            simulator.run();
            return true;
        });
        new Thread(running).start();
    }

    private void stop() throws Exception {
        simulator.close();
        running.get();
    }

    private static Duration length(FakeMachine machine, RunEnd end) {
        return Duration.between(instant(machine.starts.get(end.getRunId()).getTime()), instant(end.getTime()));
    }

    private static Instant instant(Timestamp time) {
        return Instant.ofEpochSecond(time.getSeconds(), time.getNanos());
    }
}
