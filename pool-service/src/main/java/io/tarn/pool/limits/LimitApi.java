package io.tarn.pool.limits;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.api.v1.LimitServiceGrpc;
import io.tarn.kit.api.Endpoints;

@GrpcService
final class LimitApi implements BindableService {
    private final Endpoints endpoints;
    private final Budgets budgets;
    private final Quotas quotas;

    LimitApi(Endpoints endpoints, Budgets budgets, Quotas quotas) {
        this.endpoints = endpoints;
        this.budgets = budgets;
        this.quotas = quotas;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(LimitServiceGrpc.getServiceDescriptor())
                .unary(LimitServiceGrpc.getGetBudgetMethod(), budgets::get)
                .unary(LimitServiceGrpc.getSetBudgetMethod(), budgets::set)
                .unary(LimitServiceGrpc.getListQuotasMethod(), quotas::list)
                .unary(LimitServiceGrpc.getSetQuotaMethod(), quotas::set)
                .build();
    }
}
