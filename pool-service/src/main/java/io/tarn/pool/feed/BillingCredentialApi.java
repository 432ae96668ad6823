package io.tarn.pool.feed;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.BillingCredential;
import io.tarn.api.v1.BillingCredentialServiceGrpc;
import io.tarn.api.v1.ListBillingCredentialsRequest;
import io.tarn.api.v1.ListBillingCredentialsResponse;
import io.tarn.kit.api.Endpoints;
import io.tarn.kit.api.Page;
import io.tarn.kit.events.FeedCredentials;
import io.vertx.mutiny.core.Vertx;
import java.util.concurrent.Callable;

/** These changes pass by the idempotency table, which would keep the passwords in their replies. */
@GrpcService
final class BillingCredentialApi implements BindableService {
    private final Endpoints endpoints;
    private final FeedCredentials credentials;
    private final Vertx vertx;

    BillingCredentialApi(Endpoints endpoints, FeedCredentials credentials, Vertx vertx) {
        this.endpoints = endpoints;
        this.credentials = credentials;
        this.vertx = vertx;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(BillingCredentialServiceGrpc.getServiceDescriptor())
                .unary(
                        BillingCredentialServiceGrpc.getCreateBillingCredentialMethod(),
                        (call, request) -> blocking(() -> credentials.create(request.getName())))
                .unary(
                        BillingCredentialServiceGrpc.getRotateBillingCredentialMethod(),
                        (call, request) -> blocking(() -> credentials.rotate(request.getName())))
                .unary(
                        BillingCredentialServiceGrpc.getRevokeBillingCredentialMethod(),
                        (call, request) -> blocking(() -> credentials.revoke(request.getName())))
                .unary(
                        BillingCredentialServiceGrpc.getListBillingCredentialsMethod(),
                        (call, request) -> blocking(() -> list(request)))
                .build();
    }

    private ListBillingCredentialsResponse list(ListBillingCredentialsRequest request) {
        Page page = Page.of(request.getPageSize(), request.getPageToken(), "billing credentials");
        Page.Slice<BillingCredential> slice = page.slice(
                credentials.list().stream()
                        .filter(credential -> credential.getName().compareTo(page.afterText()) > 0)
                        .toList(),
                BillingCredential::getName);
        return ListBillingCredentialsResponse.newBuilder()
                .addAllBillingCredentials(slice.items())
                .setNextPageToken(slice.nextPageToken())
                .build();
    }

    private <T> Uni<T> blocking(Callable<T> work) {
        return vertx.executeBlocking(work, false);
    }
}
