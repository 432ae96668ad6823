package io.tarn.job.queues;

import static java.util.stream.Collectors.toMap;

import io.tarn.api.v1.Node;
import io.tarn.kit.rules.Conditions;
import io.tarn.kit.rules.Rule;
import io.tarn.scheduler.model.Offer;
import io.tarn.scheduler.model.Placement;
import io.tarn.scheduler.model.Slot;
import io.tarn.scheduler.nodes.Hold;
import io.tarn.scheduler.nodes.NodeUse;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** The conditions of a pool's nodes, from what the scheduler has placed on them. */
@Rule
final class NodeConditions {
    private NodeConditions() {}

    /** By the nodes' names. */
    static Map<String, Node.Condition> of(List<Offer> offers, Collection<Placement> placements) {
        Map<String, NodeUse> nodes = offers.stream().collect(toMap(Offer::nodeId, NodeUse::new));
        for (Placement placement : placements) {
            for (Slot slot : placement.slots()) {
                NodeUse node = nodes.get(slot.nodeId());
                if (node != null) {
                    node.add(new Hold(placement, slot.devices(), false));
                }
            }
        }
        return nodes.values().stream()
                .collect(toMap(node -> node.offer().name(), NodeConditions::of, (one, other) -> one));
    }

    private static Node.Condition of(NodeUse node) {
        boolean exclusive = node.holds().stream().anyMatch(hold -> hold.demand().exclusive());
        Conditions.Room room = new Conditions.Room(
                exclusive ? 0 : node.freeCpuMillis(),
                node.freeMemoryBytes(),
                node.deviceCount() > node.offer().disabled().size(),
                node.freeAcceleratorMillis());
        return Conditions.of(node.offer().state(), room, node.jobs() > 0);
    }
}
