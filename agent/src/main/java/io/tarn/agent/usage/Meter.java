package io.tarn.agent.usage;

import io.tarn.agent.containers.RunContainer;
import io.tarn.agent.journal.Entry;
import io.tarn.agent.limits.Counter;
import io.tarn.agent.limits.RunCgroups;
import io.tarn.agent.usage.Devices.Device;
import io.tarn.agent.v1.RunEnd;
import io.tarn.api.v1.AcceleratorReading;
import io.tarn.api.v1.RunReading;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Measures one run. For any thread, and it reads no file. */
final class Meter {
    private static final String OUT_OF_MACHINE =
            "The kernel killed one of its processes because the machine ran out of memory.";

    // In seconds.
    private static final double FIRST_PAUSE = 0.1;
    private static final double LONGEST_PAUSE = 5;

    final String runId;
    final RunCgroups cgroups;

    /** What descends from its keeper is then the engine, and not the job. */
    final boolean contained;

    private final Instant start;
    private final List<Device> devices;
    private final long memoryLimit;
    private final int cpuLimit;
    private final long pageBytes;

    private Tally tally;
    private boolean ended;
    private double due = FIRST_PAUSE;

    /** As of the last reading. */
    private Tally told;

    private OptionalInt toldCpuMillis = OptionalInt.empty();

    /** @param values the run's journal entry */
    Meter(String runId, Instant start, Map<String, String> values, Optional<Tally> saved, long pageBytes) {
        this.runId = runId;
        this.cgroups = RunCgroups.among(values);
        this.contained = RunContainer.among(values).isPresent();
        this.start = start;
        this.devices = Devices.among(values);
        this.memoryLimit = Long.parseLong(values.getOrDefault(Entry.MEMORY_LIMIT, "0"));
        this.cpuLimit = Integer.parseInt(values.getOrDefault(Entry.CPU_LIMIT, "0"));
        this.pageBytes = pageBytes;
        this.tally = saved.orElse(Tally.empty(devices.size()));
        this.told = tally;
    }

    synchronized Tally tally() {
        return tally;
    }

    synchronized boolean isDue(Instant now) {
        return !ended && age(now) >= due;
    }

    /** The next is due after a fifth of the run's age, so that a short run gets several too. */
    synchronized void sample(Instant now, Map<Counter, Long> counters) {
        double age = age(now);
        if (!ended && age > tally.age()) {
            tally = tally.sampled(age, counters, pageBytes);
            due = age + Math.min(age / 5, LONGEST_PAUSE);
        }
    }

    synchronized boolean holds(AcceleratorReading accelerator) {
        return !ended && devices.stream().anyMatch(device -> device.is(accelerator));
    }

    synchronized void count(Instant taken, List<AcceleratorReading> accelerators) {
        if (!ended && !devices.isEmpty()) {
            tally = tally.withAccelerators(age(taken), own(accelerators));
        }
    }

    /** Readings may come more often than samples. One between two repeats the last rate, unless sampling has stalled. */
    synchronized Optional<RunReading> read(Instant now, List<AcceleratorReading> accelerators) {
        if (ended) {
            return Optional.empty();
        }
        RunReading.Builder reading = RunReading.newBuilder().setRunId(runId);
        tally.usage(devices, memoryLimit)
                .map(usage -> CpuTally.within(cpuLimit, usage))
                .ifPresent(reading::setSoFar);
        if (tally.age() > told.age()) {
            double used = tally.cpu().seconds() - told.cpu().seconds();
            toldCpuMillis = OptionalInt.of((int) Math.round(1000 * used / (tally.age() - told.age())));
            told = tally;
        } else if (age(now) - tally.age() > 2 * LONGEST_PAUSE) {
            toldCpuMillis = OptionalInt.empty();
        }
        toldCpuMillis.ifPresent(reading::setCpuMillis);
        if (tally.memory().bytes().seconds() > 0) {
            reading.setMemoryBytes(tally.memory().used());
        }
        AcceleratorTally.percent(own(accelerators)).ifPresent(reading::setAcceleratorUtilizationPercent);
        AcceleratorTally.bytes(own(accelerators)).ifPresent(reading::setAcceleratorMemoryBytes);
        return Optional.of(reading.build());
    }

    /** @param values what its keeper journalled, if it could */
    synchronized RunEnd finish(RunEnd end, Map<String, String> values) {
        ended = true;
        Tally last = tally.ended(Counter.among(values), pageBytes);
        RunEnd.Builder measured = end.toBuilder();
        boolean limited = !values.containsKey(Entry.UNLIMITED);
        last.usage(devices, limited ? memoryLimit : 0)
                .map(usage -> CpuTally.within(limited ? cpuLimit : 0, usage))
                .ifPresent(measured::setUsage);
        if (last.kills() > 0 && !measured.getUsage().getOutOfMemory()) {
            measured.setMessage((OUT_OF_MACHINE + " " + end.getMessage()).strip());
        }
        return measured.build();
    }

    private List<AcceleratorReading> own(List<AcceleratorReading> accelerators) {
        return devices.stream()
                .map(device -> accelerators.stream()
                        .filter(device::is)
                        .findFirst()
                        .orElse(AcceleratorReading.getDefaultInstance()))
                .toList();
    }

    private double age(Instant now) {
        return Duration.between(start, now).toNanos() / 1e9;
    }
}
