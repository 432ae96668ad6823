package io.tarn.event.webhooks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class WebhookSenderTest {
    private final WebhookSender sender = new WebhookSender(Clock.systemUTC());

    @Test
    void aReplyIsNotReadPastItsHeaders() throws Exception {
        assertThat(answer("http", "HTTP/1.1 503 Later\r\nRetry-After: 90\r\nContent-Length: 999999999\r\n\r\nendless"))
                .isEqualTo(new Answer(503, "The receiver answered 503.", Duration.ofSeconds(90)));
    }

    @Test
    void whatAHostSaysInPlaceOfHttpIsNotPassedOn() throws Exception {
        Answer answer = answer("http", "hidden banner\r\n\r\n");

        assertThat(answer.status()).isZero();
        assertThat(answer.problem()).contains("not HTTP").doesNotContain("hidden");
    }

    @Test
    void httpsNeverFallsBackToPlainText() throws Exception {
        assertThat(answer("https", "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n")
                        .problem())
                .startsWith("TLS failed");
    }

    /** From a host that says this, and then leaves the connection open. */
    private Answer answer(String scheme, String reply) throws IOException {
        try (ServerSocket host = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Destination destination = Destination.parse(scheme + "://127.0.0.1:" + host.getLocalPort());
            CompletableFuture<Answer> answer = sender.send(destination, Signatures.newSecret(), "msg_1", "{}")
                    .subscribeAsCompletionStage();
            try (Socket connection = host.accept()) {
                assertThat(connection.getInputStream().read()).isNotNegative();
                OutputStream out = connection.getOutputStream();
                out.write(reply.getBytes(UTF_8));
                out.flush();
                return answer.join();
            }
        }
    }
}
