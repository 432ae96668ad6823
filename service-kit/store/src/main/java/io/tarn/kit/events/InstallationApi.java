package io.tarn.kit.events;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.api.v1.InstallationServiceGrpc;
import io.tarn.kit.api.Endpoints;

/** Each service answers for itself. The gateway chooses the one that a request names, and keeps the audit record. */
@GrpcService
final class InstallationApi implements BindableService {
    private final Endpoints endpoints;
    private final ServiceReports reports;
    private final DeadLetters letters;

    InstallationApi(Endpoints endpoints, ServiceReports reports, DeadLetters letters) {
        this.endpoints = endpoints;
        this.reports = reports;
        this.letters = letters;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(InstallationServiceGrpc.getServiceDescriptor())
                .unary(InstallationServiceGrpc.getGetServiceReportMethod(), (call, request) -> reports.report())
                .unary(InstallationServiceGrpc.getListDeadLettersMethod(), (call, request) -> letters.list(request))
                .unary(InstallationServiceGrpc.getGetDeadLetterMethod(), (call, request) -> letters.get(request))
                .unary(InstallationServiceGrpc.getReplayDeadLetterMethod(), (call, request) -> letters.replay(request))
                .unary(
                        InstallationServiceGrpc.getDiscardDeadLetterMethod(),
                        (call, request) -> letters.discard(request))
                .build();
    }
}
