package io.tarn.gateway.identity;

import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.gateway.wire.Exchange;
import io.tarn.gateway.wire.Problem;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/**
 * Serves the sign-in of a Keycloak that listens on loopback, so that one port and one certificate do for everything.
 * Bodies are passed on whole: a slow caller then holds none of the connections to Keycloak.
 */
@Singleton
public final class SignInRelay {
    private static final int TIMEOUT_MILLIS = 30_000;
    private static final int CONNECTIONS = 16;
    private static final int MOST_WAITING = 512;
    private static final Limits LIMITS = new Limits(Duration.ofMillis(TIMEOUT_MILLIS), MOST_WAITING, 16 << 20);

    /** Small, since anyone may send one. */
    private static final int LARGEST_BODY_BYTES = 64 << 10;

    /** Those of one connection, and those in which a caller could claim another address. */
    private static final Pattern NOT_PASSED_ON = Pattern.compile("(?i):.*|host|connection|keep-alive|te|trailer|upgrade"
            + "|transfer-encoding|content-length|expect|http2-settings|proxy-.*|forwarded|x-forwarded-.*");

    /**
     * What callers who are slow, and need no account, can make the gateway hold.
     *
     * @param unsentBytes of large replies, such as Keycloak's scripts. Tokens and forms are small, and always sent
     */
    record Limits(Duration toSendABody, int bodiesUnderWay, int unsentBytes) {}

    private final Limits limits;
    private final Semaphore reading;
    private final Semaphore unsentBytes;
    private final boolean enabled;
    private final URI issuer;
    private final URI keycloak;
    private final RelayedPaths paths;
    private final HttpClient http;

    @Inject
    SignInRelay(
            @ConfigProperty(name = "tarn.oidc.relay", defaultValue = "false") boolean enabled,
            @ConfigProperty(name = "tarn.oidc.issuer") String issuer,
            @ConfigProperty(name = "tarn.oidc.internal-url") Optional<String> internalUrl,
            Vertx vertx) {
        this(enabled, issuer, internalUrl, vertx, LIMITS);
    }

    SignInRelay(boolean enabled, String issuer, Optional<String> internalUrl, Vertx vertx, Limits limits) {
        if (enabled
                && internalUrl
                        .filter(url -> url.matches("http://[^/]+:\\d+/realms/[^/]+"))
                        .isEmpty()) {
            throw new IllegalArgumentException(
                    "TARN_OIDC_RELAY needs a TARN_OIDC_INTERNAL_URL like http://127.0.0.1:8180/realms/tarn.");
        }
        this.limits = limits;
        this.reading = new Semaphore(limits.bodiesUnderWay());
        this.unsentBytes = new Semaphore(limits.unsentBytes());
        this.enabled = enabled;
        this.issuer = URI.create(issuer);
        this.keycloak = URI.create(internalUrl.orElse(issuer));
        this.paths = new RelayedPaths(issuer.substring(issuer.lastIndexOf('/') + 1));
        this.http = vertx.createHttpClient(
                new HttpClientOptions().setMaxHeaderSize(64 << 10),
                new PoolOptions().setHttp1MaxSize(CONNECTIONS).setMaxWaitQueueSize(MOST_WAITING));
    }

    public boolean has(String path) {
        return enabled && paths.has(path);
    }

    public void answer(Exchange exchange) {
        if (!reading.tryAcquire()) {
            refuseAsBusy(exchange);
            return;
        }
        long deadline = exchange.vertx().setTimer(limits.toSendABody().toMillis(), timer -> exchange.abort());
        exchange.response().closeHandler(closed -> exchange.abort());
        exchange.body()
                .read(LARGEST_BODY_BYTES + 1)
                .eventually(() -> {
                    exchange.vertx().cancelTimer(deadline);
                    reading.release();
                })
                .subscribe()
                .with(body -> pass(exchange, body), failure -> {});
    }

    private static void refuseAsBusy(Exchange exchange) {
        Problem.of(new Refusal(Reason.UNAVAILABLE, "Too many sign-in requests are under way. Try again."))
                .send(exchange);
    }

    private void pass(Exchange exchange, Buffer body) {
        if (body.length() > LARGEST_BODY_BYTES) {
            Problem.of(Refusal.overLimit("bytes in a request to Keycloak", LARGEST_BODY_BYTES))
                    .send(exchange);
            return;
        }
        http.request(options(exchange.request()))
                .compose(request -> body.length() == 0 ? request.send() : request.send(body))
                .compose(response -> response.body().onSuccess(whole -> reply(exchange, response, whole)))
                .onFailure(failure -> Problem.of(
                                new Refusal(Reason.UNAVAILABLE, "Keycloak does not answer. Try again in a moment.")
                                        .with("service", "keycloak"))
                        .send(exchange));
    }

    private RequestOptions options(HttpServerRequest request) {
        MultiMap headers = MultiMap.caseInsensitiveMultiMap();
        copy(request.headers(), headers);
        // HTTP/2 may give each cookie a header of its own.
        List<String> cookies = headers.getAll(HttpHeaders.COOKIE);
        if (cookies.size() > 1) {
            headers.set(HttpHeaders.COOKIE, String.join("; ", cookies));
        }
        headers.set("X-Forwarded-For", request.remoteAddress().hostAddress())
                .set("X-Forwarded-Proto", issuer.getScheme())
                .set("X-Forwarded-Host", issuer.getRawAuthority());
        return new RequestOptions()
                .setMethod(request.method())
                .setHost(keycloak.getHost())
                .setPort(keycloak.getPort())
                .setURI(request.path() + (request.query() == null ? "" : "?" + request.query()))
                .setHeaders(headers)
                .setConnectTimeout(TIMEOUT_MILLIS)
                .setIdleTimeout(TIMEOUT_MILLIS);
    }

    private void reply(Exchange exchange, HttpClientResponse response, Buffer body) {
        if (exchange.response().closed()) {
            return;
        }
        int held = body.length() > LARGEST_BODY_BYTES ? body.length() : 0;
        if (!unsentBytes.tryAcquire(held)) {
            refuseAsBusy(exchange);
            return;
        }
        copy(response.headers(), exchange.response().headers());
        // It would hold every other port and program of this host to HTTPS, and for a year.
        exchange.response().headers().remove("Strict-Transport-Security");
        exchange.response().setStatusCode(response.statusCode());
        exchange.end(body).onComplete(sent -> unsentBytes.release(held));
    }

    private static void copy(MultiMap from, MultiMap to) {
        for (var header : from) {
            if (!NOT_PASSED_ON.matcher(header.getKey()).matches()) {
                to.add(header.getKey(), header.getValue());
            }
        }
    }
}
