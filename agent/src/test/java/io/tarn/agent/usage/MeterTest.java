package io.tarn.agent.usage;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.agent.limits.Counter;
import io.tarn.agent.v1.RunEnd;
import io.tarn.api.v1.AcceleratorReading;
import io.tarn.api.v1.RunReading;
import io.tarn.api.v1.RunUsage;
import io.tarn.api.v1.Spread;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MeterTest {
    private static final long MIB = 1 << 20;
    private static final long PAGE = 4096;
    private static final long LIMIT = 1000;
    private static final Map<String, String> ENTRY =
            Map.of("memorylimit", Long.toString(LIMIT * MIB), "devices", "0,1", "uuids", "GPU-a,GPU-b");

    private Meter meter = new Meter("run", Instant.EPOCH, ENTRY, Optional.empty(), PAGE);
    private final Kernel kernel = new Kernel();

    @Test
    void averagesAreOverTime() {
        kernel.hold(100);
        kernel.cpuSeconds = 2;
        sample(1);
        kernel.hold(400);
        kernel.cpuSeconds = 5;
        sample(4);
        RunReading reading = read(4).orElseThrow();
        RunUsage usage = end(5).getUsage();

        assertThat(reading.getCpuMillis()).isEqualTo(1250);
        assertThat(reading.getMemoryBytes()).isEqualTo(400 * MIB);
        assertThat(usage.getDuration().getSeconds()).isEqualTo(5);
        assertThat(usage.getCpuMillis()).isEqualTo(spread(0, 1000, 2000));
        assertThat(usage.getMemoryBytes()).isEqualTo(spread(100 * MIB, 340 * MIB, 400 * MIB));
        assertThat(usage.getMemoryPeakExact()).isTrue();
        assertThat(read(5)).isEmpty();
    }

    @Test
    void aReadingBetweenSamplesRepeatsTheRateUntilSamplingHasStalled() {
        kernel.cpuSeconds = 30;
        sample(60);

        assertThat(List.of(60, 62, 70))
                .map(second -> read(second).orElseThrow().getCpuMillis())
                .containsOnly(500);
        assertThat(read(71).orElseThrow().hasCpuMillis()).isFalse();
    }

    @Test
    void aRunWithNoSampleHasItsTotalsAndNothingOfItsDevices() {
        kernel.hold(50);
        kernel.cpuSeconds = 1;

        assertThat(read(1)).contains(RunReading.newBuilder().setRunId("run").build());
        RunUsage usage = end(2).getUsage();

        assertThat(usage.getCpuMillis()).isEqualTo(spread(500, 500, 500));
        assertThat(usage.getMemoryBytes()).isEqualTo(spread(50 * MIB, 50 * MIB, 50 * MIB));
        assertThat(usage.hasAcceleratorUtilizationPercent() || usage.hasThrottledSeconds())
                .isFalse();
        assertThat(usage.getAccelerators(0).getMeasuredSeconds()).isZero();
    }

    @Test
    void aCacheThatFillsTheLimitIsNotNeed() {
        kernel.hold(10);
        kernel.read(5000);
        sample(1);
        kernel.read(5000);

        RunUsage usage = end(2).getUsage();

        assertThat(usage.getMemoryBytes().getPeak()).isBetween(10.0 * MIB, 20.0 * MIB);
        assertThat(usage.getMemoryPeakExact()).isFalse();
    }

    /** The exception is a spike that pushes cache out, which is then read in again before the next sample. */
    @Test
    void thePeakIsNeverBelowWhatWasHeldNorAboveTheLimit() {
        for (int seed = 0; seed < 500; seed++) {
            Random random = new Random(seed);
            Kernel history = new Kernel();
            meter = new Meter("run", Instant.EPOCH, ENTRY, Optional.empty(), PAGE);
            long needed = 0;
            for (int second = 1; second < 12; second++) {
                long cacheBefore = history.cache;
                for (int step = random.nextInt(4); step >= 0; step--) {
                    history.hold(1 + random.nextInt(random.nextInt(8) == 0 ? 1000 : 200));
                    needed = Math.max(needed, history.held);
                    if (history.cache >= cacheBefore && random.nextBoolean()) {
                        history.read(random.nextInt(400));
                    }
                }
                meter.sample(Instant.ofEpochSecond(second), history.counters());
            }

            Spread memory = read(12).orElseThrow().getSoFar().getMemoryBytes();

            assertThat(memory.getPeak()).as("seed %d", seed).isBetween((double) needed * MIB, (double) LIMIT * MIB);
            assertThat(memory.getAverage()).isBetween(memory.getMinimum(), memory.getPeak());
        }
    }

    @Test
    void aKillFarFromTheLimitIsTheMachines() {
        kernel.hold(100);
        kernel.kills = 1;

        RunEnd end = end(1);

        assertThat(end.getUsage().getOutOfMemory()).isFalse();
        assertThat(end.getMessage()).contains("the machine ran out of memory");
    }

    @Test
    void devicesAreKnownByUuidAndUnreadTimeIsNotIdle() {
        AcceleratorReading.Builder a =
                AcceleratorReading.newBuilder().setIndex(5).setUuid("GPU-a").setMemoryUsedBytes(10);
        AcceleratorReading.Builder b =
                AcceleratorReading.newBuilder().setIndex(6).setUuid("GPU-b").setMemoryUsedBytes(20);
        AcceleratorReading other = AcceleratorReading.newBuilder()
                .setUuid("GPU-c")
                .setUtilizationPercent(100)
                .build();
        meter.count(
                Instant.ofEpochSecond(10),
                List.of(other, a.setUtilizationPercent(0).build(), b.build()));
        meter.count(
                Instant.ofEpochSecond(40),
                List.of(
                        a.setUtilizationPercent(80).build(),
                        b.setUtilizationPercent(0).build()));
        meter.count(Instant.ofEpochSecond(50), List.of(other));

        assertThat(List.of(meter.holds(a.build()), meter.holds(other))).containsExactly(true, false);
        RunUsage usage = end(50).getUsage();

        assertThat(usage.getAcceleratorUtilizationPercent()).isEqualTo(spread(0, 30, 40));
        assertThat(usage.getAcceleratorMemoryBytes()).isEqualTo(spread(30, 30, 30));
        assertThat(usage.getAccelerators(0).getUtilizationPercent()).isEqualTo(spread(0, 60, 80));
        assertThat(usage.getAcceleratorsList())
                .extracting(use -> List.of(use.getMeasuredSeconds(), use.getIdleSeconds()))
                .containsExactly(List.of(40.0, 10.0), List.of(30.0, 30.0));
        assertThat(meter.holds(a.build())).isFalse();
    }

    @Test
    void aTallyIsSavedWholeAndADamagedFileIsNone(@TempDir Path folder) throws IOException {
        SavedTallies file = new SavedTallies(folder.resolve("usage.json"));
        kernel.hold(100);
        kernel.cpuSeconds = 1;
        sample(3);

        file.save(Map.of("run", meter.tally()));
        assertThat(file.load()).isEqualTo(Map.of("run", meter.tally()));

        for (String damaged : List.of("", "{\"runs\":{\"run\":{\"age\":1", "\0\0\0")) {
            Files.writeString(folder.resolve("usage.json"), damaged);
            assertThat(file.load()).isEmpty();
        }
    }

    private void sample(int second) {
        meter.sample(Instant.ofEpochSecond(second), kernel.counters());
    }

    private Optional<RunReading> read(int second) {
        return meter.read(Instant.ofEpochSecond(second), List.of());
    }

    private RunEnd end(int second) {
        kernel.hold(0);
        Map<String, String> values = new HashMap<>(Map.of("elapsed", second + "000000000"));
        kernel.counters().forEach((counter, value) -> values.put(counter.label(), value.toString()));
        return meter.finish(RunEnd.getDefaultInstance(), values);
    }

    private static Spread spread(long minimum, long average, long peak) {
        return Spread.newBuilder()
                .setMinimum((double) minimum)
                .setAverage((double) average)
                .setPeak((double) peak)
                .build();
    }

    /** A memory cgroup, in MiB. Its cache gives way at the limit. */
    private static final class Kernel {
        long held;
        long cache;
        long most;
        long faults;
        long kills;
        long cpuSeconds;

        void hold(long size) {
            faults += Math.max(size - held, 0) * MIB / PAGE;
            held = size;
            read(0);
        }

        void read(long size) {
            cache = Math.min(cache + size, LIMIT - held);
            most = Math.max(most, held + cache);
        }

        Map<Counter, Long> counters() {
            return Map.of(
                    Counter.CPU, cpuSeconds * 1_000_000_000,
                    Counter.CHARGED, (held + cache) * MIB,
                    Counter.MOST_CHARGED, most * MIB,
                    Counter.INACTIVE_FILE, cache * MIB,
                    Counter.PAGE_FAULTS, faults,
                    Counter.OOM_KILLS, kills);
        }
    }
}
