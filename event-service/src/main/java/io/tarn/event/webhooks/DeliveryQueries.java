package io.tarn.event.webhooks;

import com.google.protobuf.Timestamp;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.GetWebhookDeliveryRequest;
import io.tarn.api.v1.ListWebhookDeliveriesRequest;
import io.tarn.api.v1.ListWebhookDeliveriesResponse;
import io.tarn.api.v1.WebhookDelivery;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Page;
import io.tarn.kit.rules.Times;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Transaction;
import jakarta.inject.Singleton;
import java.time.OffsetDateTime;

@Singleton
final class DeliveryQueries {
    private static final String SELECT = """
            select position, id, type, state, attempts, problem, create_time, response_status, last_attempt_time,
                next_attempt_time
            from webhook_delivery where webhook_id = $1
            """;

    private final Database database;

    DeliveryQueries(Database database) {
        this.database = database;
    }

    static Uni<WebhookDelivery> find(Transaction transaction, String webhookId, String id) {
        return transaction
                .select(SELECT + "and id = $2", webhookId, id)
                .map(rows -> toProto(rows.stream().findFirst().orElseThrow(() -> Refusal.notFound("delivery", id))));
    }

    Uni<WebhookDelivery> get(GetWebhookDeliveryRequest request) {
        return database.transact(transaction -> Webhooks.idOf(transaction, request.getProject(), request.getWebhook())
                .chain(webhookId -> find(transaction, webhookId, request.getDelivery())));
    }

    Uni<ListWebhookDeliveriesResponse> list(ListWebhookDeliveriesRequest request) {
        String state = request.getState() == WebhookDelivery.State.STATE_UNSPECIFIED
                ? ""
                : request.getState().name();
        Page page = Page.of(
                request.getPageSize(),
                request.getPageToken(),
                "deliveries",
                request.getProject(),
                request.getWebhook(),
                state);
        return database.transact(transaction -> Webhooks.idOf(transaction, request.getProject(), request.getWebhook())
                        .chain(webhookId -> transaction.select(
                                SELECT + "and position < $2 and $3 in ('', state) order by position desc limit $4",
                                webhookId,
                                page.afterNumber(Long.MAX_VALUE),
                                state,
                                (long) page.fetchSize())))
                .map(rows -> page.slice(rows, row -> row[0]))
                .map(slice -> ListWebhookDeliveriesResponse.newBuilder()
                        .addAllDeliveries(slice.map(DeliveryQueries::toProto))
                        .setNextPageToken(slice.nextPageToken())
                        .build());
    }

    private static WebhookDelivery toProto(Object[] row) {
        WebhookDelivery.Builder delivery = WebhookDelivery.newBuilder()
                .setId((String) row[1])
                .setType((String) row[2])
                .setState(WebhookDelivery.State.valueOf((String) row[3]))
                .setAttempts((Integer) row[4])
                .setProblem((String) row[5])
                .setCreateTime(time(row[6]));
        if (row[7] != null) {
            delivery.setResponseStatus((Integer) row[7]);
        }
        if (row[8] != null) {
            delivery.setLastAttemptTime(time(row[8]));
        }
        if (row[9] != null) {
            delivery.setNextAttemptTime(time(row[9]));
        }
        return delivery.build();
    }

    private static Timestamp time(Object column) {
        return Times.toProto(((OffsetDateTime) column).toInstant());
    }
}
