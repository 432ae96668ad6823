package io.tarn.gateway;

import static io.tarn.gateway.Flow.MEBIBYTE;
import static io.tarn.gateway.Flow.standstill;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.quarkus.test.junit.QuarkusTest;
import io.smallrye.mutiny.Multi;
import io.tarn.api.v1.ArchivePiece;
import io.tarn.api.v1.CostServiceGrpc;
import io.tarn.api.v1.CsvPiece;
import io.tarn.api.v1.JobFileServiceGrpc;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.LogPiece;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

@QuarkusTest
class DownloadsTest extends GatewayFixture {
    private final String filesPath = poolPath + "/jobs/7/files";

    @Test
    void aLogIsPlainTextForThoseWhoAsk() {
        services.stream(
                JobServiceGrpc.getReadJobLogMethod(),
                (call, request, rest) -> Multi.createFrom().items(log("one\n", 0), log("two\n", 9)));

        assertThat(operator()
                        .get(poolPath + "/jobs/7/log", "Accept", "text/plain")
                        .text())
                .isEqualTo("one\n\n[9 bytes left out]\ntwo\n");
        assertThat(operator().get(poolPath + "/jobs/7/log").text()).contains("\"data\":\"b25lCg==\"");
    }

    @Test
    void aRawReplyHasTheTypeThatItsMethodDeclares() {
        services.stream(
                CostServiceGrpc.getExportAllCostsMethod(),
                (call, request, rest) -> Multi.createFrom()
                        .items("BilledCost\r\n", request.getToMonth())
                        .map(text -> CsvPiece.newBuilder()
                                .setData(ByteString.copyFromUtf8(text))
                                .build()));

        Client.Reply reply = admin().get("/v1/costs:export?toMonth=2027-01");

        assertThat(reply.text()).isEqualTo("BilledCost\r\n2027-01");
        assertThat(reply.response().headers().firstValue("Content-Type").orElseThrow())
                .startsWith("text/csv; charset=utf-8");
    }

    @Test
    void filesThatFailMidwayDoNotLookComplete() {
        services.stream(
                JobFileServiceGrpc.getReadJobFilesMethod(),
                (call, request, rest) -> Multi.createFrom()
                        .item(piece())
                        .onCompletion()
                        .failWith(new Refusal(Reason.UNAVAILABLE, "The agent has gone.")));

        assertThatThrownBy(() -> operator().get(filesPath)).isInstanceOf(UncheckedIOException.class);
    }

    @Test
    void aSlowReaderHoldsBackItsOwnCallAndNoOther() throws IOException {
        int pieces = 128;
        AtomicLong sent = new AtomicLong();
        services.stream(
                JobFileServiceGrpc.getReadJobFilesMethod(),
                (call, request, rest) -> Multi.createFrom()
                        .range(0, request.getPath().isEmpty() ? pieces : 3)
                        .invoke(sent::incrementAndGet)
                        .map(number -> piece()));

        try (InputStream slow = Client.send(operator().request(filesPath), BodyHandlers.ofInputStream())
                .body()) {
            assertThat(standstill(sent)).isLessThan(pieces / 2);
            assertThat(operator().get(filesPath + "?path=small").text()).hasSize(3 * MEBIBYTE);
            assertThat(slow.transferTo(OutputStream.nullOutputStream())).isEqualTo((long) pieces * MEBIBYTE);
        }
    }

    private static LogPiece log(String text, long omitted) {
        return LogPiece.newBuilder()
                .setData(ByteString.copyFromUtf8(text))
                .setOmittedBytes(omitted)
                .build();
    }

    private static ArchivePiece piece() {
        return ArchivePiece.newBuilder()
                .setData(ByteString.copyFrom(new byte[MEBIBYTE]))
                .build();
    }
}
