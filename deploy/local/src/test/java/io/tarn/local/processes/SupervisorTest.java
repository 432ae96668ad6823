package io.tarn.local.processes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tarn.local.home.Layout;
import io.tarn.local.processes.ProcessTable.Entry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SupervisorTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final Layout home;
    private final ProcessTable table;
    private final List<Supervisor> supervisors = new ArrayList<>();

    SupervisorTest(@TempDir Path folder) {
        home = new Layout(folder.resolve("a home"));
        table = new ProcessTable(home);
    }

    /** Serves once it has made a file of its own name. */
    private record Script(Layout home, String name, String text, List<String> needs) implements Program {
        @Override
        public Launch launch() {
            return new Launch(List.of("sh", "-c", text), Map.of(), home.root());
        }

        @Override
        public Probe probe() {
            return Probe.NONE;
        }

        @Override
        public boolean finishStart() {
            return Files.exists(home.root().resolve(name));
        }
    }

    @AfterEach
    void stop() throws InterruptedException {
        for (Supervisor supervisor : supervisors) {
            supervisor.stop();
        }
    }

    @Test
    void aKilledProcessIsStartedAgain() throws InterruptedException {
        supervise(sleeper("a", 600));
        ProcessId first = awaitServing("a");

        first.kill();

        await().atMost(PATIENCE)
                .until(() ->
                        table.living("a").filter(next -> !next.equals(first)).isPresent());
    }

    @Test
    void aProgramStartsAfterWhatItNeedsAndStopsBefore() throws InterruptedException {
        String script =
                "trap 'echo stop N >>order; exit' TERM; echo start N >>order; : >N; while :; do sleep 0.1; done";
        Supervisor supervisor = supervise(
                new Script(home, "client", script.replace("N", "client"), List.of("server")),
                new Script(home, "server", script.replace("N", "server"), List.of()));
        awaitServing("client");

        supervisor.stop();

        assertThat(home.root().resolve("order")).hasContent("start server\nstart client\nstop client\nstop server");
        assertThat(table.entries()).isEmpty();
    }

    @Test
    void anOrphanIsAdoptedUnlessItsLaunchHasChanged() throws InterruptedException {
        ProcessId same = orphan(sleeper("same", 600));
        ProcessId changed = orphan(sleeper("changed", 600));

        supervise(sleeper("same", 600), sleeper("changed", 601));

        assertThat(awaitServing("same")).isEqualTo(same);
        assertThat(awaitServing("changed")).isNotEqualTo(changed);
        assertThat(changed.isAlive()).isFalse();
    }

    @Test
    void aStrangerWithARecordedPidIsLeftAlone() throws InterruptedException {
        Program program = sleeper("a", 600);
        ProcessId stranger = orphan(program);
        table.put(Entry.of(program, program.launch()).with(new ProcessId(stranger.pid(), "earlier"), true));

        table.stopAll();

        assertThat(stranger.isAlive()).isTrue();
        stranger.kill();
    }

    @Test
    void aProcessThatCannotStartIsReportedWithItsLog() throws InterruptedException {
        supervise(new Script(home, "broken", "echo why; exit 1", List.of()));

        await().atMost(PATIENCE).until(() -> !table.failures().isEmpty());
        assertThat(table.failures()).containsExactly("broken stopped while starting: see " + home.log("broken") + ".");
        assertThat(home.log("broken")).content().contains("why");
    }

    @Test
    void aProcessWithNoProbeThatKeepsEndingIsReported() throws InterruptedException {
        supervise(new Script(home, "brief", ": >brief; sleep 0.5; exit 1", List.of()));

        await().atMost(PATIENCE).until(() -> !table.failures().isEmpty());
        assertThat(table.failures()).containsExactly("brief stopped while starting: see " + home.log("brief") + ".");
    }

    @Test
    void aProgramsOwnSentenceIsNotReplaced() {
        table.putFailure("a", "Its own.");
        table.putFailure("a", "The supervisor's.");

        assertThat(table.failures()).containsExactly("Its own.");
    }

    @Test
    void theBackOffDoublesUpToALimit() {
        assertThat(Supervisor.backOff(3)).isEqualTo(Supervisor.backOff(2).multipliedBy(2));
        assertThat(Supervisor.backOff(1000)).isEqualTo(Duration.ofSeconds(30));
    }

    @Test
    void onlyTheLatestLogsAreKept() throws IOException {
        Path log = Files.createDirectories(home.logs()).resolve("a.log");
        for (String text : List.of("first", "second", "third", "4")) {
            Files.writeString(log, text);
            new Logs(home.logs(), 3, 2).rotate();
        }

        assertThat(log).hasContent("4");
        assertThat(Path.of(log + ".1")).hasContent("third");
        assertThat(Path.of(log + ".2")).hasContent("second");
        assertThat(Path.of(log + ".3")).doesNotExist();
    }

    private Program sleeper(String name, int seconds) {
        return new Script(home, name, ": >" + name + "; exec sleep " + seconds, List.of());
    }

    private ProcessId orphan(Program program) {
        ProcessId process = ProcessId.of(
                        program.launch().detach(home.log(program.name())).pid())
                .orElseThrow();
        table.put(Entry.of(program, program.launch()).with(process, false));
        return process;
    }

    private Supervisor supervise(Program... programs) throws InterruptedException {
        Supervisor supervisor = new Supervisor(home, List.of(programs));
        supervisors.add(supervisor);
        supervisor.start();
        return supervisor;
    }

    private ProcessId awaitServing(String name) {
        return await().atMost(PATIENCE)
                .until(() -> table.find(name).filter(Entry::serving).flatMap(Entry::living), Optional::isPresent)
                .orElseThrow();
    }
}
