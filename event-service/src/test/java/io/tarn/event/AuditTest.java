package io.tarn.event;

import static io.tarn.api.v1.AuditRecord.Outcome.DONE;
import static io.tarn.api.v1.AuditRecord.Outcome.REFUSED;
import static io.tarn.kit.testing.Patience.until;
import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.protobuf.util.Timestamps;
import io.grpc.Channel;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.AllowWebhookHostRequest;
import io.tarn.api.v1.AuditRecord;
import io.tarn.api.v1.AuditRecorded;
import io.tarn.api.v1.AuditServiceGrpc;
import io.tarn.api.v1.CreateWebhookRequest;
import io.tarn.api.v1.DeleteWebhookRequest;
import io.tarn.api.v1.ListAuditRecordsRequest;
import io.tarn.api.v1.ListAuditRecordsResponse;
import io.tarn.api.v1.ListPlatformAuditRecordsRequest;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.WebhookHostServiceGrpc;
import io.tarn.api.v1.WebhookServiceGrpc;
import io.tarn.contracts.Headers;
import io.tarn.internal.v1.AuditIntakeServiceGrpc;
import io.tarn.internal.v1.RecordAuditRequest;
import io.tarn.kit.api.Trace;
import io.tarn.kit.testing.RealServers;
import io.tarn.kit.testing.ServiceProbe;
import io.tarn.kit.testing.TestServers;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(RealServers.class)
class AuditTest {
    @TestHTTPResource
    URL url;

    private final String project = TestServers.uniqueName("lab");
    private ServiceProbe probe;
    private Channel admin;
    private AuditServiceGrpc.AuditServiceBlockingStub audit;

    @BeforeEach
    void connect() {
        probe = ServiceProbe.of(url);
        admin = probe.as(TestServers.shared().platformAdminToken());
        audit = AuditServiceGrpc.newBlockingStub(admin);
    }

    @Test
    void aChangeIsRecordedOnceInItsOwnTrailWithoutItsSecrets() {
        // No event of this project's is published, so nothing is sent to the host.
        String host = project + ".invalid";
        WebhookHostServiceGrpc.newBlockingStub(admin)
                .allowWebhookHost(
                        AllowWebhookHostRequest.newBuilder().setHost(host).build());
        Trace trace = Trace.start();
        var webhooks = WebhookServiceGrpc.newBlockingStub(admin);
        var keyed = WebhookServiceGrpc.newBlockingStub(ServiceProbe.with(
                ServiceProbe.with(admin, Headers.IDEMPOTENCY_KEY, "one"), Headers.TRACEPARENT, trace.traceparent()));
        CreateWebhookRequest create = CreateWebhookRequest.newBuilder()
                .setProject(project)
                .setName("ops")
                .setUrl("https://" + host + "/hidden-token")
                .build();
        String secret = keyed.createWebhook(create).getSecret();
        keyed.createWebhook(create);
        assertThat(reasonOf(() -> webhooks.createWebhook(create))).isEqualTo(Reason.ALREADY_EXISTS);
        webhooks.deleteWebhook(DeleteWebhookRequest.newBuilder()
                .setProject(project)
                .setWebhook("ops")
                .build());

        until(() -> list(listing().setMethod("DeleteWebhook")), found -> !found.isEmpty());
        List<AuditRecord> records = list(listing());
        assertThat(records)
                .map(AuditRecord::getMethod, AuditRecord::getTarget, AuditRecord::getOutcome)
                .containsExactly(tuple("DeleteWebhook", "ops", DONE), tuple("CreateWebhook", "ops", DONE));
        assertThat(records.get(1).getTraceId()).isEqualTo(trace.id());
        assertThat(records.toString()).contains(host).doesNotContain(secret, "hidden-token");
        until(
                () -> audit.listPlatformAuditRecords(ListPlatformAuditRecordsRequest.newBuilder()
                                .setMethod("AllowWebhookHost")
                                .build())
                        .getAuditRecordsList(),
                found -> found.stream().anyMatch(record -> record.getTarget().equals(host)));
    }

