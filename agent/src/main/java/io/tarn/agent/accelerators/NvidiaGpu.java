package io.tarn.agent.accelerators;

import io.tarn.api.v1.AcceleratorReading;
import io.tarn.api.v1.AcceleratorReading.MigSlice;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads one {@code gpu} of nvidia-smi's report, under the names of any of its schemas. */
final class NvidiaGpu {
    private static final String LOST = "GPU is lost";
    private static final String STUCK = "GPU requires reset";

    private final Tag gpu;
    private final AcceleratorReading.Builder reading = AcceleratorReading.newBuilder();

    private NvidiaGpu(Tag gpu) {
        this.gpu = gpu;
    }

    static Survey.Device read(Tag gpu, String driverVersion) {
        NvidiaGpu reader = new NvidiaGpu(gpu);
        reader.identity();
        reader.use();
        reader.temperatures();
        reader.memoryErrors();
        reader.slices();
        reader.problems();
        return new Survey.Device(reader.reading.setDriverVersion(driverVersion).build(), reader.says(LOST));
    }

    private void identity() {
        reading.setVendor(AcceleratorReading.Vendor.NVIDIA);
        gpu.text("uuid").ifPresent(reading::setUuid);
        gpu.text("product_name").ifPresent(reading::setModel);
        gpu.integer("minor_number").ifPresent(reading::setMinorNumber);
        gpu.text("pci/pci_bus_id")
                .or(() -> Values.text(gpu.element().getAttribute("id")))
                .ifPresent(reading::setPciBusId);
    }

    private void use() {
        gpu.number("utilization/gpu_util").ifPresent(reading::setUtilizationPercent);
        gpu.number("utilization/memory_util").ifPresent(reading::setMemoryUtilizationPercent);
        gpu.all("fb_memory_usage")
                .findFirst()
                .or(() -> gpu.all("memory_usage").findFirst())
                .ifPresent(memory -> {
                    memory.bytes("total").ifPresent(reading::setMemoryTotalBytes);
                    memory.bytes("used").ifPresent(reading::setMemoryUsedBytes);
                    memory.bytes("free").ifPresent(reading::setMemoryFreeBytes);
                });
        // Not module_power_readings, which is of a whole board with its CPU.
        gpu.all("gpu_power_readings")
                .findFirst()
                .or(() -> gpu.all("power_readings").findFirst())
                .ifPresent(power -> {
                    power.number("power_draw", "average_power_draw", "instant_power_draw")
                            .ifPresent(reading::setPowerWatts);
                    power.number("current_power_limit", "enforced_power_limit", "power_limit")
                            .ifPresent(reading::setPowerLimitWatts);
                });
        gpu.integer("clocks/sm_clock").ifPresent(reading::setSmClockMhz);
        gpu.integer("clocks/mem_clock").ifPresent(reading::setMemoryClockMhz);
    }

    private void temperatures() {
        gpu.number("temperature/gpu_temp").ifPresent(reading::setTemperatureCelsius);
        gpu.number("temperature/memory_temp").ifPresent(reading::setMemoryTemperatureCelsius);
        threshold("max_gpu", reading::setMaxOperatingTemperatureCelsius);
        threshold("slow", reading::setSlowdownTemperatureCelsius);
        threshold("max", reading::setShutdownTemperatureCelsius);
    }

    /** Newer GPUs give the margin that is left, T.Limit, and for each threshold the margin at which it is reached. */
    private void threshold(String kind, Consumer<Double> field) {
        Optional<Double> noMargin = gpu.number("temperature/gpu_temp")
                .flatMap(now -> gpu.number("temperature/gpu_temp_tlimit").map(margin -> now + margin));
        gpu.number("temperature/gpu_temp_" + kind + "_threshold")
                .or(() -> gpu.number("temperature/gpu_temp_" + kind + "_tlimit_threshold")
                        .flatMap(margin -> noMargin.map(celsius -> celsius - margin)))
                .ifPresent(field);
    }

    private void memoryErrors() {
        errors("volatile", "single_bit", "_correctable").ifPresent(reading::setEccCorrectedErrors);
        errors("volatile", "double_bit", "_uncorrectable").ifPresent(reading::setEccUncorrectedErrors);
        errors("aggregate", "single_bit", "_correctable").ifPresent(reading::setLifetimeEccCorrectedErrors);
        errors("aggregate", "double_bit", "_uncorrectable").ifPresent(reading::setLifetimeEccUncorrectedErrors);
        gpu.integer("remapped_rows/remapped_row_corr", "retired_pages/multiple_single_bit_retirement/retired_count")
                .ifPresent(reading::setRemappedRowsCorrectable);
        gpu.integer("remapped_rows/remapped_row_unc", "retired_pages/double_bit_retirement/retired_count")
                .ifPresent(reading::setRemappedRowsUncorrectable);
        gpu.flag(
                        "remapped_rows/remapped_row_pending",
                        "retired_pages/pending_retirement",
                        "retired_pages/pending_blacklist")
                .ifPresent(reading::setRemappingPending);
        gpu.flag("remapped_rows/remapped_row_failure").ifPresent(reading::setRemappingFailed);
    }

    /** Older GPUs count by the bits in error and give a total; newer ones count for each kind of memory. */
    private Optional<Long> errors(String period, String bits, String kind) {
        String counts = "ecc_errors/" + period;
        List<Tag> parts = gpu.all(counts)
                .flatMap(Tag::children)
                .flatMap(part -> part.name().equals(bits)
                        ? part.children()
                        : Stream.of(part).filter(tag -> tag.name().contains(kind)))
                .toList();
        return gpu.text(counts + "/" + bits + "/total")
                .flatMap(Values::count)
                .or(() -> parts.stream()
                        .flatMap(part -> part.text().flatMap(Values::count).stream())
                        .reduce(Long::sum));
    }

    private void slices() {
        gpu.all("mig_devices/mig_device").forEachOrdered(device -> {
            MigSlice.Builder slice =
                    MigSlice.newBuilder().setIndex(device.integer("index").orElse(reading.getMigSlicesCount()));
            device.integer("gpu_instance_id").ifPresent(slice::setGpuInstanceId);
            device.integer("compute_instance_id").ifPresent(slice::setComputeInstanceId);
            device.integer("device_attributes/shared/multiprocessor_count").ifPresent(slice::setMultiprocessors);
            device.bytes("fb_memory_usage/used").ifPresent(slice::setMemoryUsedBytes);
            device.bytes("fb_memory_usage/total").ifPresent(slice::setMemoryTotalBytes);
            reading.addMigSlices(slice);
        });
    }

    /** Those that last for as long as the driver tells of them. {@link HardwareEvents} has the ones that pass. */
    private void problems() {
        reading.setHealthy(true);
        if (reading.getRemappingFailed()) {
            Values.addProblem(reading, "A row of its memory could not be remapped.");
        }
        if (isSet("ecc_errors/unrepairable_memory") || isSet("ecc_errors/aggregate/sram_threshold_exceeded")) {
            Values.addProblem(reading, "Its driver says that its memory is beyond repair.");
        }
        if (says(STUCK)
                || isSet("gpu_reset_status/reset_required")
                || isSet("gpu_reset_status/drain_and_reset_recommended")
                || gpu.text("gpu_recovery_action").orElse("").matches("(?i).*(reset|reboot|drain).*")) {
            Values.addProblem(reading, "Its driver says that it needs a reset.");
        }
    }

    private boolean isSet(String path) {
        return gpu.flag(path).orElse(false);
    }

    private boolean says(String words) {
        return gpu.element().getTextContent().contains(words);
    }
}
