package io.tarn.event.sizing;

import com.google.protobuf.util.Durations;
import io.tarn.api.v1.Held;
import io.tarn.api.v1.RunUsage;
import io.tarn.api.v1.RunUsage.AcceleratorUse;
import io.tarn.api.v1.Spread;

/** Made-up requests and measurements. */
final class Usages {
    static final long MIB = 1L << 20;
    static final long GIB = 1L << 30;

    private Usages() {}

    static Held held(int cpuMillis, long memoryBytes, int acceleratorMillis) {
        return Held.newBuilder()
                .setCpuMillis(cpuMillis)
                .setMemoryBytes(memoryBytes)
                .setAcceleratorMillis(acceleratorMillis)
                .build();
    }

    static RunUsage.Builder used(long seconds, Number cpuPeak, Number memoryPeak) {
        return RunUsage.newBuilder()
                .setDuration(Durations.fromSeconds(seconds))
                .setCpuMillis(upTo(cpuPeak))
                .setMemoryBytes(upTo(memoryPeak));
    }

    /** One of 80 GiB, measured for an hour. */
    static AcceleratorUse.Builder device(Number utilizationPeak, Number memoryPeak) {
        return AcceleratorUse.newBuilder()
                .setMeasuredSeconds(3600)
                .setUtilizationPercent(upTo(utilizationPeak))
                .setMemoryBytes(upTo(memoryPeak))
                .setMemoryTotalBytes(80 * GIB);
    }

    private static Spread.Builder upTo(Number peak) {
        return Spread.newBuilder().setAverage(peak.doubleValue() / 2).setPeak(peak.doubleValue());
    }
}
