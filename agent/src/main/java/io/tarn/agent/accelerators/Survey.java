package io.tarn.agent.accelerators;

import java.util.List;

/**
 * What one look at a machine's accelerators found. Text that is unknown is empty.
 *
 * @param devices in the order of their indexes
 * @param failure a sentence on why the look failed, which may leave the devices incomplete
 */
public record Survey(String driverVersion, List<Device> devices, String failure) {
    public static final Survey NOTHING = new Survey("", List.of(), "");

    /** One that is lost is listed by its driver, which can no longer reach it. */
    public record Device(String uuid, String model, boolean lost) {}

    public Survey {
        devices = List.copyOf(devices);
    }

    Survey failed(String why) {
        return new Survey(driverVersion, devices, why);
    }
}
