package io.tarn.agent.usage;

import io.tarn.agent.limits.Counter;
import io.tarn.agent.usage.Devices.Device;
import io.tarn.api.v1.AcceleratorReading;
import io.tarn.api.v1.RunUsage;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * All that has been measured of a run. It is saved as JSON, so its fields' names, and those of its parts, are stored data.
 *
 * @param age the run's, in seconds, at the last sample
 * @param throttledSeconds negative while it is unknown
 */
record Tally(double age, CpuTally cpu, double throttledSeconds, MemoryTally memory, long kills, Held held) {
    /** A reading of a device stands for the seconds since the last, up to this many. */
    private static final double LONGEST_DEVICE_INTERVAL = 60;

    private static final double NANOS = 1e9;

    /**
     * Its accelerators.
     *
     * @param age the run's at their last reading
     */
    record Held(double age, AcceleratorTally together, List<AcceleratorTally> each) {}

    static Tally empty(int devices) {
        Held held = new Held(0, AcceleratorTally.EMPTY, Collections.nCopies(devices, AcceleratorTally.EMPTY));
        return new Tally(0, CpuTally.EMPTY, -1, MemoryTally.EMPTY, 0, held);
    }

    Tally sampled(double now, Map<Counter, Long> counters, long pageBytes) {
        return counters.isEmpty() ? this : next(now, counters, memory.and(counters, now - age, pageBytes));
    }

    /** With what its keeper counted at the end. */
    Tally ended(Map<Counter, Long> counters, long pageBytes) {
        if (!counters.containsKey(Counter.ELAPSED)) {
            return this;
        }
        double end = counters.get(Counter.ELAPSED) / NANOS;
        return next(end, counters, memory.ended(counters, end - age, pageBytes));
    }

    /** @param readings one for each of its devices, in their order; empty for one that was not read */
    Tally withAccelerators(double now, List<AcceleratorReading> readings) {
        if (now <= held.age()) {
            return this;
        }
        double lasting = Math.min(now - held.age(), LONGEST_DEVICE_INTERVAL);
        List<AcceleratorTally> each = IntStream.range(0, readings.size())
                .mapToObj(place -> held.each().get(place).and(List.of(readings.get(place)), lasting))
                .toList();
        return new Tally(
                age,
                cpu,
                throttledSeconds,
                memory,
                kills,
                new Held(now, held.together().and(readings, lasting), each));
    }

    /**
     * Empty before the first sample.
     *
     * @param memoryLimit 0 for none
     */
    Optional<RunUsage> usage(List<Device> devices, long memoryLimit) {
        if (age <= 0) {
            return Optional.empty();
        }
        RunUsage.Builder usage = RunUsage.newBuilder();
        long nanos = Math.round(age * NANOS);
        usage.getDurationBuilder().setSeconds(nanos / 1_000_000_000).setNanos((int) (nanos % 1_000_000_000));
        cpu.describe(usage, age);
        memory.describe(usage);
        if (throttledSeconds >= 0) {
            // The kernel adds it up over CPUs.
            usage.setThrottledSeconds(Math.min(throttledSeconds, age));
        }
        if (memoryLimit > 0) {
            usage.setMemoryLimitBytes(memoryLimit);
        }
        if (passed(memoryLimit)) {
            usage.setOutOfMemory(true).setMemoryPeakExact(true);
            usage.getMemoryBytesBuilder()
                    .setPeak(Math.max(usage.getMemoryBytes().getPeak(), (double) memoryLimit));
        }
        held.together().percent().spread().ifPresent(usage::setAcceleratorUtilizationPercent);
        held.together().bytes().spread().ifPresent(usage::setAcceleratorMemoryBytes);
        for (int place = 0; place < devices.size(); place++) {
            usage.addAccelerators(held.each().get(place).describe(devices.get(place)));
        }
        return Optional.of(usage.build());
    }

    /** The kernel also counts a kill for which the whole machine ran short, in a run that was far from its limit. */
    private boolean passed(long memoryLimit) {
        return kills > 0
                && memoryLimit > 0
                && (memory.mostCharged() == 0 || memory.mostCharged() + (4 << 20) >= memoryLimit * 0.95);
    }

    private Tally next(double now, Map<Counter, Long> counters, MemoryTally memoryNow) {
        long cpuNanos = counters.getOrDefault(Counter.CPU, counters.getOrDefault(Counter.REAPED_CPU, 0L));
        return new Tally(
                now,
                cpu.and(now, cpuNanos / NANOS),
                counters.containsKey(Counter.THROTTLED) ? counters.get(Counter.THROTTLED) / NANOS : throttledSeconds,
                memoryNow,
                counters.getOrDefault(Counter.OOM_KILLS, kills),
                held);
    }
}
