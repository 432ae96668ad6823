package io.tarn.event.prometheus;

import static io.tarn.event.prometheus.Family.counter;
import static io.tarn.event.prometheus.Family.flag;
import static io.tarn.event.prometheus.Family.gauge;

import io.tarn.api.v1.AcceleratorReading;
import io.tarn.api.v1.AcceleratorReading.MigSlice;
import io.tarn.api.v1.NodeReading;
import io.tarn.api.v1.RunReading;
import io.tarn.event.prometheus.Family.Subject;
import io.tarn.kit.rules.Rule;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The series of GPUs and NPUs, in Prometheus's base units. */
@Rule
final class AcceleratorSeries {
    static final Group<AcceleratorReading> IDENTITIES = new Group<>(
            node -> devices(node).map(AcceleratorSeries::described),
            List.of(gauge("tarn_accelerator_info", "Always 1. Its labels say what the device is.", device -> 1)));

    static final Group<AcceleratorReading> DEVICES = new Group<>(
            AcceleratorSeries::devices,
            List.of(
                    flag(
                            "tarn_accelerator_healthy",
                            "1, or 0 while it has a fault.",
                            AcceleratorReading::hasHealthy,
                            AcceleratorReading::getHealthy),
                    gauge(
                            "tarn_accelerator_utilization_ratio",
                            "The part of the time in which it computed.",
                            AcceleratorReading::hasUtilizationPercent,
                            device -> device.getUtilizationPercent() / 100),
                    gauge(
                            "tarn_accelerator_memory_utilization_ratio",
                            "The part of the time in which its memory was read or written.",
                            AcceleratorReading::hasMemoryUtilizationPercent,
                            device -> device.getMemoryUtilizationPercent() / 100),
                    gauge(
                            "tarn_accelerator_memory_used_bytes",
                            "Its memory in use.",
                            AcceleratorReading::hasMemoryUsedBytes,
                            AcceleratorReading::getMemoryUsedBytes),
                    gauge(
                            "tarn_accelerator_memory_capacity_bytes",
                            "All of its memory.",
                            AcceleratorReading::hasMemoryTotalBytes,
                            AcceleratorReading::getMemoryTotalBytes),
                    gauge(
                            "tarn_accelerator_temperature_celsius",
                            "Its temperature.",
                            AcceleratorReading::hasTemperatureCelsius,
                            AcceleratorReading::getTemperatureCelsius),
                    gauge(
                            "tarn_accelerator_memory_temperature_celsius",
                            "Its memory's temperature.",
                            AcceleratorReading::hasMemoryTemperatureCelsius,
                            AcceleratorReading::getMemoryTemperatureCelsius),
                    gauge(
                            "tarn_accelerator_max_operating_temperature_celsius",
                            "The highest temperature that it is meant to run at.",
                            AcceleratorReading::hasMaxOperatingTemperatureCelsius,
                            AcceleratorReading::getMaxOperatingTemperatureCelsius),
                    gauge(
                            "tarn_accelerator_slowdown_temperature_celsius",
                            "The temperature at which it slows down.",
                            AcceleratorReading::hasSlowdownTemperatureCelsius,
                            AcceleratorReading::getSlowdownTemperatureCelsius),
                    gauge(
                            "tarn_accelerator_shutdown_temperature_celsius",
                            "The temperature at which it shuts down.",
                            AcceleratorReading::hasShutdownTemperatureCelsius,
                            AcceleratorReading::getShutdownTemperatureCelsius),
                    gauge(
                            "tarn_accelerator_power_watts",
                            "The power that it draws.",
                            AcceleratorReading::hasPowerWatts,
                            AcceleratorReading::getPowerWatts),
                    gauge(
                            "tarn_accelerator_power_limit_watts",
                            "The power that it may draw.",
                            AcceleratorReading::hasPowerLimitWatts,
                            AcceleratorReading::getPowerLimitWatts),
                    gauge(
                            "tarn_accelerator_sm_clock_hertz",
                            "Its multiprocessors' clock.",
                            AcceleratorReading::hasSmClockMhz,
                            device -> device.getSmClockMhz() * 1e6),
                    gauge(
                            "tarn_accelerator_memory_clock_hertz",
                            "Its memory's clock.",
                            AcceleratorReading::hasMemoryClockMhz,
                            device -> device.getMemoryClockMhz() * 1e6),
                    counter(
                            "tarn_accelerator_ecc_corrected_errors_total",
                            "Corrected ECC errors since its driver was loaded.",
                            AcceleratorReading::hasEccCorrectedErrors,
                            AcceleratorReading::getEccCorrectedErrors),
                    counter(
                            "tarn_accelerator_ecc_uncorrected_errors_total",
                            "Uncorrectable ECC errors since its driver was loaded.",
                            AcceleratorReading::hasEccUncorrectedErrors,
                            AcceleratorReading::getEccUncorrectedErrors),
                    counter(
                            "tarn_accelerator_remapped_rows_correctable_total",
                            "Rows remapped, or pages retired, for correctable errors.",
                            AcceleratorReading::hasRemappedRowsCorrectable,
                            AcceleratorReading::getRemappedRowsCorrectable),
                    counter(
                            "tarn_accelerator_remapped_rows_uncorrectable_total",
                            "Rows remapped, or pages retired, for uncorrectable errors.",
                            AcceleratorReading::hasRemappedRowsUncorrectable,
                            AcceleratorReading::getRemappedRowsUncorrectable),
                    flag(
                            "tarn_accelerator_remapping_pending",
                            "1 if a remapping waits for a reset.",
                            AcceleratorReading::hasRemappingPending,
                            AcceleratorReading::getRemappingPending),
                    flag(
                            "tarn_accelerator_remapping_failed",
                            "1 if a remapping has failed.",
                            AcceleratorReading::hasRemappingFailed,
                            AcceleratorReading::getRemappingFailed),
                    gauge(
                            "tarn_accelerator_last_xid",
                            "The latest Xid logged for it, an application's own included.",
                            AcceleratorReading::hasLastXid,
                            AcceleratorReading::getLastXid)));

