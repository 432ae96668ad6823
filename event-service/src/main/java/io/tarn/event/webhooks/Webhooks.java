package io.tarn.event.webhooks;

import static java.time.ZoneOffset.UTC;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.BillingEvent;
import io.tarn.api.v1.CreateWebhookRequest;
import io.tarn.api.v1.DeleteWebhookRequest;
import io.tarn.api.v1.ListWebhooksRequest;
import io.tarn.api.v1.ListWebhooksResponse;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.TestWebhookRequest;
import io.tarn.api.v1.Webhook;
import io.tarn.api.v1.WebhookDelivery;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Page;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.rules.Names;
import io.tarn.kit.rules.Times;
import io.tarn.kit.store.Blobs;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Idempotency;
import io.tarn.kit.store.Transaction;
import io.vertx.core.buffer.Buffer;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** What owners do with a project's webhooks. */
@Singleton
final class Webhooks {
    private static final int MOST_A_PROJECT = 10;
    private static final int MOST_TESTS_A_MINUTE = 10;
    private static final List<BillingEvent.Type> WARNINGS = List.of(
            BillingEvent.Type.TERM_EXPIRING,
            BillingEvent.Type.TERM_EXPIRED,
            BillingEvent.Type.TERM_FROZEN,
            BillingEvent.Type.RELEASE_DUE,
            BillingEvent.Type.BUDGET_WARNING);

    private final Database database;
    private final Idempotency idempotency;
    private final DeliveryQueue queue;

    Webhooks(Database database, Idempotency idempotency, DeliveryQueue queue) {
        this.database = database;
        this.idempotency = idempotency;
        this.queue = queue;
    }

    static Uni<String> idOf(Transaction transaction, String project, String name) {
        return transaction
                .select("select id from webhook where project = $1 and name = $2", project, name)
                .map(rows -> (String) only(rows, name)[0]);
    }

    Uni<Webhook> create(Call call, CreateWebhookRequest request) {
        Destination destination = Destination.parse(request.getUrl());
        Webhook.Builder webhook = Webhook.newBuilder()
                .setName(Names.label("name", request.getName(), 1, 32))
                .setUrl(request.getUrl())
                .setHost(destination.host())
                .addAllEventTypes(eventTypes(request))
                .setPoolWarnings(request.getPoolWarnings());
        return idempotency.once(
                call,
                request,
                Webhook.parser(),
                transaction -> AllowedHosts.check(transaction, destination)
                        .map(Decision::orThrow)
                        .chain(() -> lock(transaction, request.getProject()))
                        .chain(() -> requireRoom(transaction, request.getProject(), request.getName()))
                        .chain(() -> insert(
                                transaction,
                                request.getProject(),
                                webhook.setCreateTime(Times.toProto(transaction.now()))
                                        .build())));
    }

    Uni<ListWebhooksResponse> list(ListWebhooksRequest request) {
        Page page = Page.of(request.getPageSize(), request.getPageToken(), "webhooks", request.getProject());
        return database.transact(transaction -> transaction.select(
                        "select body, disabled from webhook where project = $1 and name > $2 order by name",
                        request.getProject(),
                        page.afterText()))
                .map(rows -> page.slice(rows.stream().map(Webhooks::toProto).toList(), Webhook::getName))
                .map(slice -> ListWebhooksResponse.newBuilder()
                        .addAllWebhooks(slice.items())
                        .setNextPageToken(slice.nextPageToken())
                        .build());
    }

    Uni<Webhook> delete(Call call, DeleteWebhookRequest request) {
        return idempotency.once(
                call,
                request,
                Webhook.parser(),
                transaction -> lock(transaction, request.getProject())
                        .chain(() -> transaction.select(
                                "delete from webhook where project = $1 and name = $2 returning body, disabled",
                                request.getProject(),
                                request.getWebhook()))
                        .map(rows -> toProto(only(rows, request.getWebhook()))));
    }

