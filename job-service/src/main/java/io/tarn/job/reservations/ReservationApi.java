package io.tarn.job.reservations;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.api.v1.ReservationServiceGrpc;
import io.tarn.kit.api.Endpoints;

@GrpcService
final class ReservationApi implements BindableService {
    private final Endpoints endpoints;
    private final Reservations reservations;

    ReservationApi(Endpoints endpoints, Reservations reservations) {
        this.endpoints = endpoints;
        this.reservations = reservations;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(ReservationServiceGrpc.getServiceDescriptor())
                .unary(ReservationServiceGrpc.getCreateReservationMethod(), reservations::create)
                .unary(ReservationServiceGrpc.getListReservationsMethod(), reservations::list)
                .unary(ReservationServiceGrpc.getGetReservationMethod(), reservations::get)
                .unary(ReservationServiceGrpc.getDeleteReservationMethod(), reservations::delete)
                .build();
    }
}