    @Test
    void recordsAreListedNewestFirstInPagesAndFiltered() {
        probe.tell(
                project,
                AuditRecorded.newBuilder()
                        .addRecords(record("a", 3, "ann", "SubmitJob").setPool("train"))
                        .addRecords(record("b", 1, "bob", "DeletePool").setPool("train"))
                        .addRecords(record("c", 3, "ann", "SubmitJob").setOutcome(REFUSED))
                        .addRecords(record("d", 2, "o'hara", "SetBudget"))
                        .addRecords(record("e", 9, "ann", "SetBudget").setProject(project + "-other")));
        until(() -> list(listing()), all -> !all.isEmpty());

        List<AuditRecord> paged = new ArrayList<>();
        ListAuditRecordsRequest.Builder next = listing().setPageSize(1);
        do {
            ListAuditRecordsResponse page = audit.listAuditRecords(next.build());
            paged.addAll(page.getAuditRecordsList());
            next.setPageToken(page.getNextPageToken());
        } while (!next.getPageToken().isEmpty());

        assertThat(paged).map(AuditRecord::getTarget).containsExactly("c", "a", "d", "b");
        assertThat(targets(listing().setUser("o'hara"))).containsExactly("d");
        assertThat(targets(listing().setMethod("SubmitJob"))).containsExactly("c", "a");
        assertThat(targets(listing().setPool("train").setOutcome(DONE))).containsExactly("a", "b");
        assertThat(targets(listing().setOutcome(REFUSED))).containsExactly("c");
        assertThat(targets(listing().setOmitSubmissions(true))).containsExactly("c", "d", "b");
        assertThat(targets(listing().setStartTime(Timestamps.fromMillis(2001)).setEndTime(Timestamps.fromMillis(3001))))
                .containsExactly("d");
        String token = audit.listAuditRecords(listing().setPageSize(1).build()).getNextPageToken();
        assertThat(reasonOf(() -> list(listing().setUser("ann").setPageToken(token))))
                .isEqualTo(Reason.INVALID_PAGE_TOKEN);
    }

    @Test
    void onlyTheGatewayHandsRecordsInAndARepeatIsListedOnce() {
        var gateway = AuditIntakeServiceGrpc.newBlockingStub(
                probe.as(TestServers.shared().gatewayToken()));
        RecordAuditRequest first = RecordAuditRequest.newBuilder()
                .addRecords(record("a", 1, "ann", "SetMember"))
                .build();

        assertThat(reasonOf(() -> AuditIntakeServiceGrpc.newBlockingStub(admin).recordAudit(first)))
                .isEqualTo(Reason.PERMISSION_DENIED);
        gateway.recordAudit(first);
        gateway.recordAudit(
                first.toBuilder().addRecords(record("b", 2, "ann", "SetMember")).build());

        assertThat(until(() -> targets(listing()), all -> all.contains("b"))).containsExactly("b", "a");
    }

    private AuditRecord.Builder record(String target, int second, String user, String method) {
        return AuditRecord.newBuilder()
                .setId(UUID.randomUUID().toString())
                .setTime(Timestamps.fromMillis(second * 1000L + 1))
                .setProject(project)
                .setUser(user)
                .setMethod(method)
                .setTarget(target)
                .setOutcome(DONE)
                .setTraceId(Trace.start().id());
    }

    private ListAuditRecordsRequest.Builder listing() {
        return ListAuditRecordsRequest.newBuilder().setProject(project);
    }

    private List<AuditRecord> list(ListAuditRecordsRequest.Builder request) {
        return audit.listAuditRecords(request.build()).getAuditRecordsList();
    }

    private List<String> targets(ListAuditRecordsRequest.Builder request) {
        return list(request).stream().map(AuditRecord::getTarget).toList();
    }
}
