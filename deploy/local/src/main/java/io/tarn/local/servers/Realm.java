package io.tarn.local.servers;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.tarn.local.home.Layout;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;

/** Tarn's realm on some Keycloak server, with the secrets of its clients tarn-gateway and tarn-admin. */
public record Realm(String issuer, String gatewaySecret, String adminSecret) {
    public static final String PATH = "/realms/tarn";
    public static final String ADMIN_CLIENT = "tarn-admin";
    public static final String ADMIN_PASSWORD = "admin-password";

    private static final Map<String, String> CLIENT_SECRETS =
            Map.of("tarn-gateway", "${TARN_OIDC_CLIENT_SECRET}", ADMIN_CLIENT, "${TARN_OIDC_ADMIN_SECRET}");
    private static final String FIRST_USER = """
            {"username": "admin", "enabled": true,
             "credentials": [{"type": "password", "value": "${TARN_ADMIN_PASSWORD}"}],
             "realmRoles": ["default-roles-tarn", "platform-admin"],
             "clientRoles": {"realm-management": ["realm-admin"]}}""";

    /** The realm as it is imported with a home's secrets. */
    public static Realm at(String server, Layout home) {
        return new Realm(server + PATH, home.secret("gateway-client-secret"), home.secret("admin-client-secret"));
    }

    /**
     * The file that Keycloak imports: the published realm, with placeholders for its clients' secrets and a first user.
     * The published file has none, as Keycloak takes a placeholder that nobody fills for the password itself.
     */
    public static String definition() throws IOException {
        try (InputStream file = Objects.requireNonNull(Realm.class.getResourceAsStream("tarn-realm.json"))) {
            JsonObject realm = JsonParser.parseReader(new InputStreamReader(file, StandardCharsets.UTF_8))
                    .getAsJsonObject();
            for (JsonElement client : realm.getAsJsonArray("clients")) {
                String secret = CLIENT_SECRETS.get(
                        client.getAsJsonObject().get("clientId").getAsString());
                if (secret != null) {
                    client.getAsJsonObject().addProperty("secret", secret);
                }
            }
            realm.getAsJsonArray("users").add(JsonParser.parseString(FIRST_USER));
            return realm.toString();
        }
    }

    /** The variables with which Keycloak fills the definition's placeholders. */
    public static Map<String, String> placeholders(Layout home) {
        Realm realm = at("", home);
        return Map.of(
                "TARN_OIDC_CLIENT_SECRET", realm.gatewaySecret,
                "TARN_OIDC_ADMIN_SECRET", realm.adminSecret,
                "TARN_ADMIN_PASSWORD", home.secret(ADMIN_PASSWORD));
    }

    public String tokenEndpoint() {
        return issuer + "/protocol/openid-connect/token";
    }

    @Override
    public String toString() {
        return issuer;
    }
}