    static final Group<MigSlice> SLICES = new Group<>(
            node -> devices(node).flatMap(AcceleratorSeries::slices),
            List.of(
                    gauge(
                            "tarn_accelerator_mig_memory_used_bytes",
                            "A MIG slice's memory in use.",
                            MigSlice::hasMemoryUsedBytes,
                            MigSlice::getMemoryUsedBytes),
                    gauge(
                            "tarn_accelerator_mig_memory_capacity_bytes",
                            "All of a MIG slice's memory.",
                            MigSlice::hasMemoryTotalBytes,
                            MigSlice::getMemoryTotalBytes)));

    static final Group<RunReading> HOLDERS = new Group<>(
            node -> devices(node).flatMap(device -> holders(node, device)),
            List.of(gauge(
                    "tarn_accelerator_holder_info",
                    "Always 1, for each run that holds the device or a share of it.",
                    run -> 1)));

    private AcceleratorSeries() {}

    private static Stream<Subject<AcceleratorReading>> devices(NodeReading node) {
        Labels labels = Labels.of(node);
        return node.getReading().getAcceleratorsList().stream()
                .map(device ->
                        new Subject<>(labels.with("index", device.getIndex()).with("uuid", device.getUuid()), device));
    }

    private static Subject<AcceleratorReading> described(Subject<AcceleratorReading> subject) {
        AcceleratorReading device = subject.measured();
        String vendor =
                device.getVendorValue() == 0 ? "" : device.getVendor().name().toLowerCase(Locale.ROOT);
        return new Subject<>(
                subject.labels()
                        .with("vendor", vendor)
                        .with("model", device.getModel())
                        .with("driver_version", device.getDriverVersion())
                        .with("minor_number", device.hasMinorNumber() ? Integer.toString(device.getMinorNumber()) : "")
                        .with("pci_bus_id", device.getPciBusId()),
                device);
    }

    private static Stream<Subject<MigSlice>> slices(Subject<AcceleratorReading> device) {
        return device.measured().getMigSlicesList().stream()
                .map(slice -> new Subject<>(device.labels().with("slice", slice.getIndex()), slice));
    }

    private static Stream<Subject<RunReading>> holders(NodeReading node, Subject<AcceleratorReading> device) {
        return node.getReading().getRunsList().stream()
                .filter(run -> device.measured().getRunIdsList().contains(run.getRunId()))
                .map(run -> new Subject<>(RunSeries.labels(device.labels(), run), run));
    }
}
