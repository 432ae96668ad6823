package io.tarn.gateway.identity;

import static io.tarn.gateway.identity.Keycloak.path;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Singleton;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.time.Instant;
import java.util.function.Supplier;

/** The gateway's side of OAuth's code flow with PKCE. What Keycloak turns down fails with UNAUTHENTICATED. */
@Singleton
public final class CodeFlow {
    private final Realm realm;
    private final ConsoleClient client;
    private final KeycloakWork work;
    private final Clock clock;

    CodeFlow(Realm realm, ConsoleClient client, KeycloakWork work, Clock clock) {
        this.realm = realm;
        this.client = client;
        this.work = work;
        this.clock = clock;
    }

    /** Where to send the browser. Checking the client each time also shows that Keycloak is there to receive it. */
    public Uni<String> begin(String redirectUri, String state, String verifier) {
        String challenge = BaseEncoding.base64Url()
                .omitPadding()
                .encode(Hashing.sha256().hashString(verifier, UTF_8).asBytes());
        return ask(() -> {
            client.ensure(redirectUri);
            return realm.publicEndpoint("auth")
                    + path(
                            "?response_type=code&scope=openid&client_id=%s&redirect_uri=%s&state=%s"
                                    + "&code_challenge_method=S256&code_challenge=%s",
                            ConsoleClient.ID, redirectUri, state, challenge);
        });
    }

    public Uni<Grant> redeem(String redirectUri, String code, String verifier) {
        return grant(path(
                "grant_type=authorization_code&redirect_uri=%s&code=%s&code_verifier=%s", redirectUri, code, verifier));
    }

    public Uni<Grant> renew(String refreshToken) {
        return grant(path("grant_type=refresh_token&refresh_token=%s", refreshToken));
    }

    /** Ends the person's session at Keycloak, unless it is over already. */
    public Uni<Void> end(String refreshToken) {
        return ask(() -> post("logout", path("refresh_token=%s", refreshToken))).replaceWithVoid();
    }

    private Uni<Grant> grant(String form) {
        return ask(() -> {
            Instant asked = clock.instant();
            HttpResponse<String> response = post("token", form);
            JsonObject reply = new JsonObject(response.body());
            if (isRefusal(response)) {
                throw new Refusal(
                        Reason.UNAUTHENTICATED,
                        "Keycloak gives no token: %s. Sign in again."
                                .formatted(Refusal.quote(
                                        reply.getString("error_description", reply.getString("error", "")))));
            }
            return new Grant(
                    "Bearer " + reply.getString("access_token"),
                    reply.getString("refresh_token"),
                    asked,
                    asked.plusSeconds(reply.getLong("expires_in")));
        });
    }

    private HttpResponse<String> post(String endpoint, String form) {
        HttpResponse<String> response = realm.send(HttpRequest.newBuilder(realm.endpoint(endpoint))
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(BodyPublishers.ofString(
                        form + path("&client_id=%s&client_secret=%s", ConsoleClient.ID, client.secret()))));
        if (response.statusCode() >= 300 && !isRefusal(response)) {
            throw Realm.unavailable().with("httpStatus", response.statusCode());
        }
        return response;
    }

    private static boolean isRefusal(HttpResponse<String> response) {
        return response.statusCode() == 400 || response.statusCode() == 401;
    }

    /** People read these refusals, and have no idempotency key to repeat. */
    private <T> Uni<T> ask(Supplier<T> question) {
        return work.run(question)
                .onFailure(failure ->
                        failure instanceof Refusal refusal && refusal.values().containsKey("service"))
                .transform(outage -> new Refusal(Reason.UNAVAILABLE, "Keycloak does not answer. Try again in a moment.")
                        .with("service", "keycloak"));
    }

    /**
     * What Keycloak gives a session.
     *
     * @param authorization the header's value, with the access token
     * @param expiry that of the access token
     */
    public record Grant(String authorization, String refreshToken, Instant issued, Instant expiry) {}
}
