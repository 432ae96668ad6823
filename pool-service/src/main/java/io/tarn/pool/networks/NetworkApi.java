package io.tarn.pool.networks;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.api.v1.NetworkServiceGrpc;
import io.tarn.kit.api.Endpoints;

@GrpcService
final class NetworkApi implements BindableService {
    private final Endpoints endpoints;
    private final Networks networks;

    NetworkApi(Endpoints endpoints, Networks networks) {
        this.endpoints = endpoints;
        this.networks = networks;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(NetworkServiceGrpc.getServiceDescriptor())
                .unary(NetworkServiceGrpc.getCreateNetworkMethod(), networks::create)
                .unary(NetworkServiceGrpc.getListNetworksMethod(), networks::list)
                .unary(NetworkServiceGrpc.getGetNetworkMethod(), networks::get)
                .unary(NetworkServiceGrpc.getDeleteNetworkMethod(), networks::delete)
                .build();
    }
}
