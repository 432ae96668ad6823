package io.tarn.agent.accelerators;

import io.tarn.api.v1.AcceleratorReading;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the output of {@code npu-smi info}. Each chip of a card is a device. */
final class NpuReport {
    private static final Pattern VERSION = Pattern.compile("Version: *([^\\s|]+)");
    private static final Pattern USED_OF_TOTAL = Pattern.compile("(N/A|[^\\s/]+) */ *(N/A|[^\\s/]+)( \\w+)?");

    private NpuReport() {}

    /** Empty if the output holds no table of devices. */
    static Optional<Survey> parse(String output) {
        Matcher version = VERSION.matcher(output);
        String driver = version.find() ? Values.text(version.group(1)).orElse("") : "";
        return NpuTable.read(output).map(rows -> {
            List<AcceleratorReading.Builder> chips = rows.stream()
                    .map(NpuReport::chip)
                    .filter(AcceleratorReading.Builder::hasCard)
                    .sorted(Comparator.comparing(AcceleratorReading.Builder::getCard)
                            .thenComparing(AcceleratorReading.Builder::getChip))
                    .toList();
            List<Survey.Device> devices = new ArrayList<>();
            for (AcceleratorReading.Builder chip : chips) {
                // The runtime counts the chips that it can see from 0, whatever their cards and physical ids are.
                chip.setLogicalId(chip.hasLogicalId() ? chip.getLogicalId() : devices.size())
                        .setUuid(uuid(chip.getCard(), chip.getChip()))
                        .setDriverVersion(driver);
                devices.add(new Survey.Device(chip.build(), false));
            }
            return new Survey(driver, devices, "");
        });
    }

    static String uuid(int card, int chip) {
        return "NPU-" + card + "-" + chip;
    }

    private static AcceleratorReading.Builder chip(Map<String, String> row) {
        AcceleratorReading.Builder chip = AcceleratorReading.newBuilder().setVendor(AcceleratorReading.Vendor.ASCEND);
        value(row, "npu", "npuid").flatMap(Values::integer).ifPresent(chip::setCard);
        value(row, "chip", "chipid").flatMap(Values::integer).ifPresent(chip::setChip);
        value(row, "device", "deviceid", "logicid").flatMap(Values::integer).ifPresent(chip::setLogicalId);
        value(row, "name").ifPresent(chip::setModel);
        value(row, "busid").ifPresent(chip::setPciBusId);
        value(row, "power").flatMap(Values::number).ifPresent(chip::setPowerWatts);
        value(row, "temp", "temperature").flatMap(Values::number).ifPresent(chip::setTemperatureCelsius);
        value(row, "aicore", "npuutil").flatMap(Values::number).ifPresent(chip::setUtilizationPercent);
        value(row, row.containsKey("hbmusage") ? "hbmusage" : "memoryusage").ifPresent(text -> memory(text, chip));
        value(row, "health").ifPresent(health -> {
            chip.setHealthy(true);
            if (!health.equalsIgnoreCase("OK")) {
                Values.addProblem(chip, "npu-smi gives its health as " + health + ".");
            }
        });
        return chip;
    }

    private static void memory(String text, AcceleratorReading.Builder chip) {
        Matcher parts = USED_OF_TOTAL.matcher(text);
        if (!parts.matches()) {
            return;
        }
        String unit = parts.group(3) == null ? "" : parts.group(3);
        Optional<Long> total = Values.bytes(parts.group(2) + unit);
        // "0 / 0" stands for memory that it has not got, or cannot see.
        if (!total.equals(Optional.of(0L))) {
            total.ifPresent(chip::setMemoryTotalBytes);
            Values.bytes(parts.group(1) + unit).ifPresent(chip::setMemoryUsedBytes);
        }
        if (chip.hasMemoryTotalBytes() && chip.hasMemoryUsedBytes()) {
            chip.setMemoryFreeBytes(Math.max(chip.getMemoryTotalBytes() - chip.getMemoryUsedBytes(), 0));
        }
    }

    private static Optional<String> value(Map<String, String> row, String... headings) {
        return Stream.of(headings)
                .flatMap(heading -> Values.text(row.getOrDefault(heading, "")).stream())
                .findFirst();
    }
}
