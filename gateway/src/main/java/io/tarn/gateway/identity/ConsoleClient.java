package io.tarn.gateway.identity;

import static io.tarn.gateway.identity.Keycloak.id;
import static io.tarn.gateway.identity.Keycloak.path;

import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Objects;

/** Keycloak's record of the client through which browsers sign in. The gateway keeps it, so that no operator has to. */
@Singleton
final class ConsoleClient {
    static final String ID = "tarn-console";

    private static final List<String> SCOPES = List.of("basic", "profile", "roles", "tarn");

    private final Keycloak keycloak;
    private final String secret;

    ConsoleClient(Keycloak keycloak, GatewayToken gateway) {
        this.keycloak = keycloak;
        this.secret = gateway.derive("the secret of " + ID);
    }

    String secret() {
        return secret;
    }

    /** Creates the client, or corrects what sign-in depends on and leaves the rest. Blocks. */
    void ensure(String redirectUri) {
        JsonObject wanted = wanted(redirectUri);
        List<JsonObject> found = keycloak.list(path("/clients?clientId=%s", ID));
        if (found.isEmpty()) {
            keycloak.create(
                    "/clients",
                    wanted.put("name", "Tarn's console")
                            .put("defaultClientScopes", new JsonArray(SCOPES))
                            .put("optionalClientScopes", new JsonArray()));
            return;
        }
        JsonObject stored = found.get(0);
        JsonObject corrected = stored.copy().mergeIn(wanted, true);
        if (!corrected.equals(stored)) {
            keycloak.put(path("/clients/%s", id(stored)), corrected);
        }
        JsonArray scopes = Objects.requireNonNullElseGet(stored.getJsonArray("defaultClientScopes"), JsonArray::new);
        if (!SCOPES.stream().allMatch(scopes::contains)) {
            keycloak.list("/client-scopes").stream()
                    .filter(scope -> SCOPES.contains(scope.getString("name")))
                    .forEach(
                            scope -> keycloak.put(path("/clients/%s/default-client-scopes/%s", id(stored), id(scope))));
        }
    }

    private JsonObject wanted(String redirectUri) {
        return new JsonObject()
                .put("clientId", ID)
                .put("secret", secret)
                .put("publicClient", false)
                .put("clientAuthenticatorType", "client-secret")
                .put("standardFlowEnabled", true)
                .put("implicitFlowEnabled", false)
                .put("directAccessGrantsEnabled", false)
                .put("serviceAccountsEnabled", false)
                .put("fullScopeAllowed", true)
                .put("redirectUris", JsonArray.of(redirectUri))
                .put("attributes", JsonObject.of("pkce.code.challenge.method", "S256", "access.token.lifespan", "300"));
    }
}
