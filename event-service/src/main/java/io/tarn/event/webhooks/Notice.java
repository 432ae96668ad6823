package io.tarn.event.webhooks;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import io.tarn.api.v1.BillingEvent;
import io.tarn.api.v1.PoolWarning;
import io.tarn.api.v1.WebhookTest;
import io.tarn.kit.Secrets;
import io.tarn.kit.events.Event;
import io.tarn.kit.rules.Times;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Locale;

/**
 * Something that a project's webhooks can be told.
 *
 * @param id the same whenever the same thing is told
 */
record Notice(String id, String project, String type, Instant time, Message data) {
    static final String POOL_WARNING = "pool.warning";
    static final String TEST = "webhook.test";

    private static final JsonFormat.Printer PRINTER =
            JsonFormat.printer().alwaysPrintFieldsWithNoPresence().omittingInsignificantWhitespace();

    static Notice of(Event<BillingEvent> event) {
        BillingEvent billing = event.payload();
        return new Notice(event.id(), billing.getProject(), type(billing.getType()), event.time(), billing);
    }

    static Notice of(PoolWarning warning) {
        return new Notice(
                warning.getPoolId() + "/" + warning.getEvent().getCursor(),
                warning.getProject(),
                POOL_WARNING,
                Times.fromProto(warning.getEvent().getTime()),
                warning);
    }

    static Notice test(String project, String webhook, Instant now) {
        return new Notice(
                Secrets.random(26),
                project,
                TEST,
                now,
                WebhookTest.newBuilder().setProject(project).setWebhook(webhook).build());
    }

    static String type(BillingEvent.Type type) {
        return "billing." + type.name().toLowerCase(Locale.ROOT);
    }

    String deliveryId(String webhookId) {
        return "msg_" + Secrets.digest(webhookId + "/" + id).substring(0, 32);
    }

    /** The body of its deliveries. */
    String payload() {
        try {
            return "{\"type\":\"" + type + "\",\"timestamp\":\"" + time + "\",\"data\":" + PRINTER.print(data) + "}";
        } catch (InvalidProtocolBufferException e) {
            throw new UncheckedIOException(e);
        }
    }
}
