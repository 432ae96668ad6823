package io.tarn.system.benchmarks.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.system.benchmarks.jobs.Contender.Role;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobBenchmarkTest {
    @TempDir
    Path folder;

    @Test
    void aJobThatRanTwiceCannotStandInForOneThatNeverRan() throws IOException {
        Marks marks = Marks.create(folder, 3);
        Files.writeString(marks.file(), "0 10.5\n1 10.75\n1 11.0\n");

        assertThatThrownBy(marks::starts).hasMessageStartingWith("Job 1 ran 2 times");
    }

    @Test
    void aRoundRunsEveryJobOnceAndItsProcessesEndWithTheWorkspace() throws Exception {
        Xargs xargs = new Xargs();
        Map<String, ProcessHandle> processes;
        try (Workspace workspace = new Workspace(folder, "xargs")) {
            processes = xargs.start(workspace);

            Figures figures =
                    new Round(xargs, workspace, processes).measure(20, 1).figures();

            assertThat(figures.runASecond()).isPositive();
            assertThat(figures.startMillis()).isPositive();
        }
        assertThat(processes.get("xargs").isAlive()).isFalse();
    }

    @Test
    void tarnsWarmMediansAreHeldAgainstTheBestPeerInEachColumn() {
        Figures cold = new Figures(90, 0, 90, 90);
        Report report = new Report();
        report.add("Tarn", Role.TARN, 9, List.of(cold, new Figures(20, 0, 100, 300)));
        report.add("Tarn", Role.TARN, 9, List.of(cold, new Figures(25, 0, 150, 900)));
        report.add("Tarn", Role.TARN, 9, List.of(cold, new Figures(99, 0, 900, 290)));
        report.add("quick", Role.PEER, 9, List.of(cold, new Figures(100, 0, 10, 200)));
        report.add("steady", Role.PEER, 9, List.of(cold, new Figures(Double.NaN, 0, 50, 100)));
        report.add("limit", Role.LIMIT, 9, List.of(cold, new Figures(1, 0, 800, Double.NaN)));

        assertThat(report.lines())
                .contains(
                        "| Tarn | 9 | 25 (90) | 150 (90) | 300 (90) |",
                        "| submit to start, ms | quick | 0.25 | 0.5: met | 0.25: met |",
                        "| jobs run a second | steady | 3.00 | 2.0: met | 5.0: missed |",
                        "| accepted a second | quick | 1.50 | 2.0: missed | 5.0: missed |");
    }

    @Test
    void aSystemHasTheCommonSizeUnlessOneIsGiven() {
        assertThat(Options.parse(List.of("--systems", "nomad=7,tarn")).systems())
                .containsExactly(Map.entry("nomad", 7), Map.entry("tarn", 2000));
    }

    @Test
    void aWrongOptionIsNamed() {
        assertThatThrownBy(() -> Options.parse(List.of("--systems", "pbs"))).hasMessageEndingWith("not 'pbs'.");
        assertThatThrownBy(() -> Options.parse(List.of("--runs", "0"))).hasMessageStartingWith("--runs takes a number");
        assertThatThrownBy(() -> Options.parse(List.of("--runs"))).hasMessage("--runs needs a value.");
        assertThatThrownBy(() -> Options.parse(List.of("-x"))).hasMessageStartingWith("There is no option -x.");
    }
}
