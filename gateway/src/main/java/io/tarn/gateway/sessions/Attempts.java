package io.tarn.gateway.sessions;

import io.tarn.gateway.wire.Exchange;
import io.tarn.kit.Secrets;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Sign-ins that are under way. Each has a cookie of its own, named by its state, so that tabs do not disturb each other. */
@Singleton
final class Attempts {
    private static final String COOKIE = "attempt-";
    /** Abandoned attempts must not grow a browser's headers until its requests are refused. */
    private static final int MOST_BYTES = 6_000;

    private static final int COOKIE_BYTES = 300;

    private final SealedCookies cookies;
    private final Clock clock;

    Attempts(SealedCookies cookies, Clock clock) {
        this.cookies = cookies;
        this.clock = clock;
    }

    Attempt create(String next, boolean repeated) {
        return new Attempt(Secrets.random(26), Secrets.random(52), next, repeated, clock.instant());
    }

    /** Has the browser keep the attempt, and drop its oldest ones if they take too much room. */
    void keep(Exchange exchange, Attempt attempt) {
        List<Attempt> newestFirst = cookies.names(exchange).stream()
                .filter(name -> name.startsWith(COOKIE))
                .flatMap(name -> read(exchange, name.substring(COOKIE.length())).stream())
                .sorted(Comparator.comparing(Attempt::begun).reversed())
                .toList();
        int bytes = size(attempt);
        for (Attempt earlier : newestFirst) {
            bytes += size(earlier);
            if (bytes > MOST_BYTES) {
                cookies.clear(exchange, COOKIE + earlier.state());
            }
        }
        cookies.write(
                exchange,
                COOKIE + attempt.state(),
                JsonObject.of(
                        "verifier", attempt.verifier(),
                        "next", attempt.next(),
                        "repeated", attempt.repeated(),
                        "begun", attempt.begun()));
    }

    /** The attempt that this browser began with the state. It serves once. */
    Optional<Attempt> take(Exchange exchange, String state) {
        Optional<Attempt> attempt = read(exchange, state);
        attempt.ifPresent(found -> cookies.clear(exchange, COOKIE + state));
        return attempt;
    }

    private Optional<Attempt> read(Exchange exchange, String state) {
        return cookies.read(exchange, COOKIE + state)
                .map(json -> new Attempt(
                        state,
                        json.getString("verifier"),
                        json.getString("next"),
                        json.getBoolean("repeated"),
                        json.getInstant("begun")));
    }

    private static int size(Attempt attempt) {
        return COOKIE_BYTES + attempt.next().length() * 4 / 3;
    }

    /** @param repeated whether the gateway began it by itself, in place of one that Keycloak had forgotten */
    record Attempt(String state, String verifier, String next, boolean repeated, Instant begun) {}
}
