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
import io.tarn.agent.session.Trust;
import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.Report;
import io.tarn.agent.v1.RunEnd;
import io.tarn.agent.v1.RunEnd.Cause;
import io.tarn.agent.v1.RunSpec;
import io.tarn.agent.v1.RunStart;
import io.tarn.agent.v1.Work;
import io.tarn.api.v1.Reading;
import io.tarn.api.v1.RunUsage;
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
    void eachFlavorsMachinesAreNumberedFromOne() throws InterruptedException {
        enrol("large", 2);
        enrol("large-2", 1);
        enrol("small", 1);
        enrol("large", 1);

        assertThat(service.machines)
                .extracting(machine -> machine.enrolment.getHost().getName())
                .containsExactly("large-1", "large-2", "large-2-1", "small-1", "large-3");
    }

    @Test
    void readingsShowTheUseThatAJobsEnvironmentNamesAndItsEndSumsItUp() throws Exception {
        service.readingMillis = 20;
        FakeMachine machine = enrol(1);
        String id = machine.start(run("sleep", "600")
                .setMemoryBytes(8L << 30)
                .addAcceleratorIndexes(1)
                .putEnvironment("TARN_SIMULATED_CPUS", "0.25")
                .putEnvironment("TARN_SIMULATED_MEMORY", "3Gi")
                .putEnvironment("TARN_SIMULATED_GPU_PERCENT", "40"));

        // The first to list the run may have measured the machine just before it started.
        machine.reading(taken -> taken.getRunsCount() == 1);
        Reading reading = machine.reading(taken -> taken.getRunsCount() == 1);
        assertThat(reading.getRuns(0).getCpuMillis()).isBetween(224, 250);
        assertThat(reading.getMemoryUsedBytes()).isBetween(reading.getRuns(0).getMemoryBytes(), SIZE.getMemoryBytes());
        assertThat(reading.getAccelerators(0).getUtilizationPercent()).isZero();
        assertThat(reading.getAccelerators(0).getRunIdsList()).isEmpty();
        assertThat(reading.getAccelerators(1).getUtilizationPercent()).isBetween(36.0, 40.0);
        assertThat(reading.getAccelerators(1).getRunIdsList()).containsExactly(id);

        stop();
        start();
        machine.hello(2);
        machine.stop(id);
        RunUsage usage = machine.end(id).getUsage();
        assertThat(usage.getMemoryBytes().getPeak()).isEqualTo(3L << 30);
        assertThat(usage.getAccelerators(0).getUtilizationPercent().getPeak()).isEqualTo(40);
        assertThat(usage.getAccelerators(0).getIdleSeconds()).isZero();
    }

    @Test
    void aJobCanLeaveItsGpuIdleOrRunOutOfMemoryButNotNameNonsense() throws InterruptedException {
        FakeMachine machine = enrol(1);

        RunEnd idle = machine.runToEnd(
                run("sleep", "0.05").addAcceleratorIndexes(0).putEnvironment("TARN_SIMULATED_GPU_PERCENT", "0"));
        RunEnd killed = machine.runToEnd(
                run("sleep", "600").setMemoryBytes(1L << 30).putEnvironment("TARN_SIMULATED_MEMORY", "2Gi"));
        RunEnd refused = machine.runToEnd(run("sleep", "1").putEnvironment("TARN_SIMULATED_GPU_PERCENT", "101"));

        assertThat(idle.getUsage().getAccelerators(0).getIdleSeconds()).isEqualTo(0.05);
        assertThat(killed.getExitCode()).isEqualTo(137);
        assertThat(killed.getMessage()).contains("memory limit of 1Gi");
        assertThat(killed.getUsage().getOutOfMemory()).isTrue();
        assertThat(refused.getCause()).isEqualTo(RunEnd.Cause.START_FAILED);
        assertThat(refused.getMessage()).contains("TARN_SIMULATED_GPU_PERCENT", "0 to 100");
        assertThat(refused.hasUsage()).isFalse();
        assertThat(machine.readings).as("with none asked for").isEmpty();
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
    void aRunThatAsksForALogWritesItAsItGoesAndAfterARestart() throws Exception {
        FakeMachine machine = enrol(1);
        String quiet = machine.start(run("sleep", "600"));
        String id = machine.start(run("sleep", "600").putEnvironment("TARN_SIMULATED_LOG_SECONDS", "1"));
        String before = soon().until(() -> machine.log(id), log -> log.contains("step 1 "));

        stop();
        start();
        machine.hello(2);
        soon().until(() -> machine.log(id).length() > before.length());
        machine.stop(id);

        assertThat(machine.end(id).getLogBytes()).isEqualTo(machine.log(id).length());
        assertThat(machine.log(id))
                .startsWith(before)
                .containsOnlyOnce("simulated")
                .containsOnlyOnce("step 2 ");
        assertThat(machine.log(quiet)).isEmpty();
        assertThat(machine.runToEnd(run("sleep", "1").putEnvironment("TARN_SIMULATED_LOG_SECONDS", "0"))
                        .getMessage())
                .contains("TARN_SIMULATED_LOG_SECONDS", "1 to 99999");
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
            SimulatedWorkload workload = new SimulatedWorkload(loop, Journal.open(folder.resolve("journal")), SIZE);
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
        return enrol("large", count);
    }

    private FakeMachine enrol(String flavor, int count) throws InterruptedException {
        Simulator.enrol(
                service.address(),
                Trust.SYSTEM,
                folder,
                JOIN_TOKEN,
                new SimulatedMachines(flavor, count, SIZE, AddressRange.DEFAULT));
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
