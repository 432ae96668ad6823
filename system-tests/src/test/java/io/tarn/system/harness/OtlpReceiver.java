package io.tarn.system.harness;

import static io.tarn.kit.testing.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** Takes OTLP over HTTP on loopback. Protobuf holds names as they are, so a test can look for them in what came. */
public final class OtlpReceiver implements AutoCloseable {
    private final Queue<String> requests = new ConcurrentLinkedQueue<>();
    private final HttpServer server;

    public OtlpReceiver() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            requests.add(exchange.getRequestURI().getPath() + " "
                    + text(exchange.getRequestBody().readAllBytes()));
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        server.start();
    }

    public String endpoint() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** A trace's id as it is sent. */
    public static String id(String hex) {
        return text(HexFormat.of().parseHex(hex));
    }

    /** Waits for one request that holds all of these. */
    public void await(String... parts) {
        eventually(() -> assertThat(
                        requests.stream().anyMatch(request -> Stream.of(parts).allMatch(request::contains)))
                .as(String.join(", ", parts))
                .isTrue());
    }

    private static String text(byte[] bytes) {
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
