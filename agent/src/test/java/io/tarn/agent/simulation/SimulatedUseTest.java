package io.tarn.agent.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.agent.journal.Entry;
import io.tarn.agent.v1.RunSpec;
import io.tarn.api.v1.RunUsage;
import io.tarn.api.v1.Spread;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SimulatedUseTest {
    private static final Duration HOUR = Duration.ofHours(1);

    private final RunSpec.Builder run = RunSpec.newBuilder()
            .setJobId("job")
            .setCpuMillis(8000)
            .setMemoryBytes(1L << 35)
            .addAllAcceleratorIndexes(List.of(4, 5, 6));

    @Test
    void figuresDifferBetweenMomentsAndDevicesWithinWhatTheUsageSays() {
        SimulatedUse use = SimulatedUse.of(run.build());
        RunUsage usage = use.usage(HOUR);

        assertVariesWithin(usage.getCpuMillis(), use::cpuMillisAt);
        assertVariesWithin(usage.getMemoryBytes(), use::memoryBytesAt);
        assertVariesWithin(usage.getAccelerators(2).getUtilizationPercent(), age -> use.gpuPercentAt(2, age));
        assertThat(Stream.of(0, 1, 2).map(place -> use.gpuPercentAt(place, HOUR)))
                .doesNotHaveDuplicates();
        assertThat(Stream.of(0, 1, 2).map(place -> use.gpuMemoryBytesAt(place, HOUR)))
                .doesNotHaveDuplicates();
    }

    @Test
    void aPinnedFigureStaysNearItsPeakAndIsTheSameOnEachDevice() {
        SimulatedUse use = SimulatedUse.of(
                run.putEnvironment("TARN_SIMULATED_GPU_PERCENT", "40").build());

        assertThat(overAnHour(age -> use.gpuPercentAt(0, age)))
                .isEqualTo(overAnHour(age -> use.gpuPercentAt(2, age)))
                .allSatisfy(percent -> assertThat(percent).isBetween(36.0, 40.0));
        assertThat(use.usage(HOUR).getAcceleratorUtilizationPercent().getPeak()).isEqualTo(40);
    }

    @Test
    void theJournalGivesTheSameUseBackAndAnEarlierReleasesEntryItsEvenOne() {
        SimulatedUse use =
                SimulatedUse.of(run.putEnvironment("TARN_SIMULATED_CPUS", "2").build());
        Map<String, String> earlier =
                Map.of("peaks", "2000.0 1024.0 80.0 512.0 200.0 0", "indexes", "0 1", "uuids", "");

        assertThat(SimulatedUse.in(entry(use.values()))).contains(use);
        assertThat(SimulatedUse.in(entry(earlier)).orElseThrow().gpuPercentAt(1, Duration.ofSeconds(100)))
                .isEqualTo(72);
    }

    private static void assertVariesWithin(Spread spread, Function<Duration, Double> figure) {
        List<Double> values = overAnHour(figure);
        assertThat(values).allSatisfy(value -> assertThat(value).isBetween(spread.getMinimum(), spread.getPeak()));
        assertThat(Collections.min(values)).isLessThan(0.85 * Collections.max(values));
    }

    private static List<Double> overAnHour(Function<Duration, Double> figure) {
        return IntStream.range(0, 240)
                .mapToObj(reading -> figure.apply(Duration.ofSeconds(15L * reading)))
                .toList();
    }

    private static Entry entry(Map<String, String> values) {
        return new Entry("run", values, Instant.EPOCH, false);
    }
}
