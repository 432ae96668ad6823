package io.tarn.agent.simulation;

import static java.util.stream.Collectors.joining;

import io.tarn.agent.journal.Entry;
import io.tarn.agent.simulation.Variety.Figure;
import io.tarn.agent.v1.RunSpec;
import io.tarn.api.v1.AcceleratorReading;
import io.tarn.api.v1.RunReading;
import io.tarn.api.v1.RunUsage;
import io.tarn.contracts.Quantities;
import io.tarn.contracts.Refusal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a simulated run uses: the peaks that its environment names, or else ones that its job's id seeds.
 *
 * @param gpuPercent like gpuMemoryBytes, the most that any of its accelerators has
 * @param uuids one for each of the indexes, or none
 * @param outOfMemory it wanted more memory than it asked for
 */
record SimulatedUse(
        Wave cpuMillis,
        Wave memoryBytes,
        Wave gpuPercent,
        Wave gpuMemoryBytes,
        List<Integer> indexes,
        List<String> uuids,
        boolean outOfMemory,
        Variety variety) {
    static final long DEVICE_MEMORY_BYTES = 80L << 30;

    private static final String CPUS = Figure.CPUS.variable();
    private static final String MEMORY = Figure.MEMORY.variable();
    private static final String GPU_PERCENT = Figure.GPU_PERCENT.variable();
    private static final String GPU_MEMORY = Figure.GPU_MEMORY.variable();
    private static final String PEAKS = "peaks";
    private static final String INDEXES = "indexes";
    private static final String UUIDS = "uuids";
    private static final String VARIETY = "variety";
    private static final double IDLE_PERCENT = 1;

    /** @throws Refusal naming a variable that cannot be read */
    static SimulatedUse of(RunSpec run) {
        SplittableRandom random = new SplittableRandom(run.getJobId().hashCode());
        double share = run.getAcceleratorShare() == 0 ? 1 : run.getAcceleratorShare() / 1000.0;
        long cpu = Math.round(run.getCpuMillis() * random.nextDouble(0.5, 0.95));
        long memory = Math.round(run.getMemoryBytes() * random.nextDouble(0.4, 0.8));
        double percent = Math.round(share * random.nextDouble(70, 100));
        long gpuMemory = Math.round(share * DEVICE_MEMORY_BYTES * random.nextDouble(0.4, 0.9));
        Map<String, String> told = run.getEnvironmentMap();
        if (told.containsKey(CPUS)) {
            cpu = Math.min(Quantities.parseMillis(CPUS, told.get(CPUS)), run.getCpuMillis());
        }
        if (told.containsKey(MEMORY)) {
            memory = Quantities.parseBytes(MEMORY, told.get(MEMORY));
        }
        if (told.containsKey(GPU_PERCENT)) {
            percent = percent(told.get(GPU_PERCENT));
            gpuMemory = percent == 0 ? 0 : gpuMemory;
        }
        if (told.containsKey(GPU_MEMORY)) {
            gpuMemory = Math.min(Quantities.parseBytes(GPU_MEMORY, told.get(GPU_MEMORY)), DEVICE_MEMORY_BYTES);
        }
        double[] peaks = {
            (double) cpu,
            (double) Math.min(memory, run.getMemoryBytes()),
            percent,
            (double) gpuMemory,
            random.nextInt(100, 600),
            memory > run.getMemoryBytes() ? 1 : 0
        };
        return of(peaks, run.getAcceleratorIndexesList(), run.getAcceleratorUuidsList(), Variety.of(run));
    }

    private static SimulatedUse of(double[] peaks, List<Integer> indexes, List<String> uuids, Variety variety) {
        double period = peaks[4];
        return new SimulatedUse(
                variety.wave(Figure.CPUS, peaks[0], period),
                variety.wave(Figure.MEMORY, peaks[1], 3 * period),
                variety.wave(Figure.GPU_PERCENT, peaks[2], period),
                variety.wave(Figure.GPU_MEMORY, peaks[3], 3 * period),
                indexes,
                uuids,
                peaks[5] > 0,
                variety);
    }

    /** Empty for a run that never started, or that an earlier release did. */
    static Optional<SimulatedUse> in(Entry entry) {
        return entry.value(PEAKS)
                .map(peaks -> of(
                        words(peaks).mapToDouble(Double::parseDouble).toArray(),
                        words(entry.value(INDEXES).orElse(""))
                                .map(Integer::valueOf)
                                .toList(),
                        words(entry.value(UUIDS).orElse("")).toList(),
                        entry.value(VARIETY).map(Variety::parse).orElse(Variety.NONE)));
    }

    /** For the journal. */
    Map<String, String> values() {
        Stream<Number> peaks = Stream.of(
                cpuMillis.peak(),
                memoryBytes.peak(),
                gpuPercent.peak(),
                gpuMemoryBytes.peak(),
                cpuMillis.periodSeconds(),
                outOfMemory ? 1 : 0);
        return Map.of(
                PEAKS,
                line(peaks),
                INDEXES,
                line(indexes.stream()),
                UUIDS,
                line(uuids.stream()),
                VARIETY,
                variety.line());
    }

    boolean holds(AcceleratorReading device) {
        return placeOf(device) >= 0;
    }

    /** Among the run's own, or -1. */
    int placeOf(AcceleratorReading device) {
        return uuids.isEmpty() ? indexes.indexOf(device.getIndex()) : uuids.indexOf(device.getUuid());
    }

    double cpuMillisAt(Duration age) {
        return variety.sample(Figure.CPUS, cpuMillis, 0, seconds(age));
    }

    double memoryBytesAt(Duration age) {
        return variety.sample(Figure.MEMORY, memoryBytes, 0, seconds(age));
    }

    double gpuPercentAt(int place, Duration age) {
        return variety.sample(Figure.GPU_PERCENT, gpuPercentOf(place), place, seconds(age));
    }

    long gpuMemoryBytesAt(int place, Duration age) {
        return (long) variety.sample(Figure.GPU_MEMORY, gpuMemoryOf(place), place, seconds(age));
    }

    RunReading reading(String runId, Duration age) {
        RunReading.Builder reading = RunReading.newBuilder()
                .setRunId(runId)
                .setCpuMillis((int) cpuMillisAt(age))
                .setMemoryBytes((long) memoryBytesAt(age))
                .setSoFar(usage(age));
        if (!indexes.isEmpty()) {
            double percents =
                    places().mapToDouble(place -> gpuPercentAt(place, age)).sum();
            reading.setAcceleratorUtilizationPercent(Math.rint(percents / indexes.size()))
                    .setAcceleratorMemoryBytes(places().mapToLong(place -> gpuMemoryBytesAt(place, age))
                            .sum());
        }
        return reading.build();
    }

    RunUsage usage(Duration age) {
        double seconds = seconds(age);
        RunUsage.Builder usage = RunUsage.newBuilder()
                .setDuration(com.google.protobuf.Duration.newBuilder()
                        .setSeconds(age.getSeconds())
                        .setNanos(age.getNano()))
                .setCpuMillis(cpuMillis.until(seconds))
                .setMemoryBytes(memoryBytes.until(seconds))
                .setMemoryPeakExact(true)
                .setOutOfMemory(outOfMemory);
        if (outOfMemory) {
            usage.setMemoryLimitBytes((long) memoryBytes.peak());
        }
        usage.setCpuSeconds(usage.getCpuMillis().getAverage() / 1000 * seconds);
        if (indexes.isEmpty()) {
            return usage.build();
        }
        places().forEach(place -> usage.addAccelerators(deviceUse(place, seconds)));
        return usage.setAcceleratorUtilizationPercent(gpuPercent
                        .times(shares(Figure.GPU_PERCENT) / indexes.size())
                        .until(seconds))
                .setAcceleratorMemoryBytes(
                        gpuMemoryBytes.times(shares(Figure.GPU_MEMORY)).until(seconds))
                .build();
    }

    private RunUsage.AcceleratorUse deviceUse(int place, double seconds) {
        return RunUsage.AcceleratorUse.newBuilder()
                .setIndex(indexes.get(place))
                .setUuid(place < uuids.size() ? uuids.get(place) : "")
                .setMeasuredSeconds(seconds)
                .setIdleSeconds(gpuPercentOf(place).secondsBelow(IDLE_PERCENT, seconds))
                .setUtilizationPercent(gpuPercentOf(place).until(seconds))
                .setMemoryBytes(gpuMemoryOf(place).until(seconds))
                .setMemoryTotalBytes(DEVICE_MEMORY_BYTES)
                .build();
    }

    private Wave gpuPercentOf(int place) {
        return gpuPercent.times(variety.share(Figure.GPU_PERCENT, place));
    }

    private Wave gpuMemoryOf(int place) {
        return gpuMemoryBytes.times(variety.share(Figure.GPU_MEMORY, place));
    }

    private double shares(Figure figure) {
        return places().mapToDouble(place -> variety.share(figure, place)).sum();
    }

    private IntStream places() {
        return IntStream.range(0, indexes.size());
    }

    static double seconds(Duration age) {
        return age.getSeconds() + age.getNano() / 1e9;
    }

    private static double percent(String text) {
        if (!text.matches("\\d{1,3}(\\.\\d{1,9})?") || Double.parseDouble(text) > 100) {
            throw Refusal.invalid(GPU_PERCENT, "must be a number from 0 to 100, not " + Refusal.quote(text) + ".");
        }
        return Double.parseDouble(text);
    }

    private static Stream<String> words(String line) {
        return line.isEmpty() ? Stream.empty() : Stream.of(line.split(" ", -1));
    }

    private static String line(Stream<?> words) {
        return words.map(String::valueOf).collect(joining(" "));
    }
}
