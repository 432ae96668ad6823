package io.tarn.gateway.sessions;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Permission;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.gateway.identity.CodeFlow;
import io.tarn.gateway.identity.CodeFlow.Grant;
import io.tarn.gateway.sessions.Attempts.Attempt;
import io.tarn.gateway.wire.Exchange;
import io.tarn.gateway.wire.Problem;
import io.tarn.kit.access.Tokens;
import io.tarn.kit.api.Failures;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import jakarta.inject.Singleton;
import java.net.URLEncoder;
import java.util.Map;
import java.util.Optional;

/** How a browser signs in and out. */
@Singleton
public final class SessionRoutes {
    private static final String SIGN_IN = "/session/signIn";
    private static final String CALLBACK = "/session/callback";
    private static final String SIGN_OUT = "/session/signOut";
    private static final Map<String, HttpMethod> METHODS =
            Map.of(SIGN_IN, HttpMethod.GET, CALLBACK, HttpMethod.GET, SIGN_OUT, HttpMethod.POST);
    /** Marks a request as sent on to the public address already, whatever host a proxy then puts in it. */
    private static final String MOVED = "moved";

    private final PublicUrl url;
    private final Attempts attempts;
    private final CodeFlow flow;
    private final Sessions sessions;
    private final Tokens tokens;

    SessionRoutes(PublicUrl url, Attempts attempts, CodeFlow flow, Sessions sessions, Tokens tokens) {
        this.url = url;
        this.attempts = attempts;
        this.flow = flow;
        this.sessions = sessions;
        this.tokens = tokens;
    }

    public static boolean has(String path) {
        return METHODS.containsKey(path);
    }

    public void answer(Exchange exchange, String path) {
        exchange.response().putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
        HttpMethod method = METHODS.get(path);
        if (!exchange.request().method().equals(method)) {
            Problem.wrongMethod(exchange, String.valueOf(method)).send(exchange);
            return;
        }
        switch (path) {
            case SIGN_IN -> signIn(exchange);
            case CALLBACK -> callback(exchange);
            default -> signOut(exchange);
        }
    }

    private void signIn(Exchange exchange) {
        HttpServerRequest request = exchange.request();
        String next = Destinations.local(request.getParam("next"));
        if (url.isNamedBy(request) || request.getParam(MOVED) != null) {
            redirect(exchange, next, begin(exchange, attempts.create(next, false)));
        } else {
            redirect(exchange, next, Uni.createFrom().item(signInUrl(next) + "&" + MOVED + "=1"));
        }
    }

    private Uni<String> begin(Exchange exchange, Attempt attempt) {
        return flow.begin(url.origin() + CALLBACK, attempt.state(), attempt.verifier())
                .invoke(() -> attempts.keep(exchange, attempt));
    }

    private void callback(Exchange exchange) {
        Optional<Attempt> attempt = attempts.take(exchange, exchange.request().getParam("state", ""));
        if (attempt.isPresent()) {
            redirect(exchange, attempt.get().next(), finish(exchange, attempt.get()));
        } else {
            FailurePage.send(
                    exchange,
                    new Refusal(
                            Reason.UNAUTHENTICATED,
                            "This sign-in is over already, or did not begin in this browser, or the browser keeps no cookies."),
                    signInUrl("/"));
        }
    }

    private Uni<String> finish(Exchange exchange, Attempt attempt) {
        HttpServerRequest request = exchange.request();
        String code = request.getParam("code");
        if (code != null) {
            return flow.redeem(url.origin() + CALLBACK, code, attempt.verifier())
                    .call(this::check)
                    .invoke(grant -> sessions.open(exchange, grant))
                    .replaceWith(url.origin() + attempt.next());
        }
        String cause = request.getParam("error_description", request.getParam("error", "no code"));
        // Keycloak says this to a tab whose form was left open while the person signed in through another.
        if (cause.equals("authentication_expired") && !attempt.repeated()) {
            return begin(exchange, attempts.create(attempt.next(), true));
        }
        return Uni.createFrom()
                .failure(new Refusal(
                        Reason.UNAUTHENTICATED, "Keycloak refused the sign-in: " + Refusal.quote(cause) + "."));
    }

    /** With a token that the API turns down, the console would send the person straight back to sign in, for ever. */
    private Uni<?> check(Grant grant) {
        return tokens.verify(grant.authorization(), Permission.SIGNED_IN)
                .onFailure(failure -> failure instanceof Refusal refusal && refusal.reason() == Reason.UNAUTHENTICATED)
                .transform(refused -> new Refusal(
                        Reason.UNAUTHENTICATED,
                        "Tarn does not accept the token that Keycloak gave. The operator should check"
                                + " TARN_OIDC_ISSUER, the realm's client scope 'tarn' and both servers' clocks."));
    }

    private void signOut(Exchange exchange) {
        sessions.close(exchange)
                .subscribe()
                .with(
                        closed -> end(exchange, 204),
                        failure -> Problem.of(explain(exchange, failure)).send(exchange));
    }

    private void redirect(Exchange exchange, String next, Uni<String> location) {
        location.subscribe()
                .with(
                        found -> {
                            exchange.response().putHeader(HttpHeaders.LOCATION, found);
                            end(exchange, 303);
                        },
                        failure -> FailurePage.send(exchange, explain(exchange, failure), signInUrl(next)));
    }

    private String signInUrl(String next) {
        return url.origin() + SIGN_IN + "?next=" + URLEncoder.encode(next, UTF_8);
    }

    private static Refusal explain(Exchange exchange, Throwable failure) {
        return Failures.explain(failure, exchange.request().path(), exchange.trace());
    }

    private static void end(Exchange exchange, int status) {
        exchange.response().setStatusCode(status);
        exchange.end(Buffer.buffer());
    }
}