    Uni<WebhookDelivery> test(Call call, TestWebhookRequest request) {
        return idempotency.once(call, request, WebhookDelivery.parser(), transaction -> {
            Notice notice = Notice.test(request.getProject(), request.getWebhook(), transaction.now());
            return lock(transaction, request.getProject())
                    .chain(() -> idOf(transaction, request.getProject(), request.getWebhook()))
                    .call(id -> requireFewTests(transaction, id))
                    .call(id -> queue.add(transaction, id, notice))
                    .chain(id -> DeliveryQueries.find(transaction, id, notice.deliveryId(id)));
        });
    }

    private static List<BillingEvent.Type> eventTypes(CreateWebhookRequest request) {
        List<BillingEvent.Type> asked = request.getEventTypesList();
        if (asked.contains(BillingEvent.Type.TYPE_UNSPECIFIED)) {
            throw Refusal.invalid("eventTypes", "must each be a type of billing event, such as TERM_EXPIRING.");
        }
        return asked.isEmpty() && !request.getPoolWarnings()
                ? WARNINGS
                : asked.stream().distinct().sorted().toList();
    }

    private static Uni<Void> lock(Transaction transaction, String project) {
        return transaction.lock("webhooks/" + project);
    }

    private static Uni<?> requireRoom(Transaction transaction, String project, String name) {
        return transaction
                .select("select name from webhook where project = $1", project)
                .invoke(rows -> {
                    if (rows.stream().anyMatch(row -> row[0].equals(name))) {
                        throw new Refusal(
                                        Reason.ALREADY_EXISTS,
                                        "There is already a webhook " + Refusal.quote(name) + ".")
                                .with("webhook", name);
                    }
                    if (rows.size() >= MOST_A_PROJECT) {
                        throw Refusal.overLimit("webhooks a project", MOST_A_PROJECT);
                    }
                });
    }

    private static Uni<?> requireFewTests(Transaction transaction, String id) {
        return transaction
                .select(
                        "select count(*) from webhook_delivery where webhook_id = $1 and type = $2 and create_time > $3",
                        id,
                        Notice.TEST,
                        transaction.now().minusSeconds(60).atOffset(UTC))
                .invoke(rows -> {
                    if ((Long) rows.get(0)[0] >= MOST_TESTS_A_MINUTE) {
                        throw new Refusal(
                                        Reason.RATE_LIMITED,
                                        "The limit is " + MOST_TESTS_A_MINUTE + " tests of a webhook a minute.")
                                .with("limit", MOST_TESTS_A_MINUTE);
                    }
                });
    }

    private static Uni<Webhook> insert(Transaction transaction, String project, Webhook webhook) {
        String secret = Signatures.newSecret();
        String[] types = Stream.concat(
                        webhook.getEventTypesList().stream().map(Notice::type),
                        webhook.getPoolWarnings() ? Stream.of(Notice.POOL_WARNING) : Stream.empty())
                .toArray(String[]::new);
        return transaction
                .execute(
                        """
                        insert into webhook (id, project, name, url, types, secret, disabled, busy_until, body)
                        values ($1, $2, $3, $4, $5, $6, false, $7, $8)""",
                        UUID.randomUUID().toString(),
                        project,
                        webhook.getName(),
                        webhook.getUrl(),
                        types,
                        secret,
                        transaction.now().atOffset(UTC),
                        Buffer.buffer(webhook.toByteArray()))
                .replaceWith(webhook.toBuilder().setSecret(secret).build());
    }

    private static Object[] only(List<Object[]> rows, String name) {
        return rows.stream().findFirst().orElseThrow(() -> Refusal.notFound("webhook", name));
    }

    private static Webhook toProto(Object[] row) {
        return Blobs.read(Webhook.parser(), ((Buffer) row[0]).getBytes()).toBuilder()
                .setDisabled((Boolean) row[1])
                .build();
    }
}
