package io.tarn.system.harness;

import static io.tarn.kit.testing.Patience.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.local.servers.Realm;
import java.net.URI;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;

/** Tokens that the installation's own Keycloak has signed for a project's owner, and that have one fault each. */
public final class UnfitTokens {
    private final Rest keycloak;
    private final Account owner;
    private final String client;

    public UnfitTokens(Installation tarn, Account owner) {
        Realm realm = tarn.realm();
        this.owner = owner;
        this.keycloak = new Rest(
                        URI.create(realm.issuer().replace("/realms/", "/admin/realms/")),
                        Map.of("Content-Type", "application/json"))
                .as(new Account(realm.tokenEndpoint(), "tarn-gateway", realm.gatewaySecret()).token());
        this.client = "/clients/"
                + keycloak.get("/clients?clientId=" + owner.clientId())
                        .ok()
                        .at("/0/id")
                        .asText();
    }

    public String expired() {
        setLifespan("1");
        String token = owner.token();
        setLifespan("900");
        until(Instant::now, Instant.ofEpochSecond(claims(token).path("exp").asLong())::isBefore);
        return token;
    }

    /** The account gets no good token afterwards. */
    public String forAnotherAudience() {
        String scope = keycloak.get(client + "/default-client-scopes")
                .ok()
                .valueStream()
                .filter(each -> each.path("name").asText().equals("tarn"))
                .findFirst()
                .orElseThrow()
                .path("id")
                .asText();
        change("DELETE", "/default-client-scopes/" + scope, null);
        addMapper("oidc-audience-mapper", Map.of("included.custom.audience", "other", "access.token.claim", "true"));
        addMapper(
                "oidc-group-membership-mapper",
                Map.of("claim.name", "groups", "full.path", "true", "access.token.claim", "true"));
        String token = owner.token();
        assertThat(claims(token).path("aud").toString()).contains("other").doesNotContain("tarn");
        assertThat(claims(token).path("groups").toString()).contains("/owner");
        return token;
    }

    private void setLifespan(String seconds) {
        change("PUT", "", Map.of("attributes", Map.of("access.token.lifespan", seconds)));
    }

    private void addMapper(String kind, Map<String, String> config) {
        change(
                "POST",
                "/protocol-mappers/models",
                Map.of("name", kind, "protocol", "openid-connect", "protocolMapper", kind, "config", config));
    }

    private void change(String method, String below, Object body) {
        Rest.Reply reply = keycloak.send(method, client + below, body);
        assertThat(reply.status()).as(reply.text()).isBetween(200, 204);
    }

    private static JsonNode claims(String token) {
        return Rest.parse(new String(Base64.getUrlDecoder().decode(token.split("\\.", -1)[1]), UTF_8));
    }
}
