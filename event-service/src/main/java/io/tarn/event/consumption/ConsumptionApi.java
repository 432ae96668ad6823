package io.tarn.event.consumption;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.api.v1.ConsumptionServiceGrpc;
import io.tarn.kit.api.Endpoints;

@GrpcService
final class ConsumptionApi implements BindableService {
    private final Endpoints endpoints;
    private final ConsumptionQueries queries;

    ConsumptionApi(Endpoints endpoints, ConsumptionQueries queries) {
        this.endpoints = endpoints;
        this.queries = queries;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(ConsumptionServiceGrpc.getServiceDescriptor())
                .unary(ConsumptionServiceGrpc.getListProjectConsumptionMethod(), queries::listProjects)
                .unary(
                        ConsumptionServiceGrpc.getRankJobConsumptionMethod(),
                        (call, request) -> queries.rankJobs(request))
                .build();
    }
}
