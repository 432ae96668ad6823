package io.tarn.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.time.Instant;

/** A service account, named by the environment, that gets its tokens by the OAuth client-credentials grant. */
public final class ServiceAccount {
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final URI address = URI.create(variable("TARN_ADDRESS"));
    private final URI tokenEndpoint = URI.create(variable("TARN_TOKEN_ENDPOINT"));
    private final String grant = "grant_type=client_credentials&client_id=%s&client_secret=%s"
            .formatted(
                    URLEncoder.encode(variable("TARN_CLIENT_ID"), UTF_8),
                    URLEncoder.encode(variable("TARN_CLIENT_SECRET"), UTF_8));
    private String token = "";
    private Instant renewal = Instant.MIN;

    /** The gateway's. */
    public URI address() {
        return address;
    }

    /** The value of an Authorization header. A token serves for half its life. */
    public synchronized String authorization() {
        if (Instant.now().isAfter(renewal)) {
            JsonNode reply = send(HttpRequest.newBuilder(tokenEndpoint)
                    .header("Content-Type", "application/x-www-form-urlencoded")
                    .POST(BodyPublishers.ofString(grant)));
            token = reply.path("access_token").asText();
            renewal = Instant.now().plusSeconds(reply.path("expires_in").asLong() / 2);
        }
        return "Bearer " + token;
    }

    /** Reads from the REST API. */
    public JsonNode get(String path) {
        return send(HttpRequest.newBuilder(address.resolve(path)).header("Authorization", authorization()));
    }

    private JsonNode send(HttpRequest.Builder builder) {
        HttpRequest request = builder.timeout(Duration.ofSeconds(30)).build();
        try {
            HttpResponse<String> response = http.send(request, BodyHandlers.ofString());
            if (response.statusCode() != 200) {
                throw new IllegalStateException(
                        request.uri() + " answered " + response.statusCode() + ": " + response.body());
            }
            return new ObjectMapper().readTree(response.body());
        } catch (IOException e) {
            throw new IllegalStateException(request.uri() + " gave no answer: " + e, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted.", e);
        }
    }

    private static String variable(String name) {
        String value = System.getenv(name);
        if (value == null || value.isBlank()) {
            throw new IllegalStateException(name + " is not set. See docs/reference/integrations.md.");
        }
        return value;
    }
}
