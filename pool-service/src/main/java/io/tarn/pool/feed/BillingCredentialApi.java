package io.tarn.pool.feed;

import com.google.protobuf.Message;
import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.AuditRecord;
import io.tarn.api.v1.AuditRecorded;
import io.tarn.api.v1.BillingCredential;
import io.tarn.api.v1.BillingCredentialServiceGrpc;
import io.tarn.api.v1.ListBillingCredentialsRequest;
import io.tarn.api.v1.ListBillingCredentialsResponse;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Endpoints;
import io.tarn.kit.api.Page;
import io.tarn.kit.audit.AuditRecords;
import io.tarn.kit.events.FeedCredentials;
import io.tarn.kit.store.Database;
import io.vertx.mutiny.core.Vertx;
import java.util.concurrent.Callable;

/** These changes pass by the idempotency table, which would keep the passwords in their replies. */
@GrpcService
final class BillingCredentialApi implements BindableService {
    private final Endpoints endpoints;
    private final FeedCredentials credentials;
    private final Database database;
    private final Vertx vertx;

    BillingCredentialApi(Endpoints endpoints, FeedCredentials credentials, Database database, Vertx vertx) {
        this.endpoints = endpoints;
        this.credentials = credentials;
        this.database = database;
        this.vertx = vertx;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(BillingCredentialServiceGrpc.getServiceDescriptor())
                .unary(
                        BillingCredentialServiceGrpc.getCreateBillingCredentialMethod(),
                        (call, request) -> change(call, request, () -> credentials.create(request.getName())))
                .unary(
                        BillingCredentialServiceGrpc.getRotateBillingCredentialMethod(),
                        (call, request) -> change(call, request, () -> credentials.rotate(request.getName())))
                .unary(
                        BillingCredentialServiceGrpc.getRevokeBillingCredentialMethod(),
                        (call, request) -> change(call, request, () -> credentials.revoke(request.getName())))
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

    /** Kafka and the database share no transaction, so the audit record follows; the password waits for it. */
    private Uni<BillingCredential> change(Call call, Message request, Callable<BillingCredential> work) {
        return blocking(work)
                .chain(credential -> database.transact(transaction -> {
                    AuditRecord record = AuditRecords.done(call, request, credential, transaction.now());
                    transaction.raise(
                            AuditRecords.key(record),
                            AuditRecorded.newBuilder().addRecords(record).build(),
                            call.trace());
                    return Uni.createFrom().item(credential);
                }));
    }

    private <T> Uni<T> blocking(Callable<T> work) {
        return vertx.executeBlocking(work, false);
    }
}
