package io.tarn.event.usage;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.api.v1.UsageServiceGrpc;
import io.tarn.kit.api.Endpoints;

@GrpcService
final class UsageApi implements BindableService {
    private final Endpoints endpoints;
    private final UsageQueries queries;

    UsageApi(Endpoints endpoints, UsageQueries queries) {
        this.endpoints = endpoints;
        this.queries = queries;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(UsageServiceGrpc.getServiceDescriptor())
                .unary(UsageServiceGrpc.getListReadingsMethod(), queries::listReadings)
                .unary(UsageServiceGrpc.getQueryPoolUsageMethod(), queries::ofPool)
                .unary(UsageServiceGrpc.getQueryProjectUsageMethod(), (call, request) -> queries.ofProject(request))
                .build();
    }
}
