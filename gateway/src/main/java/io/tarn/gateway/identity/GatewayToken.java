package io.tarn.gateway.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Singleton;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.time.Instant;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** The gateway's own access token, from its client's credentials. Threads that find it old each get a new one. */
@Singleton
public final class GatewayToken {
    private static final String CLIENT_ID = "tarn-gateway";
    private static final Held NONE = new Held("", Instant.MIN, Instant.MIN);

    private final Realm realm;
    private final String secret;
    private final Clock clock;
    private volatile Held held = NONE;

    GatewayToken(Realm realm, @ConfigProperty(name = "tarn.oidc.client-secret") String secret, Clock clock) {
        this.realm = realm;
        this.secret = secret;
        this.clock = clock;
    }

    /** The header's value. It may block. A token is renewed at half its life, and the other half covers an outage. */
    public String authorization() {
        Held current = held;
        if (clock.instant().isAfter(current.renewal())) {
            try {
                current = fetch();
                held = current;
            } catch (Refusal outage) {
                if (clock.instant().isAfter(current.expiry())) {
                    throw outage;
                }
            }
        }
        return current.authorization();
    }

    void forget() {
        held = NONE;
    }

    /** A secret that every gateway, and nobody else, can work out from the text. */
    public String derive(String text) {
        return Hashing.hmacSha256(secret.getBytes(UTF_8))
                .hashString(text, UTF_8)
                .toString();
    }

    private Held fetch() {
        Instant asked = clock.instant();
        HttpResponse<String> response = realm.send(HttpRequest.newBuilder(realm.endpoint("token"))
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(BodyPublishers.ofString("grant_type=client_credentials&client_id=" + CLIENT_ID + "&client_secret="
                        + URLEncoder.encode(secret, UTF_8))));
        if (response.statusCode() != 200) {
            throw new Refusal(
                    Reason.UNAVAILABLE,
                    "Keycloak gives the gateway no token (HTTP %d). Check TARN_OIDC_ISSUER and TARN_OIDC_CLIENT_SECRET."
                            .formatted(response.statusCode()));
        }
        JsonObject grant = new JsonObject(response.body());
        long seconds = grant.getLong("expires_in");
        return new Held(
                "Bearer " + grant.getString("access_token"),
                asked.plusSeconds(seconds / 2),
                asked.plusSeconds(seconds));
    }

    private record Held(String authorization, Instant renewal, Instant expiry) {}
}
