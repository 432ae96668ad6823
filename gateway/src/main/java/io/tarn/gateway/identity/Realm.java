package io.tarn.gateway.identity;

import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Optional;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Where Tarn's realm is, and the way to it. */
@Singleton
final class Realm {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final String issuer;
    private final String internalUrl;

    Realm(
            @ConfigProperty(name = "tarn.oidc.issuer") String issuer,
            @ConfigProperty(name = "tarn.oidc.internal-url") Optional<String> internalUrl) {
        this.issuer = issuer;
        this.internalUrl = internalUrl.orElse(issuer);
    }

    static Refusal unavailable() {
        return new Refusal(Reason.UNAVAILABLE, "Keycloak does not answer. Try again, with the same idempotency key.")
                .with("service", "keycloak");
    }

    String issuer() {
        return issuer;
    }

    /** For browsers and callers. */
    String publicEndpoint(String name) {
        return issuer + "/protocol/openid-connect/" + name;
    }

    /** For the gateway itself. */
    URI endpoint(String name) {
        return URI.create(internalUrl + "/protocol/openid-connect/" + name);
    }

    URI admin(String path) {
        int realms = internalUrl.lastIndexOf("/realms/");
        return URI.create(internalUrl.substring(0, realms) + "/admin" + internalUrl.substring(realms) + path);
    }

    /** Blocks. Refuses with UNAVAILABLE if Keycloak is down or in trouble. */
    HttpResponse<String> send(HttpRequest.Builder request) {
        try {
            HttpResponse<String> response = http.send(request.timeout(TIMEOUT).build(), BodyHandlers.ofString());
            if (response.statusCode() >= 500) {
                throw unavailable().with("httpStatus", response.statusCode());
            }
            return response;
        } catch (IOException e) {
            throw unavailable();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unavailable();
        }
    }
}
