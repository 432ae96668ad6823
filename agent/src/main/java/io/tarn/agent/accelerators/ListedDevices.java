package io.tarn.agent.accelerators;

import io.tarn.agent.AgentException;
import io.tarn.api.v1.AcceleratorReading;
import io.tarn.api.v1.AcceleratorReading.Vendor;
import io.tarn.contracts.Quantities;
import io.tarn.contracts.Refusal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads the accelerators that an operator lists, each as {@code uuid=GPU-1,model=A100,memory=80Gi}. */
public final class ListedDevices {
    private static final int MOST = 64;
    private static final String KEYS = "uuid, model, memory, bus and count, and for an NPU card, chip and id";

    private ListedDevices() {}

    /** GPUs first, as when they are found. */
    public static List<AcceleratorReading> parse(List<String> entries) {
        List<AcceleratorReading> devices = new ArrayList<>();
        List<AcceleratorReading> npus = new ArrayList<>();
        for (String entry : entries) {
            for (AcceleratorReading device : parse(entry, npus.size())) {
                (device.hasCard() ? npus : devices).add(device);
            }
            if (devices.size() + npus.size() > MOST) {
                throw new AgentException("At most " + MOST + " accelerators can be listed.");
            }
        }
        devices.addAll(npus);
        Set<String> names = new HashSet<>();
        for (AcceleratorReading device : devices) {
            if (!device.getUuid().isEmpty() && !names.add(device.getUuid())) {
                throw new AgentException("The accelerator " + device.getUuid() + " is listed twice.");
            }
            if (device.hasLogicalId() && !names.add("id " + device.getLogicalId())) {
                throw new AgentException("Two of the listed NPUs have the id " + device.getLogicalId() + ".");
            }
        }
        return devices;
    }

    private static List<AcceleratorReading> parse(String entry, int earlierNpus) {
        AcceleratorReading.Builder device = AcceleratorReading.newBuilder().setVendor(Vendor.NVIDIA);
        int count = 1;
        for (String pair : entry.split(",", -1)) {
            String[] parts = pair.strip().split("\\s*=\\s*", 2);
            if (parts.length < 2 || !parts[1].matches("\\P{Cc}{1,128}")) {
                throw refused(entry, "it takes KEY=VALUE pairs of up to 128 characters, with the keys " + KEYS + ".");
            }
            switch (parts[0]) {
                case "uuid" -> device.setUuid(parts[1]);
                case "model" -> device.setModel(parts[1]);
                case "memory" -> device.setMemoryTotalBytes(bytes(entry, parts[1]));
                case "bus" -> device.setPciBusId(parts[1]);
                case "count" -> count = number(entry, parts);
                case "card" -> device.setCard(number(entry, parts));
                case "chip" -> device.setChip(number(entry, parts));
                case "id" -> device.setLogicalId(number(entry, parts));
                default -> throw refused(entry, "its keys are " + KEYS + ", and not " + Refusal.quote(parts[0]) + ".");
            }
        }
        if (device.hasCard()) {
            device.setVendor(Vendor.ASCEND)
                    .setLogicalId(device.hasLogicalId() ? device.getLogicalId() : earlierNpus)
                    .setUuid(
                            device.getUuid().isEmpty()
                                    ? NpuReport.uuid(device.getCard(), device.getChip())
                                    : device.getUuid());
        } else if (device.hasChip() || device.hasLogicalId()) {
            throw refused(entry, "an NPU needs its card.");
        }
        if (count == 0 || (count > 1 && !(device.getUuid() + device.getPciBusId()).isEmpty())) {
            throw refused(entry, "a count is 1 or more, and is for GPUs with no uuid and no bus.");
        }
        return Collections.nCopies(count, device.build());
    }

    private static int number(String entry, String[] pair) {
        if (!pair[1].matches("\\d{1,5}")) {
            throw refused(entry, pair[0] + " must be a whole number of up to five digits.");
        }
        return Integer.parseInt(pair[1]);
    }

    private static long bytes(String entry, String text) {
        try {
            return Quantities.parseBytes("memory", text);
        } catch (Refusal e) {
            throw refused(entry, String.valueOf(e.getMessage()));
        }
    }

    private static AgentException refused(String entry, String why) {
        return new AgentException("The accelerator " + Refusal.quote(entry) + " cannot be read: " + why);
    }
}
