package io.tarn.agent.kubernetes;

import io.tarn.agent.AgentException;
import io.tarn.contracts.Refusal;
import java.time.Duration;

/**
 * How runs become pods.
 *
 * @param image for jobs that name none; if it is empty, they are refused
 * @param acceleratorResource the extended resource that counts as accelerators
 * @param startTimeout from a pod's creation to its container's start
 */
public record PodOptions(String namespace, String image, int uid, String acceleratorResource, Duration startTimeout) {
    public PodOptions {
        if (!namespace.matches("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")) {
            throw new AgentException(Refusal.quote(namespace) + " is not a namespace's name.");
        }
        if (!image.matches("[!-~]*")) {
            throw new AgentException(Refusal.quote(image) + " is not an image's name.");
        }
        if (uid <= 0) {
            throw new AgentException("Jobs never run as root, so their uid must be above 0.");
        }
        if (!acceleratorResource.matches("[a-z0-9.-]+/[\\w.-]+")) {
            throw new AgentException(
                    Refusal.quote(acceleratorResource) + " is not an extended resource, such as nvidia.com/gpu.");
        }
        if (startTimeout.compareTo(Duration.ofSeconds(1)) < 0) {
            throw new AgentException("A pod needs at least a second to start.");
        }
    }
}
