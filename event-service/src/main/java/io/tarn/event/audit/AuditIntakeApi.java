package io.tarn.event.audit;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.internal.v1.AuditIntakeServiceGrpc;
import io.tarn.kit.api.Endpoints;

@GrpcService
final class AuditIntakeApi implements BindableService {
    private final Endpoints endpoints;
    private final AuditTrail trail;

    AuditIntakeApi(Endpoints endpoints, AuditTrail trail) {
        this.endpoints = endpoints;
        this.trail = trail;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(AuditIntakeServiceGrpc.getServiceDescriptor())
                .unary(AuditIntakeServiceGrpc.getRecordAuditMethod(), (call, request) -> trail.publish(request))
                .build();
    }
}
