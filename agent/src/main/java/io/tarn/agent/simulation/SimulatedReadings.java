package io.tarn.agent.simulation;

import static io.tarn.agent.simulation.SimulatedUse.DEVICE_MEMORY_BYTES;

import io.tarn.agent.v1.Health;
import io.tarn.agent.v1.Host;
import io.tarn.api.v1.Accelerator;
import io.tarn.api.v1.AcceleratorReading;
import io.tarn.api.v1.Fault;
import io.tarn.api.v1.Reading;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/** Makes up a simulated machine's reading: what its runs use, over a small load that its fingerprint seeds. */
final class SimulatedReadings {
    private static final long DISK_BYTES = 2L << 40;
    private static final double MOST_WATTS = 400;

    /** A run that is under way. */
    record Load(String runId, SimulatedUse use, Duration age) {}

    private SimulatedReadings() {}

    static Reading of(Host host, Health health, List<Load> loads, Instant now) {
        SplittableRandom random = new SplittableRandom(host.getFingerprint().hashCode());
        double drift = new Wave(1, 0.5, random.nextInt(300, 900)).at((double) now.getEpochSecond());
        int cpus = host.getSize().getCpuMillis();
        long memory = host.getSize().getMemoryBytes();
        double cpusUsed = cpus * 0.02 * drift;
        double memoryUsed = memory * 0.02 * drift;
        for (Load load : loads) {
            cpusUsed += load.use().cpuMillisAt(load.age());
            memoryUsed += load.use().memoryBytesAt(load.age());
        }
        boolean full = health.getFaultsList().stream().anyMatch(fault -> fault.getKind() == Fault.Kind.DISK_FULL);
        double diskUsed = random.nextDouble(0.1, 0.4) + 0.01 * drift;
        Reading.Builder reading = Reading.newBuilder()
                .setCpuMillis(Math.min((int) cpusUsed, cpus))
                .setCpuTotalMillis(cpus)
                .setMemoryUsedBytes(Math.min((long) memoryUsed, memory))
                .setMemoryTotalBytes(memory)
                .setDiskUsedBytes(full ? DISK_BYTES : (long) (DISK_BYTES * diskUsed))
                .setDiskTotalBytes(DISK_BYTES);
        for (Accelerator accelerator : host.getAcceleratorsList()) {
            AcceleratorReading.Builder device = AcceleratorReading.newBuilder()
                    .setIndex(accelerator.getIndex())
                    .setUuid(accelerator.getUuid())
                    .setModel(accelerator.getModel())
                    .setVendor(AcceleratorReading.Vendor.NVIDIA)
                    .setMinorNumber(accelerator.getIndex())
                    .setDriverVersion(host.getDriverVersion());
            Optional<Fault> fault = health.getFaultsList().stream()
                    .filter(found -> found.getAccelerator().equals(accelerator.getUuid()))
                    .findFirst();
            device.setHealthy(fault.isEmpty())
                    .setProblem(fault.map(Fault::getMessage).orElse(""));
            double idleCelsius = random.nextDouble(26, 34) + 4 * drift;
            double idleWatts = random.nextDouble(48, 60) + 8 * drift;
            if (fault.isEmpty() || fault.get().getKind() != Fault.Kind.DEVICE_MISSING) {
                measure(device, loads, idleCelsius, idleWatts);
            }
            reading.addAccelerators(device);
        }
        return reading.build();
    }

    private static void measure(
            AcceleratorReading.Builder device, List<Load> loads, double idleCelsius, double idleWatts) {
        AcceleratorReading identity = device.build();
        double percent = 0;
        long memory = 0;
        for (Load load : loads) {
            int place = load.use().placeOf(identity);
            if (place >= 0) {
                percent = Math.min(percent + load.use().gpuPercentAt(place, load.age()), 100);
                memory = Math.min(memory + load.use().gpuMemoryBytesAt(place, load.age()), DEVICE_MEMORY_BYTES);
            }
        }
        device.setUtilizationPercent(Math.rint(percent))
                .setMemoryUtilizationPercent(Math.rint(0.6 * percent))
                .setMemoryUsedBytes(memory)
                .setMemoryFreeBytes(DEVICE_MEMORY_BYTES - memory)
                .setMemoryTotalBytes(DEVICE_MEMORY_BYTES)
                .setTemperatureCelsius(Math.rint(idleCelsius + 0.4 * percent))
                .setMemoryTemperatureCelsius(Math.rint(idleCelsius + 6 + 0.35 * percent))
                .setMaxOperatingTemperatureCelsius(85)
                .setSlowdownTemperatureCelsius(89)
                .setShutdownTemperatureCelsius(92)
                .setPowerWatts(Math.rint(idleWatts + (MOST_WATTS - idleWatts) * percent / 100))
                .setPowerLimitWatts(MOST_WATTS)
                .setSmClockMhz(percent > 0 ? 1410 : 210)
                .setMemoryClockMhz(1593)
                .setEccCorrectedErrors(0)
                .setEccUncorrectedErrors(0)
                .setLifetimeEccCorrectedErrors(0)
                .setLifetimeEccUncorrectedErrors(0)
                .setRemappedRowsCorrectable(0)
                .setRemappedRowsUncorrectable(0)
                .setRemappingPending(false)
                .setRemappingFailed(false);
    }
}
