package io.tarn.agent.containers;

import io.tarn.agent.AgentException;
import io.tarn.contracts.Refusal;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the operator wants containers run.
 *
 * @param program Podman or Docker, by name or path; null for no containers
 * @param mounts what every container gets beside the shared paths
 * @param deviceKind what the Container Device Interface calls the machine's accelerators
 * @param greeting how long an image's shell may take to answer, in whole seconds
 * @param kernel Linux's release, such as 6.1.0-18-amd64
 */
public record ContainerOptions(
        @Nullable String program, List<Mount> mounts, String deviceKind, Duration greeting, String kernel) {
    public static final ContainerOptions NONE = new ContainerOptions(null, List.of(), "nvidia.com/gpu");

    public ContainerOptions {
        mounts = List.copyOf(mounts);
        if (program == null && !mounts.isEmpty()) {
            throw new AgentException("Container mounts need a container engine.");
        }
        if (!deviceKind.matches("[A-Za-z][\\w.-]*/[A-Za-z][\\w.-]*")) {
            throw new AgentException(
                    "A CDI kind is VENDOR/CLASS, such as nvidia.com/gpu, unlike " + Refusal.quote(deviceKind) + ".");
        }
    }

    public ContainerOptions(@Nullable String program, List<Mount> mounts, String deviceKind) {
        this(program, mounts, deviceKind, Duration.ofMinutes(1), System.getProperty("os.version"));
    }

    public ContainerOptions withGreeting(Duration patience) {
        return new ContainerOptions(program, mounts, deviceKind, patience, kernel);
    }

    public ContainerOptions withKernel(String release) {
        return new ContainerOptions(program, mounts, deviceKind, greeting, release);
    }
}
