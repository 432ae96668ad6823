package io.tarn.kit.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import io.tarn.local.servers.Realm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Makes people and projects in the test realm, with the gateway's own rights, and signs them in. */
final class KeycloakUsers {
    private static final String CLIENT = "tarn-tests";
    private static final List<String> ROLES = List.of("viewer", "member", "operator", "finance", "owner");
    private static final int ALREADY_THERE = 409;
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final Realm realm;
    private final String gatewayToken;

    /** Good for a few minutes. */
    KeycloakUsers(Realm realm) {
        this.realm = realm;
        this.gatewayToken = gatewayToken(realm);
    }

    /** The product has no client that takes a password, so the tests get one of their own. */
    static void createClient(Realm realm) {
        new KeycloakUsers(realm)
                .admin(
                        "POST",
                        "/clients",
                        Map.of(
                                "clientId",
                                CLIENT,
                                "publicClient",
                                true,
                                "directAccessGrantsEnabled",
                                true,
                                "attributes",
                                Map.of("access.token.lifespan", "3600")));
    }

    static String gatewayToken(Realm realm) {
        return clientToken(realm, "tarn-gateway", realm.gatewaySecret());
    }

    static String clientToken(Realm realm, String client, String secret) {
        return token(realm, Map.of("grant_type", "client_credentials", "client_id", client, "client_secret", secret));
    }

    /** Every test user has the same password, which is as secret as the realm's administrator's. */
    private static String password(Realm realm) {
        return realm.adminSecret();
    }

    String signIn(String user) {
        return token(
                realm,
                Map.of("grant_type", "password", "client_id", CLIENT, "username", user, "password", password(realm)));
    }

    /** Returns the user's id. */
    String ensureUser(String user) {
        admin(
                "POST",
                "/users",
                Map.of(
                        "username",
                        user,
                        "enabled",
                        true,
                        "credentials",
                        List.of(Map.of("type", "password", "value", password(realm)))));
        return id(get("/users?exact=true&username=" + encode(user))
                .getAsJsonArray()
                .get(0));
    }

    void grant(String user, String project, String role) {
        if (!ROLES.contains(role)) {
            throw new IllegalArgumentException(role + " is none of " + ROLES);
        }
        admin("POST", "/groups/" + group("projects") + "/children", Map.of("name", project));
        String children = "/groups/" + group("projects/" + project) + "/children";
        ROLES.forEach(each -> admin("POST", children, Map.of("name", each)));
        admin("PUT", "/users/" + ensureUser(user) + "/groups/" + group("projects/" + project + "/" + role), Map.of());
    }

    void grantRealmRole(String user, String role) {
        admin("POST", "/users/" + ensureUser(user) + "/role-mappings/realm", List.of(get("/roles/" + encode(role))));
    }

    private String group(String path) {
        return id(get("/group-by-path/" + path));
    }

    private static String id(JsonElement thing) {
        return thing.getAsJsonObject().get("id").getAsString();
    }

    private JsonElement get(String path) {
        return send(adminRequest(path));
    }

    private void admin(String method, String path, Object body) {
        send(adminRequest(path)
                .header("Content-Type", "application/json")
                .method(method, BodyPublishers.ofString(new Gson().toJson(body))));
    }

    private HttpRequest.Builder adminRequest(String path) {
        return HttpRequest.newBuilder(URI.create(realm.issuer().replace("/realms/", "/admin/realms/") + path))
                .header("Authorization", "Bearer " + gatewayToken);
    }

    private static String token(Realm realm, Map<String, String> form) {
        String body = form.entrySet().stream()
                .map(field -> field.getKey() + "=" + encode(field.getValue()))
                .collect(joining("&"));
        return send(HttpRequest.newBuilder(URI.create(realm.tokenEndpoint()))
                        .header("Content-Type", "application/x-www-form-urlencoded")
                        .POST(BodyPublishers.ofString(body)))
                .getAsJsonObject()
                .get("access_token")
                .getAsString();
    }

    private static JsonElement send(HttpRequest.Builder request) {
        try {
            HttpResponse<String> reply =
                    HTTP.send(request.timeout(Duration.ofMinutes(1)).build(), BodyHandlers.ofString());
            if (reply.statusCode() >= 300 && reply.statusCode() != ALREADY_THERE) {
                throw new IllegalStateException("Keycloak answered " + reply + ": " + reply.body());
            }
            return JsonParser.parseString(reply.body());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8);
    }
}
