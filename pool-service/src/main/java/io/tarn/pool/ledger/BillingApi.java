package io.tarn.pool.ledger;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.api.v1.BillingServiceGrpc;
import io.tarn.kit.api.Endpoints;

@GrpcService
final class BillingApi implements BindableService {
    private final Endpoints endpoints;
    private final LedgerQueries queries;

    BillingApi(Endpoints endpoints, LedgerQueries queries) {
        this.endpoints = endpoints;
        this.queries = queries;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(BillingServiceGrpc.getServiceDescriptor())
                .unary(BillingServiceGrpc.getListChargesMethod(), queries::charges)
                .unary(BillingServiceGrpc.getListOrdersMethod(), queries::orders)
                .unary(BillingServiceGrpc.getGetOrderMethod(), queries::order)
                .unary(BillingServiceGrpc.getListBillingEventsMethod(), queries::events)
                .build();
    }
}
