package io.tarn.agent.usage;

import io.tarn.agent.usage.Devices.Device;
import io.tarn.api.v1.AcceleratorReading;
import io.tarn.api.v1.RunUsage.AcceleratorUse;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/**
 * A run's use of one accelerator so far, or of all of them together.
 *
 * @param totalBytes 0 while it is unknown
 */
record AcceleratorTally(Series percent, Series bytes, double idleSeconds, long totalBytes) {
    static final AcceleratorTally EMPTY = new AcceleratorTally(Series.EMPTY, Series.EMPTY, 0, 0);

    private static final double IDLE_BELOW_PERCENT = 1;

    /** The mean of those that tell. */
    static OptionalDouble percent(List<AcceleratorReading> readings) {
        return readings.stream()
                .filter(AcceleratorReading::hasUtilizationPercent)
                .mapToDouble(AcceleratorReading::getUtilizationPercent)
                .average();
    }

    /** Known only if all tell. */
    static OptionalLong bytes(List<AcceleratorReading> readings) {
        return !readings.isEmpty() && readings.stream().allMatch(AcceleratorReading::hasMemoryUsedBytes)
                ? OptionalLong.of(readings.stream()
                        .mapToLong(AcceleratorReading::getMemoryUsedBytes)
                        .sum())
                : OptionalLong.empty();
    }

    /** @param readings one for each device, empty for one that was not read */
    AcceleratorTally and(List<AcceleratorReading> readings, double lasting) {
        OptionalDouble busy = percent(readings);
        OptionalLong held = bytes(readings);
        long total = readings.stream()
                .mapToLong(AcceleratorReading::getMemoryTotalBytes)
                .sum();
        return new AcceleratorTally(
                busy.isPresent() ? percent.and(busy.getAsDouble(), lasting) : percent,
                held.isPresent() ? bytes.and((double) held.getAsLong(), lasting) : bytes,
                idleSeconds + (busy.isPresent() && busy.getAsDouble() < IDLE_BELOW_PERCENT ? lasting : 0),
                total > 0 ? total : totalBytes);
    }

    AcceleratorUse describe(Device device) {
        AcceleratorUse.Builder use = AcceleratorUse.newBuilder()
                .setIndex(device.index())
                .setUuid(device.uuid())
                .setMeasuredSeconds(percent.seconds())
                .setIdleSeconds(idleSeconds);
        percent.spread().ifPresent(use::setUtilizationPercent);
        bytes.spread().ifPresent(use::setMemoryBytes);
        return (totalBytes > 0 ? use.setMemoryTotalBytes(totalBytes) : use).build();
    }
}
