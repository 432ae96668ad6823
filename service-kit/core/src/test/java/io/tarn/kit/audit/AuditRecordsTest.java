package io.tarn.kit.audit;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.FieldMask;
import io.tarn.api.v1.AuditRecord;
import io.tarn.api.v1.Billing;
import io.tarn.api.v1.CreatePoolRequest;
import io.tarn.api.v1.DeleteNodesResponse;
import io.tarn.api.v1.DrainNodesRequest;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.Money;
import io.tarn.api.v1.Operation;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolResource;
import io.tarn.api.v1.Queue;
import io.tarn.api.v1.QueueSettings;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.api.v1.UnsubscribeNodesRequest;
import io.tarn.api.v1.UpdateQueueRequest;
import io.tarn.internal.v1.UnsubscribeNodesCommand;
import io.tarn.kit.access.Caller;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Trace;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class AuditRecordsTest {
    private static final Call CALL = new Call(
            "tarn.internal.v1.SeatClosingService/UnsubscribeNodes",
            Caller.of("id-1", "ann", List.of(), List.of(), Instant.MAX),
            Trace.start(),
            Optional.empty(),
            Optional.empty());

    @Test
    void anInternalCommandIsRecordedAsThePublicCallWithItsRefund() {
        UnsubscribeNodesCommand.Builder command = UnsubscribeNodesCommand.newBuilder();
        command.getRequestBuilder()
                .setProject("lab")
                .setPool("train")
                .addNodes("n1")
                .setForce(true);
        DeleteNodesResponse reply = DeleteNodesResponse.newBuilder()
                .setRefund(Money.newBuilder().setAmount("446.17").setCurrency("USD"))
                .build();

        AuditRecord record = AuditRecords.done(CALL, command.build(), reply, Instant.EPOCH);

        assertThat(List.of(record.getProject(), record.getUser(), record.getMethod(), record.getPool()))
                .containsExactly("lab", "ann", "UnsubscribeNodes", "train");
        assertThat(record.getNodesList()).containsExactly("n1");
        assertThat(record.getDetailsMap()).isEqualTo(Map.of("force", "true", "refund", "446.17 USD"));
        assertThat(AuditRecords.onlyValidates(command.build())).isFalse();
        command.getRequestBuilder().setValidateOnly(true);
        assertThat(AuditRecords.onlyValidates(command.build())).isTrue();
    }

    @Test
    void aNewPoolIsRecordedWithWhatWasBought() {
        CreatePoolRequest request = CreatePoolRequest.newBuilder()
                .setName("train")
                .addResources(PoolResource.newBuilder().setFlavor("a100").setCount(2))
                .setBilling(Billing.newBuilder().setMode(Billing.Mode.PREPAID).setMonths(3))
                .putTags("team", "vision")
                .build();

        AuditRecord record = AuditRecords.done(CALL, request, Pool.getDefaultInstance(), Instant.EPOCH);

        assertThat(record.getPool()).isEqualTo("train");
        assertThat(record.getDetailsMap())
                .isEqualTo(Map.of(
                        "resources", "flavor=a100 count=2", "billing", "mode=PREPAID months=3", "tags", "team=vision"));
    }

    @Test
    void aJobsCommandEnvironmentAndFolderStayOut() {
        SubmitJobRequest request = SubmitJobRequest.newBuilder()
                .addCommand("hidden")
                .putEnvironment("hidden", "hidden")
                .setWorkdir("hidden")
                .build();
        Job reply = Job.newBuilder().setId("job-1").addCommand("hidden").build();

        AuditRecord record = AuditRecords.done(CALL, request, reply, Instant.EPOCH);

        assertThat(record.getTarget()).isEqualTo("job-1");
        assertThat(record.toString()).doesNotContain("hidden");
    }

    @Test
    void aRefusedRequestOfAnySizeMakesASmallRecordWithNoNul() {
        UnsubscribeNodesRequest request = UnsubscribeNodesRequest.newBuilder()
                .setPool("a\0" + "x".repeat(100_000))
                .addAllNodes(Collections.nCopies(1_000, "n".repeat(1_000)))
                .build();

        AuditRecord record =
                AuditRecords.notDone(CALL, request, AuditRecord.Outcome.REFUSED, Reason.NOT_FOUND, Instant.EPOCH);

        assertThat(record.getSerializedSize()).isLessThan(10_000);
        assertThat(record.getPool()).hasSize(80).doesNotContain("\0");
        assertThat(record.getDetailsMap()).containsEntry("moreNodes", "900");
    }

    @Test
    void anOperationIsAboutItsNodesAndGivesItsId() {
        AuditRecord record = AuditRecords.done(
                CALL,
                DrainNodesRequest.newBuilder().addNodes("gpu-1").build(),
                Operation.newBuilder().setId("op").build(),
                Instant.EPOCH);

        assertThat(record.getTarget()).isEmpty();
        assertThat(record.getNodesList()).containsExactly("gpu-1");
        assertThat(record.getDetailsMap()).isEqualTo(Map.of("operation", "op"));
    }

    @Test
    void aChangeToAQueueIsRecordedWithItsSettings() {
        UpdateQueueRequest request = UpdateQueueRequest.newBuilder()
                .setQueue("fast")
                .setSettings(QueueSettings.newBuilder().setWeight(3))
                .setUpdateMask(FieldMask.newBuilder().addPaths("weight").addPaths("limit.gpu"))
                .build();

        AuditRecord record = AuditRecords.done(CALL, request, Queue.getDefaultInstance(), Instant.EPOCH);

        assertThat(record.getTarget()).isEqualTo("fast");
        assertThat(record.getDetailsMap()).isEqualTo(Map.of("settings", "weight=3", "updateMask", "weight, limit.gpu"));
    }
}
