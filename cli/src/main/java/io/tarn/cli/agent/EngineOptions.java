package io.tarn.cli.agent;

import io.tarn.agent.containers.ContainerOptions;
import io.tarn.agent.containers.Mount;
import io.tarn.cli.Shell;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options with which an agent runs the jobs that name an image. */
final class EngineOptions {
    @Option(
            names = "--container-engine",
            paramLabel = "PROGRAM",
            description = "As root: run jobs that name an image with podman or docker, by name or path.")
    private @Nullable String program;

    @Option(
            names = "--container-mount",
            paramLabel = "PATH[:INSIDE][:ro]",
            description = "Mount this in every container, beside the shared paths. Repeat it for several.")
    private List<String> mounts = new ArrayList<>();

    @Option(
            names = "--container-device-kind",
            paramLabel = "KIND",
            description = "The CDI kind of this machine's accelerators (default nvidia.com/gpu).")
    private String deviceKind = ContainerOptions.NONE.deviceKind();

    ContainerOptions read(Shell shell) {
        return new ContainerOptions(
                program == null ? null : CheckOptions.located(shell, program),
                mounts.stream().map(Mount::parse).toList(),
                deviceKind);
    }
}
