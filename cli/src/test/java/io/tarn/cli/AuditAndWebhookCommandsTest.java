package io.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.AuditRecord;
import io.tarn.api.v1.AuditServiceGrpc;
import io.tarn.api.v1.BillingEvent;
import io.tarn.api.v1.CreateWebhookRequest;
import io.tarn.api.v1.ListAuditRecordsRequest;
import io.tarn.api.v1.ListAuditRecordsResponse;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.Webhook;
import io.tarn.api.v1.WebhookDelivery;
import io.tarn.api.v1.WebhookServiceGrpc;
import java.util.Collections;
import org.junit.jupiter.api.Test;

class AuditAndWebhookCommandsTest extends CommandTest {
    @Test
    void auditShowsTheNewestHundredWithOthersTextMadeHarmless() {
        AuditRecord record = AuditRecord.newBuilder()
                .setPool("\u001b[2J")
                .setOutcome(AuditRecord.Outcome.REFUSED)
                .setReason(Reason.LAST_NODE)
                .build();
        server.answer(
                AuditServiceGrpc.getListAuditRecordsMethod(),
                request -> ListAuditRecordsResponse.newBuilder()
                        .addAllAuditRecords(Collections.nCopies(request.getPageSize(), record))
                        .setNextPageToken("more")
                        .build());

        Result result = tarn("audit --outcome refused --since 1h");

        assertThat(result.out()).hasLineCount(101).contains("LAST_NODE").doesNotContain("\u001b");
        assertThat(result.err()).contains("--limit");
        ListAuditRecordsRequest asked =
                server.requests(ListAuditRecordsRequest.class).get(0);
        assertThat(asked.getOutcome()).isEqualTo(AuditRecord.Outcome.REFUSED);
        assertThat(asked.getStartTime().getSeconds()).isEqualTo(now.get().getEpochSecond() - 3600);
        assertThat(tarn("audit --platform --pool train").exitCode()).isEqualTo(2);
    }

    @Test
    void createSendsTheChosenEventsAndShowsTheSecret() {
        server.answer(
                WebhookServiceGrpc.getCreateWebhookMethod(),
                request -> Webhook.newBuilder().setSecret("whsec_abc").build());

        assertThat(tarn("webhook create ops --url https://hooks.example --event charged,TERM_EXPIRED")
                        .out())
                .contains("whsec_abc");
        assertThat(server.requests(CreateWebhookRequest.class).get(0).getEventTypesList())
                .containsExactly(BillingEvent.Type.CHARGED, BillingEvent.Type.TERM_EXPIRED);
    }

    @Test
    void aTestFailsIfItsDeliveryDoesOrNeverGetsItsTurn() {
        WebhookDelivery pending = WebhookDelivery.newBuilder()
                .setState(WebhookDelivery.State.PENDING)
                .build();
        server.answer(WebhookServiceGrpc.getTestWebhookMethod(), request -> pending);
        server.answer(
                WebhookServiceGrpc.getGetWebhookDeliveryMethod(),
                request -> pending.toBuilder()
                        .setState(WebhookDelivery.State.FAILED)
                        .setProblem("The receiver answered 500.")
                        .build());

        Result failed = tarn("webhook test ops");
        server.answer(WebhookServiceGrpc.getGetWebhookDeliveryMethod(), request -> pending);
        onSleep = () -> now.updateAndGet(time -> time.plusSeconds(20));
        Result waiting = tarn("webhook test ops");

        assertThat(failed.exitCode()).isEqualTo(1);
        assertThat(failed.err()).contains("The receiver answered 500.");
        assertThat(waiting.exitCode()).isEqualTo(1);
        assertThat(waiting.err()).contains("still waits");
    }
}
