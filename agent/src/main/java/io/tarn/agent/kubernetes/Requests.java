package io.tarn.agent.kubernetes;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What pods hold of their node, counted as Kubernetes' scheduler and the kubelet count it. */
final class Requests {
    private Requests() {}

    static BigDecimal of(List<Pod> pods, String resource) {
        return pods.stream()
                .filter(pod -> !PodStates.isOver(pod))
                .map(pod -> of(pod, resource))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    static BigDecimal amount(Map<String, Quantity> amounts, String resource) {
        Quantity quantity = amounts.get(resource);
        return quantity == null ? BigDecimal.ZERO : quantity.getNumericalAmount();
    }

    private static BigDecimal of(Pod pod, String resource) {
        BigDecimal sidecars = BigDecimal.ZERO;
        BigDecimal whileStarting = BigDecimal.ZERO;
        for (Container container : pod.getSpec().getInitContainers()) {
            BigDecimal withSidecars = sidecars.add(asked(container.getResources(), resource));
            whileStarting = whileStarting.max(withSidecars);
            if ("Always".equals(container.getRestartPolicy())) {
                sidecars = withSidecars;
            }
        }
        BigDecimal whileRunning = pod.getSpec().getContainers().stream()
                .map(container -> asked(container.getResources(), resource))
                .reduce(sidecars, BigDecimal::add);
        return whileRunning
                .max(whileStarting)
                .max(asked(pod.getSpec().getResources(), resource))
                .add(amount(pod.getSpec().getOverhead(), resource));
    }

    private static BigDecimal asked(@Nullable ResourceRequirements resources, String resource) {
        return resources == null ? BigDecimal.ZERO : amount(resources.getRequests(), resource);
    }
}
