package io.tarn.event.audit;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.api.v1.AuditServiceGrpc;
import io.tarn.kit.api.Endpoints;

@GrpcService
final class AuditApi implements BindableService {
    private final Endpoints endpoints;
    private final AuditQueries queries;

    AuditApi(Endpoints endpoints, AuditQueries queries) {
        this.endpoints = endpoints;
        this.queries = queries;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(AuditServiceGrpc.getServiceDescriptor())
                .unary(AuditServiceGrpc.getListAuditRecordsMethod(), (call, request) -> queries.ofProject(request))
                .unary(
                        AuditServiceGrpc.getListPlatformAuditRecordsMethod(),
                        (call, request) -> queries.ofPlatform(request))
                .build();
    }
}
