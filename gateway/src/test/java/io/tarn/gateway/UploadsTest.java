package io.tarn.gateway;

import static io.tarn.gateway.Flow.MEBIBYTE;
import static io.tarn.gateway.Flow.standstill;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import io.grpc.Status.Code;
import io.quarkus.test.junit.QuarkusTest;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.Upload;
import io.tarn.api.v1.UploadFolderRequest;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import java.util.Scanner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

@QuarkusTest
class UploadsTest extends GatewayFixture {
    private static final String UPLOADS = "/v1/projects/" + PROJECT + "/uploads";

    @Test
    void anUploadArrivesByteForByte() {
        byte[] archive = new byte[9 * MEBIBYTE + 1];
        new Random(1).nextBytes(archive);
        services.stream(JobServiceGrpc.getUploadFolderMethod(), (call, first, rest) -> digest(rest));

        Client.Reply reply =
                Client.send(operator().request(UPLOADS).expectContinue(true).POST(BodyPublishers.ofByteArray(archive)));

        assertThat(reply.json().getString("id"))
                .isEqualTo(Hashing.sha256().hashBytes(archive).toString());
    }

    @Test
    void anUploadThatDeclaresTooMuchIsRefusedBeforeItIsSent() throws IOException {
        services.stream(JobServiceGrpc.getUploadFolderMethod(), (call, first, rest) -> digest(rest));
        HttpRequest request = operator().request(UPLOADS).build();
        try (Socket socket = new Socket(request.uri().getHost(), request.uri().getPort())) {
            socket.setSoTimeout(30_000);
            socket.getOutputStream()
                    .write("POST %s HTTP/1.1\r\nHost: %s\r\nAuthorization: %s\r\nContent-Length: %d\r\n\r\n"
                            .formatted(
                                    UPLOADS,
                                    request.uri().getAuthority(),
                                    request.headers()
                                            .firstValue("Authorization")
                                            .orElseThrow(),
                                    256 * MEBIBYTE + 1)
                            .getBytes(StandardCharsets.US_ASCII));

            Scanner reply = new Scanner(socket.getInputStream(), StandardCharsets.UTF_8).useDelimiter("}");
            assertThat(reply.next()).startsWith("HTTP/1.1 400").contains("(256 MiB) in an uploaded folder");
        }
    }

    @Test
    void aSlowServiceHoldsBackAnUpload() throws Exception {
        int pieces = 128;
        CompletableFuture<Void> ready = new CompletableFuture<>();
        services.stream(
                JobServiceGrpc.getUploadFolderMethod(),
                (call, first, rest) ->
                        Uni.createFrom().completionStage(ready).onItem().transformToMulti(now -> digest(rest)));
        UploadFolderRequest piece = UploadFolderRequest.newBuilder()
                .setProject(PROJECT)
                .setData(ByteString.copyFrom(new byte[MEBIBYTE / 8]))
                .build();
        AtomicLong sent = new AtomicLong();
        var upload = JobServiceGrpc.newBlockingV2Stub(operator().grpc()).uploadFolder();
        CompletableFuture<Upload> reply = CompletableFuture.supplyAsync(() -> {
            try {
                while (sent.get() < pieces && upload.write(piece)) {
                    sent.incrementAndGet();
                }
                upload.halfClose();
                return upload.read();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        });

        assertThat(standstill(sent)).isLessThan(pieces / 2);
        ready.complete(null);
        assertThat(reply.get().getId())
                .isEqualTo(Hashing.sha256()
                        .hashBytes(new byte[(pieces - 1) * MEBIBYTE / 8])
                        .toString());
    }

    @Test
    void anUploadThatBreaksOffIsNotPassedOnAsWhole() throws Exception {
        CompletableFuture<Boolean> completed = new CompletableFuture<>();
        services.stream(
                JobServiceGrpc.getUploadFolderMethod(),
                (call, first, rest) -> digest(rest)
                        .invoke(() -> completed.complete(true))
                        .onTermination()
                        .invoke(() -> completed.complete(false)));
        InputStream breaking = new InputStream() {
            private int count;

            @Override
            public int read() throws IOException {
                if (++count > MEBIBYTE
                        && !services.received(JobServiceGrpc.getUploadFolderMethod())
                                .isEmpty()) {
                    throw new IOException("The disk has gone.");
                }
                return 0;
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                count += length;
                return read() + length;
            }
        };

        assertThatThrownBy(() ->
                        Client.send(operator().request(UPLOADS).POST(BodyPublishers.ofInputStream(() -> breaking))))
                .isInstanceOf(UncheckedIOException.class);
        assertThat(completed.get()).isFalse();
    }

    @Test
    void anUploadIsCheckedOnItsFirstMessage() throws Exception {
        var upload = JobServiceGrpc.newBlockingV2Stub(operator().grpc()).uploadFolder();
        upload.write(UploadFolderRequest.newBuilder().setProject("another").build());

        assertRefused(upload::read, Code.NOT_FOUND, Reason.NOT_FOUND);
        assertThat(services.received(JobServiceGrpc.getUploadFolderMethod())).isEmpty();
    }

    private static Multi<Upload> digest(Multi<UploadFolderRequest> pieces) {
        return pieces.collect()
                .in(
                        () -> Hashing.sha256().newHasher(),
                        (Hasher hasher, UploadFolderRequest piece) ->
                                hasher.putBytes(piece.getData().toByteArray()))
                .map(hasher ->
                        Upload.newBuilder().setId(hasher.hash().toString()).build())
                .toMulti();
    }
}
