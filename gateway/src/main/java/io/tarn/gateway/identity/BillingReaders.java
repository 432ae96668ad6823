package io.tarn.gateway.identity;

import static io.tarn.gateway.identity.AccountNames.BILLING_READER_PREFIX;
import static io.tarn.gateway.identity.Keycloak.path;

import io.tarn.api.v1.CreateBillingReaderRequest;
import io.tarn.api.v1.DeleteBillingReaderRequest;
import io.tarn.api.v1.ListBillingReadersRequest;
import io.tarn.api.v1.ListBillingReadersResponse;
import io.tarn.api.v1.ServiceAccount;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Page;
import io.vertx.core.json.JsonArray;
import jakarta.inject.Singleton;
import java.time.Clock;

/** The service accounts that hold the realm role billing-reader, and can join no project. Every method blocks. */
@Singleton
final class BillingReaders {
    private final Keycloak keycloak;
    private final Clients clients;
    private final Clock clock;

    BillingReaders(Keycloak keycloak, Clients clients, Clock clock) {
        this.keycloak = keycloak;
        this.clients = clients;
        this.clock = clock;
    }

    ServiceAccount create(Call call, CreateBillingReaderRequest request) {
        return clients.create(
                        BILLING_READER_PREFIX,
                        request.getName(),
                        Stamp.of(call, request, clock.instant()),
                        user -> keycloak.add(
                                path("/users/%s/role-mappings/realm", user),
                                JsonArray.of(keycloak.get("/roles/billing-reader"))))
                .build();
    }

    ListBillingReadersResponse list(ListBillingReadersRequest request) {
        Page page = Page.of(request.getPageSize(), request.getPageToken(), "billing readers");
        Page.Slice<String> slice = Listings.byName(page, clients.names(BILLING_READER_PREFIX));
        return ListBillingReadersResponse.newBuilder()
                .addAllBillingReaders(slice.map(this::account))
                .setNextPageToken(slice.nextPageToken())
                .build();
    }

    ServiceAccount delete(DeleteBillingReaderRequest request) {
        clients.delete(BILLING_READER_PREFIX, request.getName());
        return account(request.getName());
    }

    private ServiceAccount account(String name) {
        return clients.describe(BILLING_READER_PREFIX, name).build();
    }
}
