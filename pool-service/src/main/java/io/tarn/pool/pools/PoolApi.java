package io.tarn.pool.pools;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.kit.api.Endpoints;

@GrpcService
final class PoolApi implements BindableService {
    private final Endpoints endpoints;
    private final PoolCommands commands;
    private final PoolQueries queries;

    PoolApi(Endpoints endpoints, PoolCommands commands, PoolQueries queries) {
        this.endpoints = endpoints;
        this.commands = commands;
        this.queries = queries;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(PoolServiceGrpc.getServiceDescriptor())
                .unary(PoolServiceGrpc.getCreatePoolMethod(), commands::create)
                .unary(PoolServiceGrpc.getSetPoolTagsMethod(), commands::setTags)
                .unary(PoolServiceGrpc.getGetPoolMethod(), queries::get)
                .unary(PoolServiceGrpc.getListPoolsMethod(), queries::list)
                .unary(PoolServiceGrpc.getListSeatsMethod(), queries::listSeats)
                .build();
    }
}
