package io.tarn.event.sizing;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.api.v1.SizingServiceGrpc;
import io.tarn.kit.api.Endpoints;

@GrpcService
final class SizingApi implements BindableService {
    private final Endpoints endpoints;
    private final JobUsages usages;
    private final IdleReports reports;

    SizingApi(Endpoints endpoints, JobUsages usages, IdleReports reports) {
        this.endpoints = endpoints;
        this.usages = usages;
        this.reports = reports;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(SizingServiceGrpc.getServiceDescriptor())
                .unary(SizingServiceGrpc.getGetJobUsageMethod(), usages::get)
                .unary(SizingServiceGrpc.getGetIdleReportMethod(), reports::get)
                .build();
    }
}
