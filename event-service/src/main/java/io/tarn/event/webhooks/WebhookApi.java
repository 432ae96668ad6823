package io.tarn.event.webhooks;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.api.v1.WebhookServiceGrpc;
import io.tarn.kit.api.Endpoints;

@GrpcService
final class WebhookApi implements BindableService {
    private final Endpoints endpoints;
    private final Webhooks webhooks;
    private final DeliveryQueries deliveries;

    WebhookApi(Endpoints endpoints, Webhooks webhooks, DeliveryQueries deliveries) {
        this.endpoints = endpoints;
        this.webhooks = webhooks;
        this.deliveries = deliveries;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(WebhookServiceGrpc.getServiceDescriptor())
                .unary(WebhookServiceGrpc.getCreateWebhookMethod(), webhooks::create)
                .unary(WebhookServiceGrpc.getListWebhooksMethod(), (call, request) -> webhooks.list(request))
                .unary(WebhookServiceGrpc.getDeleteWebhookMethod(), webhooks::delete)
                .unary(WebhookServiceGrpc.getTestWebhookMethod(), webhooks::test)
                .unary(WebhookServiceGrpc.getListWebhookDeliveriesMethod(), (call, request) -> deliveries.list(request))
                .unary(WebhookServiceGrpc.getGetWebhookDeliveryMethod(), (call, request) -> deliveries.get(request))
                .build();
    }
}
