package io.tarn.agent.kubernetes;

import io.tarn.agent.AgentException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What the operator tells the Kubernetes agent.
 *
 * @param joinTokens asked whenever a node has to enrol
 * @param rejoinTokens asked while Tarn refuses a node's credential, for a token that was made for one machine
 * @param flavor for nodes without the label {@code tarn.io/flavor}; empty for the one that each fits
 * @param selector a label selector for the nodes to offer
 */
public record KubernetesOptions(
        Path stateFolder,
        Supplier<Optional<String>> joinTokens,
        Supplier<Optional<String>> rejoinTokens,
        String flavor,
        ClusterAccess access,
        String selector,
        PodOptions pods) {
    public KubernetesOptions {
        if (selector.isBlank()) {
            throw new AgentException("The selector is empty, and would offer every node of the cluster.");
        }
    }
}
