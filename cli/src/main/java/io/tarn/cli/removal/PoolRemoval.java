package io.tarn.cli.removal;

import io.tarn.api.v1.DeletePoolRequest;
import io.tarn.api.v1.ListNodesRequest;
import io.tarn.api.v1.Money;
import io.tarn.api.v1.NodeServiceGrpc;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.ReleasePoolRequest;
import io.tarn.api.v1.RemovalVerb;
import io.tarn.api.v1.RemovePoolResponse;
import io.tarn.api.v1.UnsubscribePoolRequest;
import io.tarn.cli.Session;
import java.util.List;

public record PoolRemoval(Session session, String pool, RemovalVerb verb) implements Removal {
    @Override
    public Outcome call(boolean drain, boolean force, boolean validateOnly) {
        return switch (verb) {
            case DELETE -> {
                Pool reply = session.api()
                        .change(
                                PoolServiceGrpc.getDeletePoolMethod(),
                                DeletePoolRequest.newBuilder()
                                        .setProject(session.project())
                                        .setPool(pool)
                                        .setDrain(drain)
                                        .setForce(force)
                                        .setValidateOnly(validateOnly)
                                        .build());
                yield new Outcome(
                        reply, "pool " + pool, validateOnly ? runningJobs() : List.of(), Money.getDefaultInstance());
            }
            case UNSUBSCRIBE ->
                outcome(session.api()
                        .change(
                                PoolServiceGrpc.getUnsubscribePoolMethod(),
                                UnsubscribePoolRequest.newBuilder()
                                        .setProject(session.project())
                                        .setPool(pool)
                                        .setDrain(drain)
                                        .setForce(force)
                                        .setValidateOnly(validateOnly)
                                        .build()));
            case RELEASE ->
                outcome(session.api()
                        .change(
                                PoolServiceGrpc.getReleasePoolMethod(),
                                ReleasePoolRequest.newBuilder()
                                        .setProject(session.project())
                                        .setPool(pool)
                                        .setDrain(drain)
                                        .setForce(force)
                                        .setValidateOnly(validateOnly)
                                        .build()));
            default -> throw Verbs.unknown();
        };
    }

    private Outcome outcome(RemovePoolResponse reply) {
        return new Outcome(reply, "pool " + pool, reply.getJobsList(), reply.getRefund());
    }

    /** Delete's reply is the pool, which does not name them. */
    private List<String> runningJobs() {
        ListNodesRequest request = ListNodesRequest.newBuilder()
                .setProject(session.project())
                .setPool(pool)
                .build();
        return session.api().list(NodeServiceGrpc.getListNodesMethod(), request).getNodesList().stream()
                .flatMap(node -> node.getJobIdsList().stream())
                .distinct()
                .toList();
    }

    @Override
    public String forcing() {
        return "stop";
    }

    @Override
    public String afterwards() {
        return " It goes once its nodes are empty.";
    }
}
