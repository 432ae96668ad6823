package io.tarn.event.webhooks;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.api.v1.WebhookHostServiceGrpc;
import io.tarn.kit.api.Endpoints;

@GrpcService
final class WebhookHostApi implements BindableService {
    private final Endpoints endpoints;
    private final AllowedHosts hosts;

    WebhookHostApi(Endpoints endpoints, AllowedHosts hosts) {
        this.endpoints = endpoints;
        this.hosts = hosts;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(WebhookHostServiceGrpc.getServiceDescriptor())
                .unary(WebhookHostServiceGrpc.getAllowWebhookHostMethod(), hosts::allow)
                .unary(WebhookHostServiceGrpc.getDisallowWebhookHostMethod(), hosts::disallow)
                .unary(WebhookHostServiceGrpc.getListWebhookHostsMethod(), (call, request) -> hosts.list(request))
                .build();
    }
}
