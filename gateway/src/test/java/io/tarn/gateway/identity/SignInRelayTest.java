package io.tarn.gateway.identity;

import static io.tarn.kit.testing.Patience.eventually;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.gateway.wire.Exchange;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The relay's limits, over real sockets, in front of a stand-in for Keycloak. */
class SignInRelayTest {
    private static final String LOOPBACK = "127.0.0.1";
    private static final String TOKEN = "/realms/tarn/token";
    private static final String SCRIPT = "/resources/main.js";
    /** More than the kernel buffers for a caller who reads nothing. */
    private static final int SCRIPT_BYTES = 24 << 20;

    private final Vertx vertx = Vertx.vertx();
    private int port;

    @AfterEach
    void stop() {
        await(vertx.close());
    }

    @Test
    void aBodyOf64KibibytesIsPassedOnAndOneByteMoreIsNot() throws IOException {
        relay(Duration.ofMinutes(5));

        assertThat(call(TOKEN, 65_536)).startsWith("HTTP/1.1 200").endsWith("got 65536");
        assertThat(call(TOKEN, 65_537))
                .contains("bytes in a request to Keycloak")
                .doesNotContain("got ");
    }

    @Test
    void aCallerWhoStopsSendingIsCutOffAndLeavesItsPlace() throws IOException {
        relay(Duration.ofMillis(200));

        try (Socket stalled = begin(TOKEN, 10, "")) {
            assertThat(stalled.getInputStream().read()).isEqualTo(-1);
        }

        eventually(() -> assertThat(call(TOKEN, 0)).endsWith("got 0"));
    }

    @Test
    void aCallerWhoHangsUpLeavesItsPlaceAtOnce() throws IOException {
        relay(Duration.ofMinutes(5));

        try (Socket stalled = begin(TOKEN, 10, "Expect: 100-continue\r\n")) {
            assertThat(status(stalled)).isEqualTo("HTTP/1.1 100");
            assertThat(call(TOKEN, 0)).startsWith("HTTP/1.1 503");
        }

        eventually(() -> assertThat(call(TOKEN, 0)).endsWith("got 0"));
    }

    @Test
    void largeRepliesThatNobodyReadsAreBoundedAndHoldUpNoToken() throws IOException {
        relay(Duration.ofMinutes(5));

        try (Socket deaf = begin(SCRIPT, 0, "")) {
            assertThat(status(deaf)).isEqualTo("HTTP/1.1 200");

            assertThat(call(SCRIPT, 0).substring(0, 12)).isEqualTo("HTTP/1.1 503");
            assertThat(call(TOKEN, 0)).endsWith("got 0");
        }

        eventually(() -> assertThat(call(SCRIPT, 0).length()).isGreaterThan(SCRIPT_BYTES));
    }

    /** With room for one request's body, and one script. */
    private void relay(Duration toSendABody) {
        Buffer script = Buffer.buffer(new byte[SCRIPT_BYTES]);
        int keycloak = serve(request -> request.body()
                .onSuccess(body -> request.response()
                        .end(request.path().equals(SCRIPT) ? script : Buffer.buffer("got " + body.length()))));
        SignInRelay relay = new SignInRelay(
                true,
                "https://tarn.example/realms/tarn",
                Optional.of("http://" + LOOPBACK + ":" + keycloak + "/realms/tarn"),
                vertx,
                new SignInRelay.Limits(toSendABody, 1, SCRIPT_BYTES));
        port = serve(request -> relay.answer(new Exchange(request)));
    }

    private int serve(Handler<HttpServerRequest> handler) {
        return await(vertx.createHttpServer().requestHandler(handler).listen(0, LOOPBACK))
                .actualPort();
    }

    private String call(String path, int bodyBytes) throws IOException {
        try (Socket socket = begin(path, bodyBytes, "Connection: close\r\n")) {
            socket.getOutputStream().write(new byte[bodyBytes]);
            return new String(socket.getInputStream().readAllBytes(), US_ASCII);
        }
    }

    private Socket begin(String path, int bodyBytes, String headers) throws IOException {
        Socket socket = new Socket();
        socket.setReceiveBufferSize(1 << 16);
        socket.setSoTimeout(30_000);
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        socket.getOutputStream()
                .write("POST %s HTTP/1.1\r\nHost: tarn.example\r\nContent-Length: %d\r\n%s\r\n"
                        .formatted(path, bodyBytes, headers)
                        .getBytes(US_ASCII));
        return socket;
    }

    private static String status(Socket socket) throws IOException {
        return new String(socket.getInputStream().readNBytes(12), US_ASCII);
    }

    private static <T> T await(Future<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }
}
