package io.tarn.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.MetadataUtils;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Headers;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import org.eclipse.microprofile.config.ConfigProvider;

/** A caller of the gateway under test. */
record Client(String token) {
    static final Client ANONYMOUS = new Client("");

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final int PORT = ConfigProvider.getConfig().getValue("quarkus.http.test-port", Integer.class);
    private static final ManagedChannel CHANNEL =
            NettyChannelBuilder.forAddress("127.0.0.1", PORT).usePlaintext().build();

    static <T> HttpResponse<T> send(HttpRequest.Builder request, BodyHandler<T> body) {
        try {
            return HTTP.send(request.build(), body);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static Reply send(HttpRequest.Builder request) {
        return new Reply(send(request, BodyHandlers.ofString()));
    }

    HttpRequest.Builder request(String path, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + PORT + path));
        if (!token.isEmpty()) {
            request.header("Authorization", "Bearer " + token);
        }
        return headers.length == 0 ? request : request.headers(headers);
    }

    Reply get(String path, String... headers) {
        return send(request(path, headers));
    }

    /** @param body JSON, with single quotes for double */
    Reply call(String method, String path, String body, String... headers) {
        return send(request(path, headers).method(method, BodyPublishers.ofString(body.replace('\'', '"'))));
    }

    Channel grpc() {
        Metadata headers = new Metadata();
        if (!token.isEmpty()) {
            headers.put(Headers.AUTHORIZATION, "Bearer " + token);
        }
        return ClientInterceptors.intercept(CHANNEL, MetadataUtils.newAttachHeadersInterceptor(headers));
    }

    record Reply(HttpResponse<String> response) {
        String text() {
            assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
            return response.body();
        }

        JsonObject json() {
            return new JsonObject(text());
        }

        JsonObject assertProblem(int status, Reason reason) {
            assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
            assertThat(header("Content-Type")).isEqualTo("application/problem+json");
            JsonObject problem = new JsonObject(response.body());
            assertThat(problem.getString("reason")).isEqualTo(reason.name());
            assertThat(problem.getString("traceId")).isEqualTo(header("Tarn-Trace-Id"));
            return problem;
        }

        String header(String name) {
            return response.headers().firstValue(name).orElse("");
        }
    }
}
