package io.tarn.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import com.nimbusds.jwt.SignedJWT;
import io.grpc.Status.Code;
import io.quarkus.test.junit.QuarkusTest;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.tarn.agent.v1.AgentMessage;
import io.tarn.agent.v1.AgentServiceGrpc;
import io.tarn.agent.v1.Heartbeat;
import io.tarn.agent.v1.ServerMessage;
import io.tarn.api.v1.ArchivePiece;
import io.tarn.api.v1.CostServiceGrpc;
import io.tarn.api.v1.CsvPiece;
import io.tarn.api.v1.EventServiceGrpc;
import io.tarn.api.v1.JobFileServiceGrpc;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.LogPiece;
import io.tarn.api.v1.Owner;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.Upload;
import io.tarn.api.v1.UploadFolderRequest;
import io.tarn.api.v1.WatchEventsRequest;
import io.tarn.api.v1.WatchEventsResponse;
import io.tarn.api.v1.WatchProjectEventsResponse;
import io.tarn.contracts.Refusal;
import io.tarn.kit.testing.TestClock;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.text.ParseException;
import java.time.Duration;
import java.util.Iterator;
import java.util.Random;
import java.util.Scanner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class StreamsTest extends GatewayFixture {
    private static final int MEBIBYTE = 1024 * 1024;
    private static final String UPLOADS = "/v1/projects/" + PROJECT + "/uploads";
    private static final AgentMessage HEARTBEAT = AgentMessage.newBuilder()
            .setHeartbeat(Heartbeat.getDefaultInstance())
            .build();

    private final String watchPath = poolPath + "/events:watch";
    private final String filesPath = poolPath + "/jobs/7/files";
    private final AtomicBoolean cancelled = new AtomicBoolean();

    @Inject
    TestClock clock;

    @AfterEach
    void releaseClock() {
        clock.reset();
    }

    @Test
    void aWatchIsServerSentEventsThatResumeFromTheLastId() {
        services.stream(
                EventServiceGrpc.getWatchEventsMethod(),
                (call, request, rest) -> Multi.createFrom().items(at(request.getCursor()), at("6")));

        Client.Reply reply = operator().get(watchPath + "?cursor=0", "Last-Event-ID", "5");

        assertThat(reply.header("Content-Type")).isEqualTo("text/event-stream");
        assertThat(reply.text()).isEqualTo("""
                id: 5
                data: {"cursor":"5"}

                id: 6
                data: {"cursor":"6"}

                event: end
                data: {}

                """);
    }

    @Test
    void aRefusalBeforeTheFirstMessageIsAnOrdinaryProblem() {
        services.refuse(EventServiceGrpc.getWatchEventsMethod(), Refusal.invalid("cursor", "is unknown."));

        operator().get(watchPath).assertProblem(400, Reason.INVALID_ARGUMENT);
    }

    @Test
    void aWatchEndsWhenItsTokenExpires() throws Exception {
        watchForEver();
        goToJustBeforeExpiry();
        Iterator<WatchEventsResponse> watch = watchOverGrpc();

        assertThat(operator().get(watchPath).text())
                .startsWith("id: 1\n")
                .contains("event: error\ndata: {", "\"reason\":\"UNAUTHENTICATED\"");
        assertThat(watch.next()).isEqualTo(at("1"));
        assertRefused(watch::next, Code.UNAUTHENTICATED, Reason.UNAUTHENTICATED);
        await().untilTrue(cancelled);
    }

    @Test
    void soDoesAProjectsWatchWhichHasNoIds() throws Exception {
        services.stream(
                EventServiceGrpc.getWatchProjectEventsMethod(),
                (call, request, rest) -> forEver(WatchProjectEventsResponse.getDefaultInstance()));
        goToJustBeforeExpiry();

        assertThat(operator()
                        .get("/v1/projects/" + PROJECT + "/events:watch", "Last-Event-ID", "5")
                        .text())
                .startsWith("data: {\"pool\":\"\"}\n\nevent: error\n")
                .contains("\"reason\":\"UNAUTHENTICATED\"", "and watch again.");
        await().untilTrue(cancelled);
    }

    @Test
    void aWatchEndsWhenItsServiceStops() {
        watchForEver();
        Iterator<WatchEventsResponse> watch = watchOverGrpc();
        watch.next();

        services.stop(Owner.EVENT_SERVICE);

        assertRefused(watch::next, Code.UNAVAILABLE, Reason.UNAVAILABLE);
    }

    @Test
    void aRestCallerWhoLeavesCancelsTheCall() throws IOException {
        watchForEver();

        Client.send(operator().request(watchPath), BodyHandlers.ofInputStream())
                .body()
                .close();

        await().untilTrue(cancelled);
    }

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

    @Test
    void anAgentTalksBothWaysWithoutATokenAndItsCancelIsCarriedThrough() throws Exception {
        ServerMessage answer = ServerMessage.newBuilder()
                .setHeartbeat(Heartbeat.getDefaultInstance())
                .build();
        services.stream(
                AgentServiceGrpc.getConnectMethod(),
                (call, first, rest) ->
                        rest.map(message -> answer).onTermination().invoke(() -> cancelled.set(true)));
        var session =
                AgentServiceGrpc.newBlockingV2Stub(Client.ANONYMOUS.grpc()).connect();
        session.write(HEARTBEAT);

        for (int i = 0; i < 50; i++) {
            session.write(HEARTBEAT);
            assertThat(session.read()).isEqualTo(answer);
        }
        assertThat(cancelled).isFalse();
        session.cancel("Leaving", null);

        await().untilTrue(cancelled);
    }

    private void watchForEver() {
        services.stream(EventServiceGrpc.getWatchEventsMethod(), (call, request, rest) -> forEver(at("1")));
    }

    private <T> Multi<T> forEver(T first) {
        return Multi.createFrom()
                .item(first)
                .onCompletion()
                .switchTo(Multi.createFrom().nothing())
                .onCancellation()
                .invoke(() -> cancelled.set(true));
    }

    private void goToJustBeforeExpiry() throws ParseException {
        clock.stopAt(SignedJWT.parse(operator().token())
                .getJWTClaimsSet()
                .getExpirationTime()
                .toInstant()
                .minusSeconds(2));
    }

    private Iterator<WatchEventsResponse> watchOverGrpc() {
        return EventServiceGrpc.newBlockingStub(operator().grpc())
                .watchEvents(WatchEventsRequest.newBuilder()
                        .setProject(PROJECT)
                        .setPool(pool)
                        .build());
    }

    /** The count, once it has begun to rise and stopped. */
    private static long standstill(AtomicLong count) {
        AtomicLong last = new AtomicLong();
        await().atMost(Duration.ofMinutes(1))
                .during(Duration.ofMillis(500))
                .until(() -> count.get() > 0 && last.getAndSet(count.get()) == count.get());
        return last.get();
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

    private static WatchEventsResponse at(String cursor) {
        return WatchEventsResponse.newBuilder().setCursor(cursor).build();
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
