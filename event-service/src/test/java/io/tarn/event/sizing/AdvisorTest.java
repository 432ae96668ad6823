package io.tarn.event.sizing;

import static io.tarn.event.sizing.Run.Stage.CUT_SHORT;
import static io.tarn.event.sizing.Run.Stage.RUNNING;
import static io.tarn.event.sizing.Run.Stage.SUCCEEDED;
import static io.tarn.event.sizing.Usages.GIB;
import static io.tarn.event.sizing.Usages.MIB;
import static io.tarn.event.sizing.Usages.device;
import static io.tarn.event.sizing.Usages.held;
import static io.tarn.event.sizing.Usages.used;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.Held;
import io.tarn.api.v1.JobUsage;
import io.tarn.api.v1.JobUsage.Verdict;
import io.tarn.api.v1.RunUsage;
import io.tarn.api.v1.RunUsage.AcceleratorUse;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdvisorTest {
    private static final Held NODE = held(64_000, 512 * GIB, 8000);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            65536 | 11469 | asked 64 GiB, peak 11.2: ask 14
            65536 | 300   | asked 64 GiB, peak 300 MiB: ask 384 MiB
            65536 | 1000  | asked 64 GiB, peak 1000 MiB: ask 1.25 GiB
            256   | 2     | asked 256 MiB, peak 2: ask 64
            16384 | 13000 | asked 16 GiB, peak 12.7: keep it
            1024  | 3000  | asked 1 GiB, peak 2.9: ask 3.75
            1024  | 500000 | asked 1 GiB, peak 488.3: ask 512
            1024  | 614400 | asked 1 GiB, peak 600: ask 720, on a larger node
            """)
    void memoryIsThePeakAndAFifth(long askedMib, long peakMib, String advice) {
        assertThat(advice(run(SUCCEEDED, held(1000, askedMib * MIB, 0), used(3600, 1000, peakMib * MIB))))
                .containsExactly("asked 1 CPU, peak 1: keep it", advice);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            16000 | 1000 | 0    | asked 16 CPUs, peak 1: ask 1.1
            16000 | 5200 | 0    | asked 16 CPUs, peak 5.2: ask 6
            1000  | 3900 | 0    | asked 1 CPU, peak 3.9: ask 4
            2000  | 2000 | 100  | asked 2 CPUs, peak 2: keep it
            2000  | 2000 | 2000 | asked 2 CPUs, and was held back by its limit: ask 4
            """)
    void cpuFollowsThePeakAndThrottling(int asked, int peak, double throttled, String advice) {
        RunUsage.Builder used = used(3600, peak, GIB).setThrottledSeconds(throttled);
        assertThat(advice(run(SUCCEEDED, held(asked, GIB, 0), used))).startsWith(advice);
    }

    @Test
    void aKillForMemoryDoublesItHoweverShortTheRunAndLaterCountsAsAPeak() {
        Run killed = run(CUT_SHORT, held(1000, 8 * GIB, 0), used(1, 100, GIB).setOutOfMemory(true));
        assertThat(advice(killed)).contains("asked 8 GiB, and was killed for memory: ask 16");
        assertThat(advice(run(SUCCEEDED, held(1000, 16 * GIB, 0), used(3600, 1000, 2 * GIB)), killed))
                .contains("asked 16 GiB, peak 8: ask 10");
    }

    @Test
    void anExclusiveJobThatWasKilledAtItsNodesSizeNeedsALargerNode() {
        RunUsage.Builder used = used(60, 100, 512 * GIB).setOutOfMemory(true).setMemoryLimitBytes(512 * GIB);

        assertThat(advice(run(CUT_SHORT, held(1000, 256 * MIB, 0), used)).get(1))
                .endsWith("ask 1024 GiB, on a larger node");
    }

    @Test
    void aTrivialRunDoesNotStandForOneThatIsUnderWay() {
        Held asked = held(1000, 64 * GIB, 0);
        Run help = run(SUCCEEDED, asked, used(1, 100, 20 * MIB).setMemoryPeakExact(true));

        assertThat(advice(run(Run.Stage.RUNNING, asked, used(3, 100, 100 * MIB)), help))
                .allMatch(line -> line.endsWith("it is still running"));
    }

    @Test
    void aBusySharedDeviceBarsAdvisingAShare() {
        Run shared = run(SUCCEEDED, held(1000, GIB, 500), used(3600, 1000, GIB).addAccelerators(device(100, 70 * GIB)));
        Run light = run(SUCCEEDED, held(1000, GIB, 1000), used(3600, 1000, GIB).addAccelerators(device(10, GIB)));

        assertThat(advice(light, shared)).contains("asked 1 GPU, peak 1: keep it");
    }

    @Test
    void acceleratorsAreGivenUpWhereBothMemoryAndUtilisationAllow() {
        assertThat(onDevices(1000, device(0, 3 * MIB))).isEqualTo("held a GPU and never used it: ask none");
        assertThat(onDevices(2000, device(0, 0), device(0, 0))).isEqualTo("held 2 GPUs and never used them: ask none");
        assertThat(onDevices(1000, device(15, 8 * GIB))).isEqualTo("asked 1 GPU, peak 0.15: ask 0.25");
        assertThat(onDevices(1000, device(0, 70 * GIB)))
                .isEqualTo("held a GPU and never used it but for memory, peak 0.88: keep it");
        assertThat(onDevices(1000, device(95, GIB))).isEqualTo("asked 1 GPU, peak 0.95: keep it");
        assertThat(onDevices(1000, device(5, GIB).clearMemoryTotalBytes())).endsWith("keep it");
        assertThat(onDevices(2000, device(100, GIB), device(0, 0))).isEqualTo("asked 2 GPUs, peak 1: ask 1");
        assertThat(onDevices(3000, device(40, GIB), device(40, GIB), device(40, GIB)))
                .isEqualTo("asked 3 GPUs, peak 1.2: ask 2");
        assertThat(onDevices(500, device(90, GIB))).contains("no advice", "shared GPU");
        assertThat(onDevices(2000, device(0, 0), device(0, 0).clearUtilizationPercent()))
                .isEqualTo("no advice: it was not measured");
        assertThat(onDevices(1000, device(0, 0).setMeasuredSeconds(60))).isEqualTo("no advice: it was not measured");
    }

    @Test
    void tooLittleEvidenceGivesItsReasonAndLeavesTheRequest() {
        Held asked = held(8000, 64 * GIB, 1000);
        Run unmeasured = new Run(asked, NODE, SUCCEEDED, JobUsage.Run.getDefaultInstance());
        assertThat(advice(unmeasured)).containsOnly("no advice: it was not measured");
        assertThat(Advisor.advise(List.of(unmeasured)).next()).isEqualTo(asked);
        assertThat(advice(run(RUNNING, asked, used(9000, 100, GIB)))).containsOnly("no advice: it is still running");
        assertThat(advice(run(CUT_SHORT, asked, used(90, 100, GIB))))
                .containsOnly("no advice: it failed or was stopped early");
        assertThat(advice(run(SUCCEEDED, asked, used(2, 100, GIB))))
                .containsOnly("no advice: it ran for under 10 seconds");
        assertThat(advice(run(SUCCEEDED, asked, used(2, 100, GIB).setMemoryPeakExact(true))))
                .contains("asked 64 GiB, peak 1: ask 1.25");
    }

    @Test
    void anotherRunGivesTheEvidenceButEveryRunsPeakCounts() {
        Held asked = held(1000, 64 * GIB, 0);
        Run earlier = run(SUCCEEDED, asked, used(3600, 1000, 5 * GIB));
        assertThat(advice(run(RUNNING, asked, used(5, 100, GIB)), earlier)).contains("asked 64 GiB, peak 5: ask 6");
        assertThat(advice(earlier, run(CUT_SHORT, asked, used(5, 100, 20 * GIB))))
                .contains("asked 64 GiB, peak 20: ask 24");
    }

    @Test
    void numbersThatNoMachineCouldReportBreakNothing() {
        for (double nonsense : List.of(Double.NaN, Double.POSITIVE_INFINITY, -1.0, 1e300)) {
            RunUsage.Builder used = used(3600, nonsense, nonsense).addAccelerators(device(nonsense, nonsense));
            Held next = Advisor.advise(List.of(run(SUCCEEDED, held(1000, GIB, 1000), used)))
                    .next();
            assertThat(next.getCpuMillis()).isPositive();
            assertThat(next.getMemoryBytes()).isPositive();
            assertThat(next.getAcceleratorMillis()).isBetween(0, 1000);
        }
    }

    @Test
    void itNeverAdvisesLessThanASeenPeak() {
        int cuts = 0;
        for (int seed = 0; seed < 20_000; seed++) {
            Random random = new Random(seed);
            List<Run> runs = Stream.generate(() -> randomRun(random))
                    .limit(1 + random.nextInt(4))
                    .toList();
            Advisor.Advised advised = Advisor.advise(runs);
            Held next = advised.next();
            Held asked = runs.get(0).asked();
            for (Run run : runs) {
                RunUsage used = run.used();
                boolean enough = next.getCpuMillis() >= used.getCpuMillis().getPeak()
                        && next.getMemoryBytes() >= used.getMemoryBytes().getPeak()
                        && (!used.getOutOfMemory()
                                || next.getMemoryBytes() > run.asked().getMemoryBytes())
                        && next.getAcceleratorMillis()
                                >= Math.min(
                                        peakMillis(used),
                                        Math.max(
                                                asked.getAcceleratorMillis(),
                                                run.asked().getAcceleratorMillis()));
                assertThat(enough).as("seed %d", seed).isTrue();
            }
            int[] changes = {
                Integer.compare(next.getCpuMillis(), asked.getCpuMillis()),
                Long.compare(next.getMemoryBytes(), asked.getMemoryBytes()),
                Integer.compare(next.getAcceleratorMillis(), asked.getAcceleratorMillis())
            };
            for (int i = 0; i < advised.advice().size(); i++) {
                Verdict verdict = advised.advice().get(i).getVerdict();
                assertThat(changes[i])
                        .as("seed %d", seed)
                        .isEqualTo(verdict == Verdict.LESS ? -1 : verdict == Verdict.MORE ? 1 : 0);
                cuts += verdict == Verdict.LESS ? 1 : 0;
            }
            assertThat(next.getAcceleratorMillis() < 1000 || next.getAcceleratorMillis() % 1000 == 0)
                    .as("seed %d", seed)
                    .isTrue();
        }
        assertThat(cuts).isGreaterThan(2000);
    }

    private static double peakMillis(RunUsage used) {
        return used.getAcceleratorsList().stream()
                .mapToDouble(device -> Math.max(
                        device.getUtilizationPercent().getPeak() * 10,
                        device.getMemoryBytes().getPeak() * 1000 / device.getMemoryTotalBytes()))
                .sum();
    }

    private static Run randomRun(Random random) {
        int accelerators = List.of(0, 100, 500, 1000, 1000, 2000, 8000).get(random.nextInt(7));
        Held asked = held(
                1 + (int) Math.pow(64_000, random.nextDouble()),
                (long) (MIB * Math.pow(5e5, random.nextDouble())),
                accelerators);
        RunUsage.Builder used = used(
                        List.of(1, 60, 3600).get(random.nextInt(3)),
                        asked.getCpuMillis() * 1.3 * random.nextDouble(),
                        asked.getMemoryBytes() * 1.3 * random.nextDouble())
                .setOutOfMemory(random.nextInt(10) == 0)
                .setMemoryPeakExact(random.nextBoolean())
                .setThrottledSeconds(random.nextInt(5) == 0 ? 1000 : 0);
        IntStream.range(0, (accelerators + 999) / 1000)
                .forEach(index -> used.addAccelerators(
                        random.nextBoolean()
                                ? device(0, 0)
                                : device(random.nextInt(101), random.nextInt(81) * (double) GIB)));
        return run(List.of(RUNNING, SUCCEEDED, CUT_SHORT).get(random.nextInt(3)), asked, used);
    }

    private static String onDevices(int askedMillis, AcceleratorUse.Builder... devices) {
        RunUsage.Builder used = used(3600, 1000, GIB);
        Stream.of(devices).forEach(used::addAccelerators);
        return advice(run(SUCCEEDED, held(1000, GIB, askedMillis), used)).get(2);
    }

    private static List<String> advice(Run... runs) {
        return Advisor.advise(List.of(runs)).advice().stream()
                .map(JobUsage.Advice::getMessage)
                .toList();
    }

    private static Run run(Run.Stage stage, Held asked, RunUsage.Builder used) {
        return new Run(
                asked, NODE, stage, JobUsage.Run.newBuilder().setUsed(used).build());
    }
}
