package io.tarn.agent.kubernetes;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** What the watches know of one node and its pods. Thread-safe. */
final class NodeView implements AutoCloseable {
    private final String name;
    private final String tag;
    private final String namespace;
    private final Watched<Node> nodes;
    private final Watched<Pod> pods;
    private volatile BiConsumer<Pod, Boolean> listener = (pod, deleted) -> {};

    /** @param tag of the machine's identity */
    NodeView(Cluster cluster, Watched<Node> nodes, String name, String tag, String namespace) {
        this.name = name;
        this.tag = tag;
        this.namespace = namespace;
        this.nodes = nodes;
        this.pods = cluster.watchPods(name, this::tell);
    }

    /** It is told, on any thread, of each of the machine's own pods and whether it has been deleted. */
    void onOwnPod(BiConsumer<Pod, Boolean> next) {
        listener = next;
    }

    String tag() {
        return tag;
    }

    boolean isFilled() {
        return pods.isFilled();
    }

    /** Empty once it has left the cluster, or is no longer selected. */
    Optional<Node> node() {
        return nodes.find(name).filter(NodeOffer::isUsable);
    }

    boolean has(String podName) {
        return pods.find(namespace + "/" + podName).filter(this::isOwn).isPresent();
    }

    List<Pod> ownPods() {
        return pods.all().stream().filter(this::isOwn).toList();
    }

    /** A pod of its own that will not go is no run's any more, and holds the node as a stranger's does. */
    List<Pod> otherPods(Instant now) {
        return pods.all().stream()
                .filter(pod -> !isOwn(pod) || PodStates.isStranded(pod, now))
                .toList();
    }

    private void tell(Pod pod, boolean deleted) {
        if (isOwn(pod)) {
            listener.accept(pod, deleted);
        }
    }

    private boolean isOwn(Pod pod) {
        return namespace.equals(pod.getMetadata().getNamespace())
                && tag.equals(pod.getMetadata().getLabels().get(RunPod.MACHINE_LABEL));
    }

    @Override
    public void close() {
        pods.close();
    }
}
