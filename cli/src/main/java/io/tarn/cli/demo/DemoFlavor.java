package io.tarn.cli.demo;

import io.tarn.agent.simulation.SimulatedMachines;
import io.tarn.api.v1.CreateFlavorRequest;
import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.Size;
import java.util.List;

/**
 * A flavor of the demo, and its machines.
 *
 * @param approved how many machines are put to use or kept spare
 * @param pending how many more wait for approval
 */
record DemoFlavor(String name, Size size, String hourlyPrice, String monthlyPrice, int approved, int pending) {
    static final List<String> SYSTEMS = List.of("Ubuntu 24.04", "Ubuntu 22.04", "Rocky Linux 9");

    static Size size(int cpus, long gibibytes, int gpus, String model) {
        return SimulatedMachines.size(cpus * 1000, gibibytes << 30, gpus).toBuilder()
                .setAcceleratorModel(model)
                .build();
    }

    /** Prices and systems are not compared, since a newcomer may have tried changing them. */
    boolean describes(Flavor flavor) {
        return flavor.getSimulated() && flavor.getSize().equals(size);
    }

    CreateFlavorRequest request() {
        return CreateFlavorRequest.newBuilder()
                .setName(name)
                .setSize(size)
                .setSimulated(true)
                .setHourlyPrice(hourlyPrice)
                .setMonthlyPrice(monthlyPrice)
                .addAllOperatingSystems(SYSTEMS)
                .build();
    }
}
