package io.tarn.agent.accelerators;

import io.tarn.api.v1.AcceleratorReading;
import java.util.List;
import java.util.stream.Stream;

/**
 * What one look at a machine's accelerators found. Text that is unknown is empty.
 *
 * @param devices in the order of their indexes
 * @param failure a sentence on why the look failed, which may leave the devices incomplete
 */
record Survey(String driverVersion, List<Device> devices, String failure) {
    static final Survey NOTHING = new Survey("", List.of(), "");

    /**
     * One that is lost is listed by its driver, which can no longer reach it.
     *
     * @param reading with no index
     */
    record Device(AcceleratorReading reading, boolean lost) {
        String uuid() {
            return reading.getUuid();
        }

        /** With only what stays true while it cannot be measured. */
        Device unmeasured(boolean gone) {
            return new Device(Values.identityOf(reading).build(), gone);
        }
    }

    Survey {
        devices = List.copyOf(devices);
    }

    Survey failed(String why) {
        return new Survey(driverVersion, devices, why);
    }

    /** Whether it failed, and saw none of that maker's. */
    boolean isBlindTo(Device known) {
        return !failure.isEmpty()
                && devices.stream()
                        .noneMatch(found ->
                                found.reading().getVendor() == known.reading().getVendor());
    }

    /** With another maker's devices after its own. */
    Survey and(Survey other) {
        return new Survey(
                devices.isEmpty() && !other.driverVersion.isEmpty() ? other.driverVersion : driverVersion,
                Stream.concat(devices.stream(), other.devices.stream()).toList(),
                (failure + " " + other.failure).strip());
    }
}
