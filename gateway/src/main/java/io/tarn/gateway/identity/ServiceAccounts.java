package io.tarn.gateway.identity;

import static io.tarn.gateway.identity.Keycloak.ALL;
import static io.tarn.gateway.identity.Keycloak.id;
import static io.tarn.gateway.identity.Keycloak.path;

import com.google.common.collect.ListMultimap;
import io.tarn.api.v1.CreateServiceAccountRequest;
import io.tarn.api.v1.DeleteServiceAccountRequest;
import io.tarn.api.v1.ListServiceAccountsRequest;
import io.tarn.api.v1.ListServiceAccountsResponse;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.Role;
import io.tarn.api.v1.ServiceAccount;
import io.tarn.contracts.Refusal;
import io.tarn.kit.Secrets;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Page;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import java.util.Optional;

/** A service account is a confidential client whose user has roles in one project. Every method blocks. */
@Singleton
final class ServiceAccounts {
    private static final int SECRET_LENGTH = 40;
    /** A client's attribute: true until it has been given its first roles. */
    private static final String UNFINISHED = "tarn.unfinished";

    private final Keycloak keycloak;
    private final Realm realm;
    private final Members members;
    private final Clock clock;

    ServiceAccounts(Keycloak keycloak, Realm realm, Members members, Clock clock) {
        this.keycloak = keycloak;
        this.realm = realm;
        this.members = members;
        this.clock = clock;
    }

    ServiceAccount create(Call call, CreateServiceAccountRequest request) {
        String project = request.getProject();
        String clientId = AccountNames.clientId(project, request.getName());
        List<Role> roles = Members.checkRoles(request.getRolesList());
        if (roles.isEmpty()) {
            throw Refusal.invalid("roles", "must name at least one role.");
        }
        Optional<Stamp> stamp = Stamp.of(call, request, clock.instant());
        List<Role> held = members.rolesByUser(project).get(AccountNames.userOf(clientId));
        boolean made = !isRepeat(stamp, project) && keycloak.create("/clients", client(clientId, stamp));
        if (!made && !isRepeat(stamp, project)) {
            throw new Refusal(
                            Reason.ALREADY_EXISTS,
                            "There is already a service account %s. For a new secret, delete it and create it again."
                                    .formatted(Refusal.quote(request.getName())))
                    .with("serviceAccount", request.getName());
        }
        JsonObject stored = require(project, request.getName());
        String client = id(stored);
        // A repeat completes what the first call began, but does not undo a later change of roles.
        boolean unfinished =
                Boolean.parseBoolean(stored.getJsonObject("attributes").getString(UNFINISHED));
        if (unfinished) {
            members.replaceRoles(project, id(keycloak.get(path("/clients/%s/service-account-user", client))), roles);
            stored.getJsonObject("attributes").put(UNFINISHED, "false");
            keycloak.put(path("/clients/%s", client), stored);
        }
        return account(project, request.getName(), unfinished ? roles : held).toBuilder()
                .setClientSecret(
                        keycloak.get(path("/clients/%s/client-secret", client)).getString("value"))
                .build();
    }

    ListServiceAccountsResponse list(ListServiceAccountsRequest request) {
        String project = request.getProject();
        Page page = Page.of(request.getPageSize(), request.getPageToken(), "service accounts", project);
        String prefix = AccountNames.clientPrefix(project);
        List<String> names = clientsOf(project).stream()
                .map(client -> client.getString("clientId").substring(prefix.length()))
                .toList();
        ListMultimap<String, Role> roles = members.rolesByUser(project);
        Page.Slice<String> slice = Listings.byName(page, names);
        return ListServiceAccountsResponse.newBuilder()
                .addAllServiceAccounts(
                        slice.map(name -> account(project, name, roles.get(AccountNames.userOf(prefix + name)))))
                .setNextPageToken(slice.nextPageToken())
                .build();
    }

    ServiceAccount delete(DeleteServiceAccountRequest request) {
        JsonObject client = require(request.getProject(), request.getName());
        List<Role> roles =
                members.rolesByUser(request.getProject()).get(AccountNames.userOf(client.getString("clientId")));
        keycloak.delete(path("/clients/%s", id(client)));
        return account(request.getProject(), request.getName(), roles);
    }

    private JsonObject require(String project, String name) {
        String clientId = AccountNames.clientId(project, name);
        return keycloak.list(path("/clients?clientId=%s", clientId)).stream()
                .filter(client -> client.getString("clientId").equals(clientId))
                .findFirst()
                .orElseThrow(() -> Refusal.notFound("service account", name));
    }

    private List<JsonObject> clientsOf(String project) {
        String prefix = AccountNames.clientPrefix(project);
        return keycloak.list(path("/clients?search=true&clientId=%s&" + ALL, prefix)).stream()
                .filter(client -> client.getString("clientId").startsWith(prefix))
                .toList();
    }

    /** Keycloak does not search clients by attribute, so a key is looked for within the project. */
    private boolean isRepeat(Optional<Stamp> stamp, String project) {
        return stamp.isPresent() && stamp.get().isRepeat(query -> clientsOf(project));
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

    private ServiceAccount account(String project, String name, List<Role> roles) {
        return ServiceAccount.newBuilder()
                .setName(name)
                .addAllRoles(roles)
                .setClientId(AccountNames.clientPrefix(project) + name)
                .setTokenEndpoint(realm.tokenEndpoint())
                .build();
    }
}
