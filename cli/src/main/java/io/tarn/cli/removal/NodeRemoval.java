package io.tarn.cli.removal;

import static java.util.stream.Collectors.joining;

import io.tarn.api.v1.DeleteNodesRequest;
import io.tarn.api.v1.DeleteNodesResponse;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.ReleaseNodesRequest;
import io.tarn.api.v1.RemovalVerb;
import io.tarn.api.v1.Seat;
import io.tarn.api.v1.UnsubscribeNodesRequest;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.contracts.Refusal;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Nodes by their names, or seats by their ids. */
public record NodeRemoval(Session session, String pool, List<String> nodes, RemovalVerb verb) implements Removal {
    /** By the verb that the gateway shows on the nodes' seats, which an unfilled seat has too. */
    public static NodeRemoval byTheirVerb(Session session, String pool, List<String> nodes, List<Seat> seats) {
        Map<String, RemovalVerb> verbs = new HashMap<>();
        for (Seat seat : seats) {
            verbs.put(seat.getId(), seat.getRemovalVerb());
            if (!seat.getNode().isEmpty()) {
                verbs.put(seat.getNode(), seat.getRemovalVerb());
            }
        }
        Map<RemovalVerb, List<String>> byVerb = new EnumMap<>(RemovalVerb.class);
        for (String node : nodes) {
            RemovalVerb verb = verbs.get(node);
            if (verb == null) {
                throw new Refusal(
                        Reason.NOT_FOUND, "There is no node " + Refusal.quote(node) + " in pool " + pool + ".");
            }
            byVerb.computeIfAbsent(verb, first -> new ArrayList<>()).add(node);
        }
        if (byVerb.size() > 1) {
            throw new Failure("These nodes are paid for in different ways, so no one call removes them all: "
                    + byVerb.entrySet().stream()
                            .map(group -> Verbs.name(group.getKey()) + " is for " + String.join(", ", group.getValue()))
                            .collect(joining("; "))
                    + ". Nothing was done. Remove each group by itself.");
        }
        return new NodeRemoval(session, pool, nodes, byVerb.keySet().iterator().next());
    }

    @Override
    public Outcome call(boolean drain, boolean force, boolean validateOnly) {
        DeleteNodesResponse reply = switch (verb) {
            case DELETE ->
                session.api()
                        .change(
                                PoolServiceGrpc.getDeleteNodesMethod(),
                                DeleteNodesRequest.newBuilder()
                                        .setProject(session.project())
                                        .setPool(pool)
                                        .addAllNodes(nodes)
                                        .setDrain(drain)
                                        .setForce(force)
                                        .setValidateOnly(validateOnly)
                                        .build());
            case UNSUBSCRIBE ->
                session.api()
                        .change(
                                PoolServiceGrpc.getUnsubscribeNodesMethod(),
                                UnsubscribeNodesRequest.newBuilder()
                                        .setProject(session.project())
                                        .setPool(pool)
                                        .addAllNodes(nodes)
                                        .setDrain(drain)
                                        .setForce(force)
                                        .setValidateOnly(validateOnly)
                                        .build());
            case RELEASE ->
                session.api()
                        .change(
                                PoolServiceGrpc.getReleaseNodesMethod(),
                                ReleaseNodesRequest.newBuilder()
                                        .setProject(session.project())
                                        .setPool(pool)
                                        .addAllNodes(nodes)
                                        .setDrain(drain)
                                        .setForce(force)
                                        .setValidateOnly(validateOnly)
                                        .build());
            default -> throw Verbs.unknown();
        };
        String subject = String.join(", ", reply.getNodesList()) + " from pool " + pool;
        return new Outcome(reply, subject, reply.getJobsList(), reply.getRefund());
    }

    @Override
    public String forcing() {
        return "interrupt and requeue";
    }

    @Override
    public String afterwards() {
        return "";
    }
}
