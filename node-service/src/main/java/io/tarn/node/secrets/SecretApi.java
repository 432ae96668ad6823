package io.tarn.node.secrets;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.DeleteSecretRequest;
import io.tarn.api.v1.ListSecretsRequest;
import io.tarn.api.v1.ListSecretsResponse;
import io.tarn.api.v1.Secret;
import io.tarn.api.v1.SecretServiceGrpc;
import io.tarn.api.v1.SetSecretRequest;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Endpoints;
import io.tarn.kit.api.Page;
import io.tarn.kit.rules.SecretNames;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Idempotency;
import io.tarn.kit.store.Transaction;
import java.util.List;

/** A project's secrets. They are kept here, by the service that talks to agents, so that no event need carry one. */
@GrpcService
final class SecretApi implements BindableService {
    private static final int MOST_VALUE_BYTES = 32 << 10;
    private static final int MOST_A_PROJECT = 1_000;

    private final Endpoints endpoints;
    private final Database database;
    private final Idempotency idempotency;
    private final Seals seals;

    SecretApi(Endpoints endpoints, Database database, Idempotency idempotency, Seals seals) {
        this.endpoints = endpoints;
        this.database = database;
        this.idempotency = idempotency;
        this.seals = seals;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(SecretServiceGrpc.getServiceDescriptor())
                .unary(SecretServiceGrpc.getSetSecretMethod(), this::set)
                .unary(SecretServiceGrpc.getListSecretsMethod(), this::list)
                .unary(SecretServiceGrpc.getDeleteSecretMethod(), this::delete)
                .build();
    }

    private Uni<Secret> set(Call call, SetSecretRequest request) {
        SecretNames.check("name", request.getName());
        if (request.getValue().isEmpty()) {
            throw Refusal.invalid("value", "must not be empty.");
        }
        if (request.getValueBytes().size() > MOST_VALUE_BYTES) {
            throw Refusal.overLimit("bytes in a secret", MOST_VALUE_BYTES);
        }
        String project = request.getProject();
        byte[] sealed = seals.seal(SecretRow.id(project, request.getName()), request.getValue());
        // An idempotency key is stored with a plain digest of its request, against which guesses could be tried.
        SetSecretRequest withoutValue = request.toBuilder()
                .setValue(seals.fingerprint(request.getValue()))
                .build();
        return idempotency.once(call, withoutValue, Secret.parser(), transaction -> {
            SecretRow row = new SecretRow(
                    project, request.getName(), sealed, call.caller().name(), transaction.now());
            return lock(transaction, project)
                    .chain(() -> transaction.execute("delete from secret where id = $1", row.id))
                    .chain(() -> transaction.select("select count(*) from secret where project = $1", project))
                    .invoke(count -> {
                        if ((Long) count.get(0)[0] >= MOST_A_PROJECT) {
                            throw Refusal.overLimit("secrets a project", MOST_A_PROJECT);
                        }
                    })
                    .chain(() -> transaction.insert(List.of(row)))
                    .replaceWith(row.describe());
        });
    }

    private Uni<ListSecretsResponse> list(Call call, ListSecretsRequest request) {
        Page page = Page.of(request.getPageSize(), request.getPageToken(), "secrets", request.getProject());
        return database.read(session -> session.createSelectionQuery(
                                "from SecretRow where project = :project and name > :after order by name",
                                SecretRow.class)
                        .setParameter("project", request.getProject())
                        .setParameter("after", page.afterText())
                        .setMaxResults(page.fetchSize())
                        .getResultList())
                .map(rows -> page.slice(rows, row -> row.name))
                .map(slice -> ListSecretsResponse.newBuilder()
                        .addAllSecrets(slice.map(SecretRow::describe))
                        .setNextPageToken(slice.nextPageToken())
                        .build());
    }

    private Uni<Secret> delete(Call call, DeleteSecretRequest request) {
        return idempotency.once(
                call,
                request,
                Secret.parser(),
                transaction -> lock(transaction, request.getProject())
                        .chain(() -> transaction
                                .session()
                                .get(SecretRow.class, SecretRow.id(request.getProject(), request.getName())))
                        .onItem()
                        .ifNull()
                        .failWith(() -> Refusal.notFound("secret", request.getName()))
                        .call(row -> transaction.delete(List.of(row)))
                        .map(SecretRow::describe));
    }

    private static Uni<Void> lock(Transaction transaction, String project) {
        return transaction.lock("secrets/" + project);
    }
}
