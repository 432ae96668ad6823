package io.tarn.node.nodes;

import io.tarn.api.v1.Fault;
import io.tarn.api.v1.Node;
import io.tarn.kit.rules.Rule;
import io.tarn.node.health.Faults;
import java.util.List;

/** A node's state, and why it is in it. */
@Rule
record NodeStatus(Node.State state, String reason) {
    /** With the meanings that {@link NodeRow} gives them. */
    record Facts(
            boolean seatClosing,
            boolean seatFrozen,
            Node.State activity,
            String doing,
            List<Fault> faults,
            boolean prepared,
            boolean paused,
            boolean standby) {
        /** An operation has taken its machine down, so that silence and the like are to be expected. */
        boolean isOut() {
            return activity != Node.State.STATE_UNSPECIFIED && activity != Node.State.DRAINING;
        }
    }

    static NodeStatus of(Facts node) {
        if (node.seatClosing()) {
            return new NodeStatus(Node.State.DELETING, "It leaves the pool once its jobs have ended.");
        }
        if (node.seatFrozen()) {
            return new NodeStatus(Node.State.FROZEN, "Its seat has expired. Renew the pool to thaw it.");
        }
        if (node.isOut()) {
            return new NodeStatus(node.activity(), node.doing());
        }
        if (!node.faults().isEmpty()) {
            return new NodeStatus(Node.State.ABNORMAL, both(Faults.describe(node.faults()), node.doing()));
        }
        if (!node.prepared()) {
            return new NodeStatus(Node.State.CREATING, both("Its agent is preparing it.", node.doing()));
        }
        if (node.activity() == Node.State.DRAINING) {
            return new NodeStatus(Node.State.DRAINING, node.doing());
        }
        if (node.paused()) {
            return new NodeStatus(
                    Node.State.PAUSED, both("It was drained, and takes no job until it is resumed.", node.doing()));
        }
        return node.standby()
                ? new NodeStatus(
                        Node.State.PAUSED, both("It stands by to take over from a node that fails.", node.doing()))
                : new NodeStatus(Node.State.AVAILABLE, node.doing());
    }

    /** A cordon, which the agent reports, only keeps new jobs off a node that would otherwise take them. */
    NodeStatus under(String cordon) {
        return cordon.isEmpty() || state != Node.State.AVAILABLE
                ? this
                : new NodeStatus(Node.State.PAUSED, both(cordon, reason));
    }

    /** An operator's words go before Tarn's, but never hide a fault. */
    String comment(String operators) {
        return operators.isEmpty() || state == Node.State.ABNORMAL ? both(reason, operators) : operators;
    }

    private static String both(String first, String second) {
        return (first + " " + second).strip();
    }
}
