package io.tarn.system.harness;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.kit.testing.TestServers;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A service account, with what its creation showed. */
public record Account(String tokenEndpoint, String clientId, String secret) {
    public static final List<String> PROJECT_ROLES = List.of("viewer", "member", "operator", "finance", "owner");

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public static Account of(JsonNode created) {
        return new Account(
                created.path("tokenEndpoint").asText(),
                created.path("clientId").asText(),
                created.path("clientSecret").asText());
    }

    public static Account in(Rest admin, String project, String role) {
        return of(admin.post(
                        "/v1/projects/" + project + "/serviceAccounts",
                        Map.of("name", TestServers.uniqueName(role), "roles", List.of(role.toUpperCase(Locale.ROOT))))
                .ok());
    }

    public static Account billingReader(Rest admin) {
        return of(admin.post("/v1/billingReaders", Map.of("name", TestServers.uniqueName("reader")))
                .ok());
    }

    /** A caller for each role, by its name: the project's five and the installation's two. */
    public static Map<String, Rest> everyRole(Rest admin, String project) {
        Map<String, Rest> callers = new LinkedHashMap<>();
        PROJECT_ROLES.forEach(
                role -> callers.put(role, admin.as(in(admin, project, role).token())));
        callers.put("billing-reader", admin.as(billingReader(admin).token()));
        callers.put("platform-admin", admin);
        return callers;
    }

    /** A new one, by the client-credentials grant. */
    public String token() {
        HttpRequest grant = HttpRequest.newBuilder(URI.create(tokenEndpoint))
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(
                        "grant_type=client_credentials&client_id=" + clientId + "&client_secret=" + secret))
                .build();
        try {
            HttpResponse<String> response = HTTP.send(grant, HttpResponse.BodyHandlers.ofString());
            return new Rest.Reply(response.statusCode(), response.body())
                    .ok()
                    .path("access_token")
                    .asText();
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
