package io.tarn.cli.agent;

import static java.util.stream.Collectors.joining;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import com.google.protobuf.Message;
import io.tarn.agent.accelerators.Sight;
import io.tarn.agent.host.Measurement;
import io.tarn.api.v1.AcceleratorReading;
import io.tarn.api.v1.AcceleratorReading.MigSlice;
import io.tarn.api.v1.Reading;
import io.tarn.api.v1.Size;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Details;
import io.tarn.cli.output.Table;
import io.tarn.contracts.Quantities;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What {@code tarn agent inspect} prints.
 *
 * @param use of the whole host's CPUs, memory and disk
 */
record InspectionView(Measurement host, Reading use, Sight sight) {
    private static final Table<AcceleratorReading> TABLE = new Table<AcceleratorReading>()
            .column("INDEX", AcceleratorReading::getIndex)
            .column("MODEL", AcceleratorReading::getModel)
            .column("USE", device -> amount(device.hasUtilizationPercent(), device.getUtilizationPercent(), "%"))
            .column(
                    "MEMORY",
                    device -> Cells.outOf(
                            bytes(device.hasMemoryUsedBytes(), device.getMemoryUsedBytes()),
                            bytes(device.hasMemoryTotalBytes(), device.getMemoryTotalBytes())))
            .column("TEMP", device -> amount(device.hasTemperatureCelsius(), device.getTemperatureCelsius(), "C"))
            .column(
                    "POWER",
                    device -> Cells.outOf(
                            amount(device.hasPowerWatts(), device.getPowerWatts(), "W"),
                            amount(device.hasPowerLimitWatts(), device.getPowerLimitWatts(), "W")))
            .column("HEALTH", device -> !device.hasHealthy() ? "" : device.getHealthy() ? "ok" : "FAULT")
            .column("UUID", AcceleratorReading::getUuid);

    List<String> json() {
        Size size = host.size();
        JsonObject json = new JsonObject();
        json.addProperty("hostName", host.hostName());
        json.addProperty("operatingSystem", host.operatingSystem());
        json.addProperty("architecture", size.getArchitecture());
        json.addProperty("cpuMillis", size.getCpuMillis());
        // As text, like every 64-bit number in the API.
        json.addProperty("memoryBytes", Long.toString(size.getMemoryBytes()));
        json.add("use", json(use));
        json.add("accelerators", json(sight.readings()));
        json.add("faults", json(sight.faults()));
        return new GsonBuilder()
                .setPrettyPrinting()
                .disableHtmlEscaping()
                .create()
                .toJson(json)
                .lines()
                .toList();
    }

    /** Unlike proto3 JSON, with every number as a number, and an index even if it is 0. */
    private static JsonElement json(Object value) {
        if (value instanceof Message message) {
            JsonObject object = new JsonObject();
            message.getDescriptorForType().getFields().stream()
                    .filter(field -> field.isRepeated()
                            ? message.getRepeatedFieldCount(field) > 0
                            : message.hasField(field) || field.getName().equals("index"))
                    .forEach(field -> object.add(field.getJsonName(), json(message.getField(field))));
            return object;
        }
        if (value instanceof List<?> list) {
            JsonArray array = new JsonArray();
            list.forEach(item -> array.add(json(item)));
            return array;
        }
        if (value instanceof Number number) {
            return new JsonPrimitive(new BigDecimal(plain(number)));
        }
        return value instanceof Boolean flag ? new JsonPrimitive(flag) : new JsonPrimitive(value.toString());
    }

    List<String> lines() {
        Size size = host.size();
        List<String> lines = new ArrayList<>(new Details()
                .field("Host", host.hostName())
                .field("System", host.operatingSystem())
                .field("Architecture", size.getArchitecture())
                .field("CPUs", Quantities.formatMillis(size.getCpuMillis()))
                .field("Memory", Quantities.describeBytes(size.getMemoryBytes()))
                .field(
                        "In use",
                        list(
                                labelled(
                                        "CPUs",
                                        use.hasCpuMillis()
                                                ? Cells.outOf(
                                                        Quantities.formatMillis(use.getCpuMillis()),
                                                        Quantities.formatMillis(use.getCpuTotalMillis()))
                                                : ""),
                                labelled(
                                        "memory",
                                        Cells.outOf(
                                                bytes(use.hasMemoryUsedBytes(), use.getMemoryUsedBytes()),
                                                bytes(use.hasMemoryTotalBytes(), use.getMemoryTotalBytes()))),
                                labelled(
                                        "disk",
                                        Cells.outOf(
                                                bytes(use.hasDiskUsedBytes(), use.getDiskUsedBytes()),
                                                bytes(use.hasDiskTotalBytes(), use.getDiskTotalBytes())))))
                .field("Accelerators", sight.readings().size())
                .field("Driver", sight.driverVersion())
                .faults(sight.faults())
                .lines());
        if (!sight.readings().isEmpty()) {
            lines.add("");
            lines.addAll(TABLE.lines(sight.readings()));
        }
        for (AcceleratorReading device : sight.readings()) {
            List<String> details = details(device).lines();
            if (!details.isEmpty()) {
                lines.addAll(List.of("", "Accelerator " + device.getIndex()));
                details.forEach(line -> lines.add("  " + line));
            }
        }
        return lines;
    }

