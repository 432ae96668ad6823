package io.tarn.gateway.pools;

import com.google.protobuf.Message;
import io.tarn.api.v1.Billing;
import io.tarn.api.v1.ListNodesResponse;
import io.tarn.api.v1.ListPoolsResponse;
import io.tarn.api.v1.ListSeatsResponse;
import io.tarn.api.v1.LockNodesResponse;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.ReleaseNodesRequest;
import io.tarn.api.v1.RemovalVerb;
import io.tarn.api.v1.RemovePoolResponse;
import io.tarn.api.v1.Seat;
import io.tarn.api.v1.UnsubscribeNodesRequest;
import io.tarn.kit.rules.Rule;
import io.tarn.kit.rules.Verbs;
import java.time.Instant;
import java.util.List;

/** Chooses the verb that removes each node, seat and pool: shows it, and refuses another. */
@Rule
public final class RemovalVerbs {
    private RemovalVerbs() {}

    /** Refuses a removal of nodes if the seat of any needs another verb. */
    static void check(Message request, List<Seat> seats, Instant now) {
        RemovalVerb asked = request instanceof UnsubscribeNodesRequest
                ? RemovalVerb.UNSUBSCRIBE
                : request instanceof ReleaseNodesRequest ? RemovalVerb.RELEASE : RemovalVerb.DELETE;
        for (Seat seat : seats) {
            if (Verbs.of(seat, now) != asked) {
                throw Verbs.wrong("node", seat.getNode(), Verbs.of(seat, now));
            }
        }
    }

    /** The reply, with the verb on each node, seat and pool in it. */
    public static Message show(Message reply, Instant now) {
        if (reply instanceof Node node) {
            return node.getRemovalVerb() == RemovalVerb.REMOVAL_VERB_UNSPECIFIED
                    ? node.toBuilder()
                            .setRemovalVerb(Verbs.of(node.getBillingMode(), node.getExpireTime(), now))
                            .build()
                    : node;
        } else if (reply instanceof Seat seat) {
            return seat.toBuilder().setRemovalVerb(Verbs.of(seat, now)).build();
        } else if (reply instanceof Pool pool) {
            Billing.Mode mode = pool.hasTerm() ? Billing.Mode.PREPAID : Billing.Mode.PAY_PER_USE;
            return pool.toBuilder()
                    .setRemovalVerb(Verbs.of(mode, pool.getTerm().getExpireTime(), now))
                    .build();
        } else if (reply instanceof ListNodesResponse
                || reply instanceof ListSeatsResponse
                || reply instanceof ListPoolsResponse
                || reply instanceof LockNodesResponse
                || reply instanceof RemovePoolResponse) {
            Message.Builder shown = reply.toBuilder();
            reply.getAllFields().forEach((field, value) -> shown.setField(field, showIn(value, now)));
            return shown.build();
        }
        return reply;
    }

    private static Object showIn(Object value, Instant now) {
        if (value instanceof List<?> values) {
            return values.stream().map(each -> showIn(each, now)).toList();
        }
        return value instanceof Message message ? show(message, now) : value;
    }
}
