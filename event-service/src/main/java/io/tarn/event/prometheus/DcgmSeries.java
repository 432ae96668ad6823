package io.tarn.event.prometheus;

import static io.tarn.event.prometheus.Family.counter;
import static io.tarn.event.prometheus.Family.flag;
import static io.tarn.event.prometheus.Family.gauge;

import io.tarn.api.v1.AcceleratorReading;
import io.tarn.api.v1.NodeReading;
import io.tarn.event.prometheus.Family.Subject;
import io.tarn.kit.rules.Rule;
import java.util.List;

/** The accelerators under the names, types, units and labels of NVIDIA's dcgm-exporter. */
@Rule
final class DcgmSeries {
    private static final double MIB = 1 << 20;

    static final Group<AcceleratorReading> DEVICES = new Group<>(
            node -> node.getReading().getAcceleratorsList().stream()
                    .map(device -> new Subject<>(labels(node, device), device)),
            List.of(
                    gauge(
                            "DCGM_FI_DEV_SM_CLOCK",
                            "The multiprocessors' clock, in MHz.",
                            AcceleratorReading::hasSmClockMhz,
                            AcceleratorReading::getSmClockMhz),
                    gauge(
                            "DCGM_FI_DEV_MEM_CLOCK",
                            "The memory's clock, in MHz.",
                            AcceleratorReading::hasMemoryClockMhz,
                            AcceleratorReading::getMemoryClockMhz),
                    gauge(
                            "DCGM_FI_DEV_MEMORY_TEMP",
                            "The memory's temperature, in degrees Celsius.",
                            AcceleratorReading::hasMemoryTemperatureCelsius,
                            AcceleratorReading::getMemoryTemperatureCelsius),
                    gauge(
                            "DCGM_FI_DEV_GPU_TEMP",
                            "The device's temperature, in degrees Celsius.",
                            AcceleratorReading::hasTemperatureCelsius,
                            AcceleratorReading::getTemperatureCelsius),
                    gauge(
                            "DCGM_FI_DEV_POWER_USAGE",
                            "The power drawn, in watts.",
                            AcceleratorReading::hasPowerWatts,
                            AcceleratorReading::getPowerWatts),
                    gauge(
                            "DCGM_FI_DEV_GPU_UTIL",
                            "The time in which it computed, in percent.",
                            AcceleratorReading::hasUtilizationPercent,
                            AcceleratorReading::getUtilizationPercent),
                    gauge(
                            "DCGM_FI_DEV_MEM_COPY_UTIL",
                            "The time in which its memory was read or written, in percent.",
                            AcceleratorReading::hasMemoryUtilizationPercent,
                            AcceleratorReading::getMemoryUtilizationPercent),
                    gauge(
                            "DCGM_FI_DEV_XID_ERRORS",
                            "The latest Xid.",
                            AcceleratorReading::hasLastXid,
                            AcceleratorReading::getLastXid),
                    gauge(
                            "DCGM_FI_DEV_FB_FREE",
                            "Free memory, in MiB.",
                            AcceleratorReading::hasMemoryFreeBytes,
                            device -> device.getMemoryFreeBytes() / MIB),
                    gauge(
                            "DCGM_FI_DEV_FB_USED",
                            "Memory in use, in MiB.",
                            AcceleratorReading::hasMemoryUsedBytes,
                            device -> device.getMemoryUsedBytes() / MIB),
                    counter(
                            "DCGM_FI_DEV_ECC_SBE_VOL_TOTAL",
                            "Corrected ECC errors since the driver was loaded.",
                            AcceleratorReading::hasEccCorrectedErrors,
                            AcceleratorReading::getEccCorrectedErrors),
                    counter(
                            "DCGM_FI_DEV_ECC_DBE_VOL_TOTAL",
                            "Uncorrectable ECC errors since the driver was loaded.",
                            AcceleratorReading::hasEccUncorrectedErrors,
                            AcceleratorReading::getEccUncorrectedErrors),
                    counter(
                            "DCGM_FI_DEV_ECC_SBE_AGG_TOTAL",
                            "Corrected ECC errors in the device's life.",
                            AcceleratorReading::hasLifetimeEccCorrectedErrors,
                            AcceleratorReading::getLifetimeEccCorrectedErrors),
                    counter(
                            "DCGM_FI_DEV_ECC_DBE_AGG_TOTAL",
                            "Uncorrectable ECC errors in the device's life.",
                            AcceleratorReading::hasLifetimeEccUncorrectedErrors,
                            AcceleratorReading::getLifetimeEccUncorrectedErrors),
                    counter(
                            "DCGM_FI_DEV_CORRECTABLE_REMAPPED_ROWS",
                            "Rows remapped for correctable errors.",
                            AcceleratorReading::hasRemappedRowsCorrectable,
                            AcceleratorReading::getRemappedRowsCorrectable),
                    counter(
                            "DCGM_FI_DEV_UNCORRECTABLE_REMAPPED_ROWS",
                            "Rows remapped for uncorrectable errors.",
                            AcceleratorReading::hasRemappedRowsUncorrectable,
                            AcceleratorReading::getRemappedRowsUncorrectable),
                    flag(
                            "DCGM_FI_DEV_ROW_REMAP_FAILURE",
                            "1 if a remapping has failed.",
                            AcceleratorReading::hasRemappingFailed,
                            AcceleratorReading::getRemappingFailed)));

    private DcgmSeries() {}

    /** Versions of dcgm-exporter, and so the dashboards made for them, spell the host's label in two ways. */
    private static Labels labels(NodeReading node, AcceleratorReading device) {
        return Labels.NONE
                .with("gpu", device.getIndex())
                .with("UUID", device.getUuid())
                .with("pci_bus_id", device.getPciBusId())
                .with(
                        "device",
                        device.getVendor() == AcceleratorReading.Vendor.ASCEND ? "" : "nvidia" + device.getIndex())
                .with("modelName", device.getModel())
                .with("Hostname", node.getNode())
                .with("hostname", node.getNode())
                .with("DCGM_FI_DRIVER_VERSION", device.getDriverVersion())
                .withPoolOf(node);
    }
}
