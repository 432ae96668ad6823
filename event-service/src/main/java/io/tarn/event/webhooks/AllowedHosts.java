package io.tarn.event.webhooks;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.AllowWebhookHostRequest;
import io.tarn.api.v1.DisallowWebhookHostRequest;
import io.tarn.api.v1.ListWebhookHostsRequest;
import io.tarn.api.v1.ListWebhookHostsResponse;
import io.tarn.api.v1.WebhookHost;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Page;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Idempotency;
import io.tarn.kit.store.Transaction;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;

/** The hosts that a platform-admin lets webhooks go to. */
@Singleton
final class AllowedHosts {
    private final Database database;
    private final Idempotency idempotency;

    AllowedHosts(Database database, Idempotency idempotency) {
        this.database = database;
        this.idempotency = idempotency;
    }

    static Uni<Decision<Destination>> check(Transaction transaction, Destination destination) {
        return transaction
                .select("select host, allow_http from webhook_host where host = $1", destination.host())
                .map(rows -> destination.allowedBy(first(rows)));
    }

    Uni<WebhookHost> allow(Call call, AllowWebhookHostRequest request) {
        String host = Destination.host(request.getHost());
        return idempotency.once(
                call,
                request,
                WebhookHost.parser(),
                transaction ->
                        transaction.select("""
                        insert into webhook_host (host, allow_http) values ($1, $2)
                        on conflict (host) do update set allow_http = excluded.allow_http
                        returning host, allow_http""", host, request.getAllowHttp()).map(rows -> toProto(rows.get(0))));
    }

    Uni<WebhookHost> disallow(Call call, DisallowWebhookHostRequest request) {
        String host = Destination.host(request.getHost());
        return idempotency.once(
                call,
                request,
                WebhookHost.parser(),
                transaction -> transaction
                        .select("delete from webhook_host where host = $1 returning host, allow_http", host)
                        .map(rows -> first(rows).orElseThrow(() -> Refusal.notFound("allowed host", host))));
    }

    Uni<ListWebhookHostsResponse> list(ListWebhookHostsRequest request) {
        Page page = Page.of(request.getPageSize(), request.getPageToken(), "webhook hosts");
        return database.transact(transaction -> transaction.select(
                        "select host, allow_http from webhook_host where host > $1 order by host limit $2",
                        page.afterText(),
                        (long) page.fetchSize()))
                .map(rows -> page.slice(rows, row -> row[0]))
                .map(slice -> ListWebhookHostsResponse.newBuilder()
                        .addAllHosts(slice.map(AllowedHosts::toProto))
                        .setNextPageToken(slice.nextPageToken())
                        .build());
    }

    private static Optional<WebhookHost> first(List<Object[]> rows) {
        return rows.stream().findFirst().map(AllowedHosts::toProto);
    }

    private static WebhookHost toProto(Object[] row) {
        return WebhookHost.newBuilder()
                .setHost((String) row[0])
                .setAllowHttp((Boolean) row[1])
                .build();
    }
}
