package io.tarn.system.limits;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import io.tarn.system.harness.Rest;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.TreeMap;

/** What {@link Rest} cannot send: a body of exact bytes, and more requests a second than the gateway allows. */
final class RawHttp {
    private static final int AT_ONCE = 20;
    private static final String STATUS_LINE = "HTTP/1.1 ";
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private RawHttp() {}

    static Rest.Reply post(Rest caller, String path, HttpRequest.BodyPublisher body) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(caller.base() + path)).POST(body);
        caller.headers().forEach(request::header);
        try {
            HttpResponse<String> response = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
            return new Rest.Reply(response.statusCode(), response.body());
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** Pipelines them on one connection, and counts the replies by status. Each of the gateway's bodies ends its line. */
    static Map<Integer, Integer> flood(Rest caller, String path, int requests) throws IOException {
        byte[] some = caller.headers().entrySet().stream()
                .map(header -> header.getKey() + ": " + header.getValue() + "\r\n")
                .collect(joining(
                        "",
                        "GET " + path + " HTTP/1.1\r\nHost: " + caller.base().getAuthority() + "\r\n",
                        "\r\n"))
                .repeat(AT_ONCE)
                .getBytes(US_ASCII);
        Map<Integer, Integer> statuses = new TreeMap<>();
        try (Socket socket = new Socket(caller.base().getHost(), caller.base().getPort())) {
            socket.setSoTimeout(60_000);
            socket.setTcpNoDelay(true);
            BufferedReader replies = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
            for (int answered = 0; answered < requests; answered++) {
                if (answered % AT_ONCE == 0) {
                    socket.getOutputStream().write(some);
                }
                String status = replies.lines()
                        .filter(line -> line.startsWith(STATUS_LINE))
                        .findFirst()
                        .orElseThrow();
                statuses.merge(Integer.parseInt(status.split(" ", 3)[1]), 1, Integer::sum);
            }
        }
        return statuses;
    }
}
