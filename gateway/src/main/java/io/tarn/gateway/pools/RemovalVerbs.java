package io.tarn.gateway.pools;

import com.google.protobuf.Message;
import io.tarn.api.v1.Billing;
import io.tarn.api.v1.ListNodesResponse;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.RemovalVerb;
import io.tarn.kit.rules.Rule;

/** Which verb removes a node. It follows from how the node's seat is paid for. */
@Rule
public final class RemovalVerbs {
    private RemovalVerbs() {}

    static RemovalVerb of(Billing.Mode mode) {
        return mode == Billing.Mode.PREPAID ? RemovalVerb.UNSUBSCRIBE : RemovalVerb.DELETE;
    }

    /** The reply, with the verb on each node in it. */
    public static Message show(Message reply) {
        if (reply instanceof Node node) {
            return withVerb(node);
        }
        if (reply instanceof ListNodesResponse page) {
            return page.toBuilder()
                    .clearNodes()
                    .addAllNodes(page.getNodesList().stream()
                            .map(RemovalVerbs::withVerb)
                            .toList())
                    .build();
        }
        return reply;
    }

    private static Node withVerb(Node node) {
        return node.toBuilder().setRemovalVerb(of(node.getBillingMode())).build();
    }
}
