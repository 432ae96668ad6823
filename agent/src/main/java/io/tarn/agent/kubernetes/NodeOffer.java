package io.tarn.agent.kubernetes;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeAddress;
import io.fabric8.kubernetes.api.model.NodeCondition;
import io.fabric8.kubernetes.api.model.NodeSystemInfo;
import io.fabric8.kubernetes.api.model.Pod;
import io.tarn.agent.v1.Health;
import io.tarn.agent.v1.Host;
import io.tarn.api.v1.Enforcement;
import io.tarn.api.v1.Fault;
import io.tarn.api.v1.Size;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** A Kubernetes node as a Tarn machine. */
final class NodeOffer {
    static final String FLAVOR_LABEL = "tarn.io/flavor";

    private static final String ENGINE = "kubernetes";
    private static final Map<String, String> ARCHITECTURES = Map.of("amd64", "x86_64", "arm64", "aarch64");

    /** The conditions that keep pods from starting while they are true. */
    private static final Map<String, Fault.Kind> TROUBLES = Map.of(
            "DiskPressure", Fault.Kind.DISK_FULL,
            "PIDPressure", Fault.Kind.CHECK_FAILED,
            "NetworkUnavailable", Fault.Kind.CHECK_FAILED);

    private NodeOffer() {}

    /** Whether it runs Linux, and its kubelet has said what it has. */
    static boolean isUsable(Node node) {
        NodeSystemInfo system = node.getStatus().getNodeInfo();
        return system != null
                && "linux".equals(system.getOperatingSystem())
                && node.getStatus().getAllocatable().keySet().containsAll(List.of("cpu", "memory"));
    }

    /** With what is allocatable, less the CPU and memory that the other pods request. */
    static Host host(Node node, String fingerprint, List<Pod> others, String acceleratorResource) {
        NodeSystemInfo system = node.getStatus().getNodeInfo();
        int accelerators = Requests.amount(node.getStatus().getAllocatable(), acceleratorResource)
                .intValue();
        String model = node.getMetadata().getLabels().getOrDefault(acceleratorResource + ".product", "");
        // Tarn knows no machine of size 0. The least that it does know fits no job.
        Size.Builder size = Size.newBuilder()
                .setArchitecture(ARCHITECTURES.getOrDefault(system.getArchitecture(), system.getArchitecture()))
                .setCpuMillis(
                        Math.max(left(node, others, "cpu").movePointRight(3).intValue(), 1))
                .setMemoryBytes(Math.max(left(node, others, "memory").longValue(), 1))
                .setAccelerators(accelerators)
                .setAcceleratorModel(accelerators > 0 ? model : "");
        return Host.newBuilder()
                .setName(node.getMetadata().getName())
                .setFingerprint(fingerprint)
                .setSize(size)
                .setOperatingSystem(requireNonNullElse(system.getOsImage(), ""))
                .setBootId(requireNonNullElse(system.getBootID(), ""))
                .addAllAddresses(node.getStatus().getAddresses().stream()
                        .filter(address -> address.getType().equals("InternalIP"))
                        .map(NodeAddress::getAddress)
                        .toList())
                .setEnforcement(Enforcement.newBuilder()
                        .setCpu(true)
                        .setMemory(true)
                        .setMessage("CPU and memory limits are enforced by Kubernetes."))
                .setContainerEngine(ENGINE)
                .build();
    }

    private static BigDecimal left(Node node, List<Pod> others, String resource) {
        return Requests.amount(node.getStatus().getAllocatable(), resource)
                .subtract(Requests.of(others, resource))
                .max(BigDecimal.ZERO);
    }

    /**
     * Kubernetes chooses the devices, so Tarn's indexes only count them. Other pods get the highest that no run holds,
     * which leaves as many free as there are.
     */
    static List<Integer> takenAccelerators(int count, int taken, Set<Integer> held) {
        return IntStream.iterate(count - 1, index -> index >= 0, index -> index - 1)
                .filter(index -> !held.contains(index))
                .limit(Math.max(taken, 0))
                .sorted()
                .boxed()
                .toList();
    }

    static boolean isReady(Node node) {
        return readiness(node).filter(ready -> "True".equals(ready.getStatus())).isPresent();
    }

    static Health health(Node node) {
        Health.Builder health = Health.newBuilder().setCordon(cordon(node));
        if (!isReady(node)) {
            String start = "Kubernetes finds the node not ready";
            health.addFaults(fault(
                    Fault.Kind.CHECK_FAILED,
                    readiness(node).map(ready -> explained(start, ready)).orElse(start + ".")));
        }
        for (NodeCondition condition : node.getStatus().getConditions()) {
            Fault.Kind kind = TROUBLES.get(condition.getType());
            if (kind != null && "True".equals(condition.getStatus())) {
                health.addFaults(fault(kind, explained("Kubernetes reports " + condition.getType(), condition)));
            }
        }
        return health.build();
    }

    static Fault fault(Fault.Kind kind, String message) {
        return Fault.newBuilder().setKind(kind).setMessage(message).build();
    }

    /** A NoSchedule taint is no cordon: it is how an operator keeps a node for Tarn, whose pods pass no scheduler. */
    private static String cordon(Node node) {
        if (Boolean.TRUE.equals(node.getSpec().getUnschedulable())) {
            return "It is cordoned in Kubernetes.";
        }
        return node.getSpec().getTaints().stream()
                .filter(taint -> "NoExecute".equals(taint.getEffect()))
                .findFirst()
                .map(taint -> "It has the NoExecute taint " + taint.getKey() + " in Kubernetes.")
                .orElse("");
    }

    private static Optional<NodeCondition> readiness(Node node) {
        return node.getStatus().getConditions().stream()
                .filter(condition -> condition.getType().equals("Ready"))
                .findFirst();
    }

    private static String explained(String start, NodeCondition condition) {
        return Sentences.explained(start, condition.getReason(), condition.getMessage());
    }
}
