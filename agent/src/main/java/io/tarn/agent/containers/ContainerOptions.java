package io.tarn.agent.containers;

import io.tarn.agent.AgentException;
import io.tarn.contracts.Refusal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the operator wants containers run.
 *
 * @param program Podman or Docker, by name or path; null for no containers
 * @param mounts what every container gets beside the shared paths
 * @param deviceKind what the Container Device Interface calls the machine's accelerators
 */
public record ContainerOptions(@Nullable String program, List<Mount> mounts, String deviceKind) {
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
}
