package io.tarn.gateway.identity;

import static io.tarn.gateway.identity.Keycloak.ALL;
import static io.tarn.gateway.identity.Keycloak.id;
import static io.tarn.gateway.identity.Keycloak.path;

import io.tarn.api.v1.Reason;
import io.tarn.api.v1.ServiceAccount;
import io.tarn.contracts.Refusal;
import io.tarn.kit.Secrets;
import io.tarn.kit.rules.Names;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The confidential clients behind service accounts. A client's id is a prefix, which says whose it is, and its name.
 * Every method but {@link #describe} blocks.
 */
@Singleton
final class Clients {
    private static final int SECRET_LENGTH = 40;
    /** A client's attribute: true until it has been given its first roles. */
    private static final String UNFINISHED = "tarn.unfinished";

    private final Keycloak keycloak;
    private final Realm realm;

    Clients(Keycloak keycloak, Realm realm) {
        this.keycloak = keycloak;
        this.realm = realm;
    }

    static String checkName(String name) {
        return Names.label("name", name, 2, 32);
    }

    /**
     * The account, with its secret. A repeat completes what the first call began, but does not undo a later change of
     * roles.
     *
     * @param grant gives the first roles to the user with this id
     */
    ServiceAccount.Builder create(String prefix, String name, Optional<Stamp> stamp, Consumer<String> grant) {
        String clientId = prefix + checkName(name);
        boolean made = !isRepeat(stamp, prefix) && keycloak.create("/clients", client(clientId, stamp));
        if (!made && !isRepeat(stamp, prefix)) {
            throw new Refusal(
                            Reason.ALREADY_EXISTS,
                            "There is already a service account %s. For a new secret, delete it and create it again."
                                    .formatted(Refusal.quote(name)))
                    .with("serviceAccount", name);
        }
        JsonObject stored = require(prefix, name);
        String client = id(stored);
        if (Boolean.parseBoolean(stored.getJsonObject("attributes").getString(UNFINISHED))) {
            grant.accept(id(keycloak.get(path("/clients/%s/service-account-user", client))));
            stored.getJsonObject("attributes").put(UNFINISHED, "false");
            keycloak.put(path("/clients/%s", client), stored);
        }
        return describe(prefix, name)
                .setClientSecret(
                        keycloak.get(path("/clients/%s/client-secret", client)).getString("value"));
    }

    List<String> names(String prefix) {
        return under(prefix).stream()
                .map(client -> client.getString("clientId").substring(prefix.length()))
                .toList();
    }

    void delete(String prefix, String name) {
        keycloak.delete(path("/clients/%s", id(require(prefix, name))));
    }

    ServiceAccount.Builder describe(String prefix, String name) {
        return ServiceAccount.newBuilder()
                .setName(name)
                .setClientId(prefix + name)
                .setTokenEndpoint(realm.publicEndpoint("token"));
    }

    private JsonObject require(String prefix, String name) {
        String clientId = prefix + checkName(name);
        return keycloak.list(path("/clients?clientId=%s", clientId)).stream()
                .filter(client -> client.getString("clientId").equals(clientId))
                .findFirst()
                .orElseThrow(() -> Refusal.notFound("service account", name));
    }

    private List<JsonObject> under(String prefix) {
        return keycloak.list(path("/clients?search=true&clientId=%s&" + ALL, prefix)).stream()
                .filter(client -> client.getString("clientId").startsWith(prefix))
                .toList();
    }

    /** Keycloak does not search clients by attribute, so a key is looked for under the prefix. */
    private boolean isRepeat(Optional<Stamp> stamp, String prefix) {
        return stamp.isPresent() && stamp.get().isRepeat(query -> under(prefix));
    }

    private static JsonObject client(String clientId, Optional<Stamp> stamp) {
        return new JsonObject()
                .put("clientId", clientId)
                .put("secret", Secrets.random(SECRET_LENGTH))
                .put("publicClient", false)
                .put("serviceAccountsEnabled", true)
                .put("standardFlowEnabled", false)
                .put("directAccessGrantsEnabled", false)
                .put(
                        "attributes",
                        stamp.map(Stamp::attributes).orElseGet(JsonObject::new).put(UNFINISHED, "true"));
    }
}
