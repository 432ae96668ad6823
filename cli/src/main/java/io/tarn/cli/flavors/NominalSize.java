package io.tarn.cli.flavors;

import io.tarn.api.v1.Size;
import io.tarn.cli.options.Converters;
import picocli.CommandLine.Option;

/** The options that give a new flavor its size. */
final class NominalSize {
    @Option(
            names = "--cpus",
            paramLabel = "N",
            required = true,
            converter = Converters.Millis.class,
            description = "Cores. Required.")
    private int cpuMillis;

    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            required = true,
            converter = Converters.Memory.class,
            description = "Memory, such as 64Gi. Required.")
    private long memoryBytes;

    @Option(
            names = "--gpus",
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "Accelerators (default 0).")
    private int accelerators;

    @Option(names = "--gpu-model", paramLabel = "MODEL", description = "The accelerators' model.")
    private String model = "";

    @Option(names = "--architecture", paramLabel = "NAME", description = "x86_64 (the default) or aarch64.")
    private String architecture = "x86_64";

    Size size() {
        return Size.newBuilder()
                .setArchitecture(architecture)
                .setCpuMillis(cpuMillis)
                .setMemoryBytes(memoryBytes)
                .setAccelerators(accelerators)
                .setAcceleratorModel(model)
                .build();
    }
}
