package io.tarn.pool.costs;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.api.v1.CostServiceGrpc;
import io.tarn.kit.api.Endpoints;

@GrpcService
final class CostApi implements BindableService {
    private final Endpoints endpoints;
    private final Costs costs;
    private final CostExport export;

    CostApi(Endpoints endpoints, Costs costs, CostExport export) {
        this.endpoints = endpoints;
        this.costs = costs;
        this.export = export;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(CostServiceGrpc.getServiceDescriptor())
                .unary(CostServiceGrpc.getListCostsMethod(), costs::ofProject)
                .unary(CostServiceGrpc.getListAllCostsMethod(), costs::ofAll)
                .serverStream(CostServiceGrpc.getExportCostsMethod(), export::ofProject)
                .serverStream(CostServiceGrpc.getExportAllCostsMethod(), export::ofAll)
                .build();
    }
}
