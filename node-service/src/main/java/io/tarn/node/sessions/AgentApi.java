package io.tarn.node.sessions;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.agent.v1.AgentServiceGrpc;
import io.tarn.kit.api.Endpoints;
import io.tarn.node.machines.Enrolment;

@GrpcService
final class AgentApi implements BindableService {
    private final Endpoints endpoints;
    private final Enrolment enrolment;
    private final Sessions sessions;

    AgentApi(Endpoints endpoints, Enrolment enrolment, Sessions sessions) {
        this.endpoints = endpoints;
        this.enrolment = enrolment;
        this.sessions = sessions;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(AgentServiceGrpc.getServiceDescriptor())
                .unary(AgentServiceGrpc.getEnrolMethod(), enrolment::enrol)
                .clientStream(AgentServiceGrpc.getConnectMethod(), sessions::connect)
                .build();
    }
}
