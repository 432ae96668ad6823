package io.tarn.gateway.pools;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toUnmodifiableMap;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.smallrye.mutiny.Uni;
import io.tarn.gateway.api.ApiMethod;
import io.tarn.gateway.forwarding.CallHeaders;
import io.tarn.gateway.forwarding.Services;
import io.tarn.internal.v1.BusyNodes;
import io.tarn.internal.v1.ListBusyNodesRequest;
import io.tarn.internal.v1.NodeWatchServiceGrpc;
import io.tarn.internal.v1.SeatClosingServiceGrpc;
import io.tarn.kit.api.Page;
import io.tarn.kit.api.Requests;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import java.util.Map;

/**
 * The calls that close seats. The verb is checked here; pool-service decides the rest, with the busy nodes that only
 * node-service knows.
 */
@Singleton
public final class SeatClosing {
    private static final ApiMethod LIST_BUSY_NODES = ApiMethod.of(NodeWatchServiceGrpc.getListBusyNodesMethod());
    private static final Map<Descriptor, ApiMethod> COMMANDS_BY_REQUEST =
            SeatClosingServiceGrpc.getServiceDescriptor().getMethods().stream()
                    .map(ApiMethod::of)
                    .collect(toUnmodifiableMap(
                            command -> command.descriptor()
                                    .getInputType()
                                    .findFieldByName("request")
                                    .getMessageType(),
                            command -> command));

    private final Services services;
    private final PoolVersions pools;
    private final Clock clock;

    SeatClosing(Services services, PoolVersions pools, Clock clock) {
        this.clock = clock;
        this.services = services;
        this.pools = pools;
    }

    public static boolean answers(ApiMethod method) {
        return COMMANDS_BY_REQUEST.containsKey(method.descriptor().getInputType());
    }

    public Uni<Message> call(CallHeaders headers, Message request) {
        ApiMethod command = requireNonNull(COMMANDS_BY_REQUEST.get(request.getDescriptorForType()));
        Descriptor fields = command.descriptor().getInputType();
        return busyNodes(headers.withoutIdempotencyKey(), request)
                .invoke(busy -> RemovalVerbs.check(request, busy.getSeatsList(), clock.instant()))
                .map(busy -> command.request().toBuilder()
                        .setField(fields.findFieldByName("request"), request)
                        .setField(fields.findFieldByName("busy"), busy)
                        .build())
                .chain(wrapped -> services.call(command, headers, wrapped, Services.DEADLINE))
                .onTermination()
                .invoke(() -> pools.forget(request));
    }

    /** A pool that is not found has none. pool-service still answers: the call may repeat the one that deleted it. */
    private Uni<BusyNodes> busyNodes(CallHeaders headers, Message request) {
        ListBusyNodesRequest question = ListBusyNodesRequest.newBuilder()
                .setProject(Requests.field(request, "project"))
                .setPool(Requests.field(request, "pool"))
                .addAllNodes(nodesNamed(request))
                .build();
        return pools.addTo(headers, LIST_BUSY_NODES, question)
                .chain(withPool -> services.call(LIST_BUSY_NODES, withPool, question, Services.DEADLINE))
                .map(BusyNodes.class::cast)
                .onFailure(PoolVersions::isNotFound)
                .recoverWithItem(BusyNodes.getDefaultInstance());
    }

    /** Up to a batch of them: pool-service refuses more. */
    private static List<String> nodesNamed(Message request) {
        FieldDescriptor nodes = request.getDescriptorForType().findFieldByName("nodes");
        return nodes == null
                ? List.of()
                : ((List<?>) request.getField(nodes))
                        .stream()
                                .limit(Page.LARGEST_SIZE)
                                .map(String.class::cast)
                                .toList();
    }
}
