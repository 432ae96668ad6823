package io.tarn.pool.pools;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.internal.v1.SeatClosingServiceGrpc;
import io.tarn.kit.api.Endpoints;

@GrpcService
final class SeatClosingApi implements BindableService {
    private final Endpoints endpoints;
    private final Renting renting;
    private final Removals removals;

    SeatClosingApi(Endpoints endpoints, Renting renting, Removals removals) {
        this.endpoints = endpoints;
        this.renting = renting;
        this.removals = removals;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(SeatClosingServiceGrpc.getServiceDescriptor())
                .unary(SeatClosingServiceGrpc.getResizePoolMethod(), renting::resize)
                .unary(SeatClosingServiceGrpc.getDeleteNodesMethod(), removals::deleteNodes)
                .unary(SeatClosingServiceGrpc.getUnsubscribeNodesMethod(), removals::unsubscribeNodes)
                .unary(SeatClosingServiceGrpc.getReleaseNodesMethod(), removals::releaseNodes)
                .unary(SeatClosingServiceGrpc.getDeletePoolMethod(), removals::deletePool)
                .unary(SeatClosingServiceGrpc.getUnsubscribePoolMethod(), removals::unsubscribePool)
                .unary(SeatClosingServiceGrpc.getReleasePoolMethod(), removals::releasePool)
                .build();
    }
}
