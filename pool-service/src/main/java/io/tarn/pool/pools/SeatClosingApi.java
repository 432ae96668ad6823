package io.tarn.pool.pools;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.internal.v1.SeatClosingServiceGrpc;
import io.tarn.kit.api.Endpoints;

@GrpcService
final class SeatClosingApi implements BindableService {
    private final Endpoints endpoints;
    private final PoolCommands commands;

    SeatClosingApi(Endpoints endpoints, PoolCommands commands) {
        this.endpoints = endpoints;
        this.commands = commands;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(SeatClosingServiceGrpc.getServiceDescriptor())
                .unary(SeatClosingServiceGrpc.getResizePoolMethod(), commands::resize)
                .unary(SeatClosingServiceGrpc.getDeletePoolMethod(), commands::delete)
                .unary(SeatClosingServiceGrpc.getDeleteNodesMethod(), commands::deleteNodes)
                .build();
    }
}
