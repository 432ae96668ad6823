package io.tarn.agent.accelerators;

import io.tarn.agent.v1.Host;
import io.tarn.api.v1.Accelerator;
import io.tarn.api.v1.AcceleratorReading;
import io.tarn.api.v1.Fault;
import java.time.Instant;
import java.util.List;

/** A machine's accelerators at one time: those on offer, in the order of their indexes, and all that is wrong. */
public record Sight(Instant time, String driverVersion, List<AcceleratorReading> readings, List<Fault> faults) {
    public Host addTo(Host host) {
        Host.Builder whole = host.toBuilder().setDriverVersion(driverVersion);
        for (AcceleratorReading device : readings) {
            whole.addAccelerators(Accelerator.newBuilder()
                    .setIndex(device.getIndex())
                    .setUuid(device.getUuid())
                    .setModel(device.getModel()));
        }
        whole.getSizeBuilder()
                .setAccelerators(readings.size())
                .setAcceleratorModel(readings.stream()
                        .map(AcceleratorReading::getModel)
                        .filter(model -> !model.isEmpty())
                        .findFirst()
                        .orElse(""));
        return whole.build();
    }

    /** Which devices there are and which are faulty, for when the rest is out of date. */
    List<AcceleratorReading> unmeasured() {
        return readings.stream()
                .map(reading -> {
                    AcceleratorReading.Builder device = Values.identityOf(reading);
                    if (!reading.getProblem().isEmpty()) {
                        Values.addProblem(device, reading.getProblem());
                    }
                    return device.build();
                })
                .toList();
    }
}
