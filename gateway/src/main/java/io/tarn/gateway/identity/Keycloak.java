package io.tarn.gateway.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Singleton;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Keycloak's admin API for the realm. Every method blocks. */
@Singleton
final class Keycloak {
    /** Without it, Keycloak cuts a list short. */
    static final String ALL = "first=0&max=" + Integer.MAX_VALUE;

    private static final int UNAUTHORIZED = 401;
    private static final int NOT_FOUND = 404;
    private static final int CONFLICT = 409;

    private final Realm realm;
    private final GatewayToken token;

    Keycloak(Realm realm, GatewayToken token) {
        this.realm = realm;
        this.token = token;
    }

    /** Puts the values, percent-encoded, in place of each {@code %s}. */
    static String path(String template, String... values) {
        return template.formatted(Arrays.stream(values)
                .map(value -> URLEncoder.encode(value, UTF_8).replace("+", "%20"))
                .toArray());
    }

    static String id(JsonObject thing) {
        return thing.getString("id");
    }

    Optional<JsonObject> find(String path) {
        HttpResponse<String> response = send("GET", path, "");
        return response.statusCode() == NOT_FOUND
                ? Optional.empty()
                : Optional.of(new JsonObject(succeeded(response).body()));
    }

    JsonObject get(String path) {
        return new JsonObject(succeeded(send("GET", path, "")).body());
    }

    List<JsonObject> list(String path) {
        return new JsonArray(succeeded(send("GET", path, "")).body())
                .stream().map(JsonObject.class::cast).toList();
    }

    /** False if it was there already. */
    boolean create(String path, JsonObject thing) {
        HttpResponse<String> response = send("POST", path, thing.encode());
        if (response.statusCode() == CONFLICT) {
            return false;
        }
        succeeded(response);
        return true;
    }

    void add(String path, JsonArray things) {
        succeeded(send("POST", path, things.encode()));
    }

    void put(String path) {
        succeeded(send("PUT", path, ""));
    }

    void put(String path, JsonObject thing) {
        succeeded(send("PUT", path, thing.encode()));
    }

    void delete(String path) {
        HttpResponse<String> response = send("DELETE", path, "");
        if (response.statusCode() != NOT_FOUND) {
            succeeded(response);
        }
    }

    private HttpResponse<String> send(String method, String path, String json) {
        HttpRequest.Builder request = HttpRequest.newBuilder(realm.admin(path))
                .header("Content-Type", "application/json")
                .method(method, BodyPublishers.ofString(json));
        HttpResponse<String> response = realm.send(request.setHeader("Authorization", token.authorization()));
        if (response.statusCode() != UNAUTHORIZED) {
            return response;
        }
        token.forget();
        return realm.send(request.setHeader("Authorization", token.authorization()));
    }

    private static HttpResponse<String> succeeded(HttpResponse<String> response) {
        if (response.statusCode() >= 300) {
            throw new IllegalStateException("Keycloak answered " + response + ": " + response.body());
        }
        return response;
    }
}
