package io.tarn.gateway.rest;

import static java.util.stream.Collectors.toUnmodifiableSet;

import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.gateway.wire.Exchange;
import io.tarn.gateway.wire.Origins;
import io.tarn.gateway.wire.Problem;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Lets pages of the listed origins call the API with bearer tokens. It never allows credentials, that is, cookies. */
@Singleton
public final class Cors {
    private final Set<String> origins;

    Cors(@ConfigProperty(name = "tarn.cors.origins") Optional<List<String>> origins) {
        this.origins = origins.orElse(List.of()).stream()
                .map(origin -> Origins.parse("TARN_CORS_ORIGINS", origin))
                .collect(toUnmodifiableSet());
    }

    public static boolean isPreflight(HttpServerRequest request) {
        return request.method().equals(HttpMethod.OPTIONS)
                && request.headers().contains(HttpHeaders.ORIGIN)
                && request.headers().contains(HttpHeaders.ACCESS_CONTROL_REQUEST_METHOD);
    }

    /** Lets a listed origin read the response, whatever it turns out to be. False for any other caller. */
    public boolean share(Exchange exchange) {
        MultiMap headers = exchange.response().headers();
        if (!origins.isEmpty()) {
            headers.add(HttpHeaders.VARY, "Origin");
        }
        String origin = exchange.request().getHeader(HttpHeaders.ORIGIN);
        if (origin == null || !origins.contains(origin)) {
            return false;
        }
        headers.set(HttpHeaders.ACCESS_CONTROL_ALLOW_ORIGIN, origin)
                .set(HttpHeaders.ACCESS_CONTROL_EXPOSE_HEADERS, "Tarn-Trace-Id, Retry-After");
        return true;
    }

    public void answerPreflight(Exchange exchange) {
        if (!share(exchange)) {
            String origin = Refusal.quote(exchange.request().getHeader(HttpHeaders.ORIGIN));
            Problem.of(new Refusal(Reason.PERMISSION_DENIED, "The origin " + origin + " is not in TARN_CORS_ORIGINS."))
                    .send(exchange);
            return;
        }
        exchange.response()
                .setStatusCode(204)
                .putHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, PUT, PATCH, DELETE")
                .putHeader(
                        HttpHeaders.ACCESS_CONTROL_ALLOW_HEADERS,
                        "Authorization, Content-Type, Idempotency-Key, Last-Event-ID, traceparent")
                .putHeader(HttpHeaders.ACCESS_CONTROL_MAX_AGE, "600");
        exchange.end(Buffer.buffer());
    }
}
