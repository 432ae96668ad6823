package io.tarn.node.nodes;

import io.tarn.api.v1.Node;
import io.tarn.kit.rules.Rule;

/** A node's state, and why it is in it. */
@Rule
record NodeStatus(Node.State state, String comment) {
    static NodeStatus of(boolean seatClosing, boolean seatFrozen, boolean agentStale, boolean prepared) {
        if (seatClosing) {
            return new NodeStatus(Node.State.DELETING, "It leaves the pool once its jobs have ended.");
        }
        if (seatFrozen) {
            return new NodeStatus(Node.State.FROZEN, "Its seat has expired. Renew the pool to thaw it.");
        }
        if (agentStale) {
            return new NodeStatus(Node.State.ABNORMAL, "Its agent has gone silent.");
        }
        return prepared
                ? new NodeStatus(Node.State.AVAILABLE, "")
                : new NodeStatus(Node.State.CREATING, "Its agent is preparing it.");
    }
}
