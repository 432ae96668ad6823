package io.tarn.pool.pools;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.kit.api.Endpoints;

@GrpcService
final class PoolApi implements BindableService {
    private final Endpoints endpoints;
    private final Renting renting;
    private final PoolCommands commands;
    private final PoolQueries queries;

    PoolApi(Endpoints endpoints, Renting renting, PoolCommands commands, PoolQueries queries) {
        this.endpoints = endpoints;
        this.renting = renting;
        this.commands = commands;
        this.queries = queries;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(PoolServiceGrpc.getServiceDescriptor())
                .unary(PoolServiceGrpc.getCreatePoolMethod(), renting::create)
                .unary(PoolServiceGrpc.getRenewPoolMethod(), renting::renew)
                .unary(PoolServiceGrpc.getConvertPoolMethod(), renting::convert)
                .unary(PoolServiceGrpc.getSetAutoRenewMethod(), renting::setAutoRenew)
                .unary(PoolServiceGrpc.getQuotePoolMethod(), renting::quote)
                .unary(PoolServiceGrpc.getSetPoolTagsMethod(), commands::setTags)
                .unary(PoolServiceGrpc.getUpdatePoolTagsMethod(), commands::updateTags)
                .unary(PoolServiceGrpc.getSetPoolJobTypesMethod(), commands::setJobTypes)
                .unary(PoolServiceGrpc.getLockNodesMethod(), commands::lock)
                .unary(PoolServiceGrpc.getUnlockNodesMethod(), commands::unlock)
                .unary(PoolServiceGrpc.getGetPoolMethod(), queries::get)
                .unary(PoolServiceGrpc.getListPoolsMethod(), queries::list)
                .unary(PoolServiceGrpc.getListSeatsMethod(), queries::listSeats)
                .build();
    }
}
