package io.tarn.pool.flavors;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.api.v1.FlavorServiceGrpc;
import io.tarn.kit.api.Endpoints;

@GrpcService
final class FlavorApi implements BindableService {
    private final Endpoints endpoints;
    private final Flavors flavors;

    FlavorApi(Endpoints endpoints, Flavors flavors) {
        this.endpoints = endpoints;
        this.flavors = flavors;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(FlavorServiceGrpc.getServiceDescriptor())
                .unary(FlavorServiceGrpc.getCreateFlavorMethod(), flavors::create)
                .unary(FlavorServiceGrpc.getUpdateFlavorMethod(), flavors::update)
                .unary(FlavorServiceGrpc.getGetFlavorMethod(), flavors::get)
                .unary(FlavorServiceGrpc.getListFlavorsMethod(), flavors::list)
                .build();
    }
}
