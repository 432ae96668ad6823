package io.tarn.event.usage;

import static io.tarn.api.v1.Metric.ACCELERATOR_HELD_MILLIS;
import static io.tarn.api.v1.Metric.ACCELERATOR_MEMORY_USED_BYTES;
import static io.tarn.api.v1.Metric.ACCELERATOR_POWER_WATTS;
import static io.tarn.api.v1.Metric.ACCELERATOR_TEMPERATURE_CELSIUS;
import static io.tarn.api.v1.Metric.ACCELERATOR_TOTAL_MILLIS;
import static io.tarn.api.v1.Metric.ACCELERATOR_UTILIZATION_PERCENT;
import static io.tarn.api.v1.Metric.CPU_HELD_MILLIS;
import static io.tarn.api.v1.Metric.CPU_TOTAL_MILLIS;
import static io.tarn.api.v1.Metric.CPU_USED_MILLIS;
import static io.tarn.api.v1.Metric.DISK_USED_BYTES;
import static io.tarn.api.v1.Metric.MEMORY_HELD_BYTES;
import static io.tarn.api.v1.Metric.MEMORY_TOTAL_BYTES;
import static io.tarn.api.v1.Metric.MEMORY_USED_BYTES;

import io.tarn.api.v1.AcceleratorReading;
import io.tarn.api.v1.Held;
import io.tarn.api.v1.NodeReading;
import io.tarn.api.v1.Reading;
import io.tarn.api.v1.RunReading;
import io.tarn.events.v1.NodeMeasured;
import io.tarn.kit.rules.Rule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** What the history keeps of one reading. */
@Rule
record Sample(Values node, Map<Device, Values> devices, List<Run> runs) {
    private static final int WHOLE = 1_000;
    private static final int LONGEST_STRETCH = 60;

    record Run(String job, String user, Values values) {}

    /** The slots that a reading counts for: those that start within the time that it stands for. */
    static long[] slotsOf(NodeMeasured measured) {
        int step = Tier.DETAIL.step;
        long end = (measured.hasEndTime()
                        ? measured.getEndTime()
                        : measured.getReading().getReading().getTime())
                .getSeconds();
        long start = measured.hasStartTime() ? measured.getStartTime().getSeconds() : end - step;
        long first = Tier.floor(Math.max(start, end - LONGEST_STRETCH), step) + step;
        return LongStream.iterate(first, slot -> slot <= end, slot -> slot + step)
                .limit(LONGEST_STRETCH / step)
                .toArray();
    }

    static Sample of(NodeReading measured) {
        Reading reading = measured.getReading();
        List<Run> runs = new ArrayList<>();
        Map<String, Integer> millisByRun = new HashMap<>();
        for (int i = 0; i < Math.min(reading.getRunsCount(), measured.getHeldCount()); i++) {
            RunReading run = reading.getRuns(i);
            runs.add(new Run(run.getJob(), run.getUser(), of(run, measured.getHeld(i))));
            millisByRun.put(run.getRunId(), measured.getHeld(i).getAcceleratorMillis());
        }
        Values node = new Values();
        Map<Device, Values> devices = new LinkedHashMap<>();
        for (AcceleratorReading device : reading.getAcceleratorsList()) {
            // A run has whole accelerators, or a part of one.
            int held = device.getRunIdsList().stream()
                    .mapToInt(run -> Math.min(WHOLE, millisByRun.getOrDefault(run, 0)))
                    .sum();
            Values values = of(device);
            node.add(values);
            devices.put(new Device(device.getIndex(), device.getUuid()), values.set(ACCELERATOR_HELD_MILLIS, held));
        }
        List<Held> held = measured.getHeldList();
        long accelerators = held.stream().mapToLong(Held::getAcceleratorMillis).sum();
        node.set(CPU_USED_MILLIS, reading.hasCpuMillis(), reading.getCpuMillis())
                .set(CPU_TOTAL_MILLIS, reading.hasCpuTotalMillis(), reading.getCpuTotalMillis())
                .set(
                        CPU_HELD_MILLIS,
                        held.stream().mapToDouble(Held::getCpuMillis).sum())
                .set(MEMORY_USED_BYTES, reading.hasMemoryUsedBytes(), (double) reading.getMemoryUsedBytes())
                .set(MEMORY_TOTAL_BYTES, reading.hasMemoryTotalBytes(), (double) reading.getMemoryTotalBytes())
                .set(
                        MEMORY_HELD_BYTES,
                        held.stream().mapToDouble(Held::getMemoryBytes).sum())
                .set(DISK_USED_BYTES, reading.hasDiskUsedBytes(), (double) reading.getDiskUsedBytes())
                .set(ACCELERATOR_TOTAL_MILLIS, !devices.isEmpty(), (double) WHOLE * devices.size())
                .set(ACCELERATOR_HELD_MILLIS, !devices.isEmpty() || accelerators > 0, (double) accelerators);
        return new Sample(node, devices, runs);
    }

    private static Values of(AcceleratorReading device) {
        return new Values()
                .weighing(WHOLE)
                .set(ACCELERATOR_UTILIZATION_PERCENT, device.hasUtilizationPercent(), device.getUtilizationPercent())
                .set(ACCELERATOR_MEMORY_USED_BYTES, device.hasMemoryUsedBytes(), (double) device.getMemoryUsedBytes())
                .set(ACCELERATOR_TEMPERATURE_CELSIUS, device.hasTemperatureCelsius(), device.getTemperatureCelsius())
                .set(ACCELERATOR_POWER_WATTS, device.hasPowerWatts(), device.getPowerWatts());
    }

    private static Values of(RunReading run, Held held) {
        return new Values()
                .weighing(held.getAcceleratorMillis())
                .set(CPU_USED_MILLIS, run.hasCpuMillis(), run.getCpuMillis())
                .set(CPU_HELD_MILLIS, held.getCpuMillis())
                .set(MEMORY_USED_BYTES, run.hasMemoryBytes(), (double) run.getMemoryBytes())
                .set(MEMORY_HELD_BYTES, (double) held.getMemoryBytes())
                .set(
                        ACCELERATOR_UTILIZATION_PERCENT,
                        run.hasAcceleratorUtilizationPercent(),
                        run.getAcceleratorUtilizationPercent())
                .set(ACCELERATOR_MEMORY_USED_BYTES, run.hasAcceleratorMemoryBytes(), (double)
                        run.getAcceleratorMemoryBytes())
                .set(ACCELERATOR_HELD_MILLIS, held.getAcceleratorMillis());
    }
}
