package io.tarn.node.nodes;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.api.v1.NodeServiceGrpc;
import io.tarn.kit.api.Endpoints;

@GrpcService
final class NodeApi implements BindableService {
    private final Endpoints endpoints;
    private final NodeQueries queries;

    NodeApi(Endpoints endpoints, NodeQueries queries) {
        this.endpoints = endpoints;
        this.queries = queries;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(NodeServiceGrpc.getServiceDescriptor())
                .unary(NodeServiceGrpc.getListNodesMethod(), queries::list)
                .unary(NodeServiceGrpc.getGetNodeMethod(), queries::get)
                .build();
    }
}
