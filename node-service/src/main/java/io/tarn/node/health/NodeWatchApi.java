package io.tarn.node.health;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.internal.v1.NodeWatchServiceGrpc;
import io.tarn.kit.api.Endpoints;
import io.tarn.node.nodes.NodeQueries;

@GrpcService
final class NodeWatchApi implements BindableService {
    private final Endpoints endpoints;
    private final NodeQueries nodes;
    private final SilentAgents silentAgents;

    NodeWatchApi(Endpoints endpoints, NodeQueries nodes, SilentAgents silentAgents) {
        this.endpoints = endpoints;
        this.nodes = nodes;
        this.silentAgents = silentAgents;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(NodeWatchServiceGrpc.getServiceDescriptor())
                .unary(NodeWatchServiceGrpc.getListBusyNodesMethod(), nodes::listBusy)
                .unary(NodeWatchServiceGrpc.getPulseMethod(), silentAgents::pulse)
                .build();
    }
}
