package io.tarn.job.jobs;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.api.v1.ResourceServiceGrpc;
import io.tarn.kit.api.Endpoints;

@GrpcService
final class ResourceApi implements BindableService {
    private final Endpoints endpoints;
    private final FindRoom rooms;

    ResourceApi(Endpoints endpoints, FindRoom rooms) {
        this.endpoints = endpoints;
        this.rooms = rooms;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(ResourceServiceGrpc.getServiceDescriptor())
                .unary(ResourceServiceGrpc.getFindRoomMethod(), rooms::find)
                .build();
    }
}
