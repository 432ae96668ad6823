package io.tarn.gateway.identity;

import static io.tarn.gateway.identity.Keycloak.id;
import static io.tarn.gateway.identity.Keycloak.path;

import io.tarn.api.v1.CreateUserRequest;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.User;
import io.tarn.contracts.Refusal;
import io.tarn.kit.Secrets;
import io.tarn.kit.api.Call;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.Optional;

/** People in Keycloak. Every method blocks. */
@Singleton
final class Users {
    private static final int PASSWORD_LENGTH = 24;
    private static final int LONGEST_USERNAME = 255;

    private final Keycloak keycloak;
    private final GatewayToken gateway;
    private final Clock clock;

    Users(Keycloak keycloak, GatewayToken gateway, Clock clock) {
        this.keycloak = keycloak;
        this.gateway = gateway;
        this.clock = clock;
    }

    User create(Call call, CreateUserRequest request) {
        String name = AccountNames.person(request.getName());
        Optional<Stamp> stamp = Stamp.of(call, request, clock.instant());
        // Keycloak cannot give a password back, so a repeat must be able to work out the same one.
        String password = stamp.map(
                        own -> gateway.derive(own.key() + own.request()).substring(0, PASSWORD_LENGTH))
                .orElseGet(() -> Secrets.random(PASSWORD_LENGTH));
        boolean made = !isRepeat(stamp) && keycloak.create("/users", person(name, password, stamp));
        if (!made && !isRepeat(stamp)) {
            throw new Refusal(Reason.ALREADY_EXISTS, "There is already a user " + Refusal.quote(name) + ".")
                    .with("user", name);
        }
        if (request.getPlatformAdmin()) {
            keycloak.add(
                    path("/users/%s/role-mappings/realm", id(find(name).orElseThrow())),
                    JsonArray.of(keycloak.get("/roles/platform-admin")));
        }
        return User.newBuilder()
                .setName(name)
                .setPlatformAdmin(request.getPlatformAdmin())
                .setTemporaryPassword(password)
                .build();
    }

    /** By whole name, in any letter case, as at sign-in. */
    Optional<JsonObject> find(String name) {
        if (name.isBlank() || name.length() > LONGEST_USERNAME) {
            return Optional.empty();
        }
        return keycloak.list(path("/users?exact=true&briefRepresentation=true&username=%s", name)).stream()
                .filter(user -> user.getString("username").equalsIgnoreCase(name))
                .findFirst();
    }

    private boolean isRepeat(Optional<Stamp> stamp) {
        return stamp.isPresent()
                && stamp.get().isRepeat(query -> keycloak.list(path("/users?briefRepresentation=false&q=%s", query)));
    }

    private static JsonObject person(String name, String password, Optional<Stamp> stamp) {
        return new JsonObject()
                .put("username", name)
                .put("enabled", true)
                .put(
                        "credentials",
                        JsonArray.of(JsonObject.of("type", "password", "value", password, "temporary", true)))
                .put("attributes", stamp.map(Stamp::listedAttributes).orElseGet(JsonObject::new));
    }
}
