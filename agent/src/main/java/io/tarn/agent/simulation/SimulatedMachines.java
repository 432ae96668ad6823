package io.tarn.agent.simulation;

import io.tarn.agent.AgentException;
import io.tarn.api.v1.Size;

/** A number of like machines to simulate, and where their addresses come from. */
public record SimulatedMachines(String flavor, int count, Size size, AddressRange addresses) {
    public SimulatedMachines {
        if (count < 1) {
            throw new AgentException("The count of machines must be at least 1.");
        }
        if (size.getCpuMillis() <= 0 || size.getMemoryBytes() <= 0 || size.getAccelerators() < 0) {
            throw new AgentException("A machine needs some CPU, some memory, and 0 or more GPUs.");
        }
    }

    /** The size of an x86_64 machine whose GPUs, if it has any, are of the model "simulated". */
    public static Size size(int cpuMillis, long memoryBytes, int gpus) {
        return Size.newBuilder()
                .setArchitecture("x86_64")
                .setCpuMillis(cpuMillis)
                .setMemoryBytes(memoryBytes)
                .setAccelerators(gpus)
                .setAcceleratorModel(gpus > 0 ? "simulated" : "")
                .build();
    }
}
