package io.tarn.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.kit.testing.TestServers;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;

/** What an operator does in Keycloak behind the gateway's back. */
final class KeycloakAdmin {
    private final String token = TestServers.shared().gatewayToken();

    JsonArray list(String path) {
        return new JsonArray(call("GET", path, ""));
    }

    JsonObject consoleClient() {
        return list("/clients?clientId=tarn-console").getJsonObject(0);
    }

    String userPath(String user) {
        return "/users/"
                + list("/users?exact=true&username=" + user).getJsonObject(0).getString("id");
    }

    void givePassword(String user) {
        call(
                "PUT",
                userPath(user) + "/reset-password",
                JsonObject.of("type", "password", "value", Browser.PASSWORD).encode());
    }

    String call(String method, String path, String json) {
        HttpResponse<String> response = Client.send(HttpRequest.newBuilder(
                                URI.create(TestServers.shared().issuer().replace("/realms/", "/admin/realms/") + path))
                        .headers("Authorization", "Bearer " + token, "Content-Type", "application/json")
                        .method(method, BodyPublishers.ofString(json)))
                .response();
        assertThat(response.statusCode()).as(response.body()).isLessThan(300);
        return response.body();
    }
}
