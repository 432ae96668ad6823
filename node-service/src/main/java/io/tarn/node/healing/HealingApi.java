package io.tarn.node.healing;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.api.v1.HealingServiceGrpc;
import io.tarn.kit.api.Endpoints;

@GrpcService
final class HealingApi implements BindableService {
    private final Endpoints endpoints;
    private final HealingPolicies policies;

    HealingApi(Endpoints endpoints, HealingPolicies policies) {
        this.endpoints = endpoints;
        this.policies = policies;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(HealingServiceGrpc.getServiceDescriptor())
                .unary(HealingServiceGrpc.getGetHealingMethod(), policies::get)
                .unary(HealingServiceGrpc.getUpdateHealingMethod(), policies::update)
                .build();
    }
}