    private static Details details(AcceleratorReading device) {
        return new Details()
                .field(
                        "Place",
                        list(
                                labelled("bus", device.getPciBusId()),
                                labelled("minor number", amount(device.hasMinorNumber(), device.getMinorNumber(), "")),
                                labelled("card", amount(device.hasCard(), device.getCard(), "")),
                                labelled("chip", amount(device.hasChip(), device.getChip(), "")),
                                labelled("logical id", amount(device.hasLogicalId(), device.getLogicalId(), ""))))
                .field(
                        "Thresholds",
                        list(
                                amount(
                                        device.hasMaxOperatingTemperatureCelsius(),
                                        device.getMaxOperatingTemperatureCelsius(),
                                        "C to operate"),
                                amount(
                                        device.hasSlowdownTemperatureCelsius(),
                                        device.getSlowdownTemperatureCelsius(),
                                        "C to slow down"),
                                amount(
                                        device.hasShutdownTemperatureCelsius(),
                                        device.getShutdownTemperatureCelsius(),
                                        "C to shut down")))
                .field(
                        "Memory",
                        list(
                                amount(
                                        device.hasMemoryUtilizationPercent(),
                                        device.getMemoryUtilizationPercent(),
                                        "% busy"),
                                amount(
                                        device.hasMemoryTemperatureCelsius(),
                                        device.getMemoryTemperatureCelsius(),
                                        "C")))
                .field(
                        "Clocks",
                        list(
                                labelled("SM", amount(device.hasSmClockMhz(), device.getSmClockMhz(), "MHz")),
                                labelled(
                                        "memory",
                                        amount(device.hasMemoryClockMhz(), device.getMemoryClockMhz(), "MHz"))))
                .field(
                        "ECC errors",
                        list(
                                amount(device.hasEccCorrectedErrors(), device.getEccCorrectedErrors(), " corrected"),
                                amount(
                                        device.hasEccUncorrectedErrors(),
                                        device.getEccUncorrectedErrors(),
                                        " uncorrected")))
                .field(
                        "In its life",
                        list(
                                amount(
                                        device.hasLifetimeEccCorrectedErrors(),
                                        device.getLifetimeEccCorrectedErrors(),
                                        " corrected"),
                                amount(
                                        device.hasLifetimeEccUncorrectedErrors(),
                                        device.getLifetimeEccUncorrectedErrors(),
                                        " uncorrected")))
                .field(
                        "Remapped",
                        list(
                                amount(
                                        device.hasRemappedRowsCorrectable(),
                                        device.getRemappedRowsCorrectable(),
                                        " correctable"),
                                amount(
                                        device.hasRemappedRowsUncorrectable(),
                                        device.getRemappedRowsUncorrectable(),
                                        " uncorrectable"),
                                device.getRemappingPending() ? "one waits for a reset" : "",
                                device.getRemappingFailed() ? "one failed" : ""))
                .field("Last Xid", amount(device.hasLastXid(), device.getLastXid(), ""))
                .fields(
                        "MIG slices",
                        device.getMigSlicesList().stream()
                                .map(InspectionView::slice)
                                .toList());
    }

    private static String slice(MigSlice slice) {
        return slice.getIndex() + ": "
                + list(
                        labelled("GPU instance", amount(slice.hasGpuInstanceId(), slice.getGpuInstanceId(), "")),
                        labelled(
                                "compute instance",
                                amount(slice.hasComputeInstanceId(), slice.getComputeInstanceId(), "")),
                        slice.hasMultiprocessors() ? Cells.count(slice.getMultiprocessors(), "SM") : "",
                        Cells.outOf(
                                bytes(slice.hasMemoryUsedBytes(), slice.getMemoryUsedBytes()),
                                bytes(slice.hasMemoryTotalBytes(), slice.getMemoryTotalBytes())));
    }

    private static String amount(boolean known, Number value, String unit) {
        return known ? plain(value) + unit : "";
    }

    private static String bytes(boolean known, long bytes) {
        return known ? Quantities.describeBytes(bytes) : "";
    }

    private static String labelled(String label, String value) {
        return value.isEmpty() ? "" : label + " " + value;
    }

    private static String list(String... parts) {
        return Stream.of(parts).filter(part -> !part.isEmpty()).collect(joining(", "));
    }

    private static String plain(Number number) {
        return new BigDecimal(number.toString()).stripTrailingZeros().toPlainString();
    }
}
