package io.tarn.local.servers;

import io.tarn.local.home.Layout;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;

/** Tarn's realm on some Keycloak server, with the secrets of its clients tarn-gateway and tarn-admin. */
public record Realm(String issuer, String gatewaySecret, String adminSecret) {
    public static final String PATH = "/realms/tarn";
    public static final String ADMIN_CLIENT = "tarn-admin";
    public static final String ADMIN_PASSWORD = "admin-password";

    /** The realm as it is imported with a home's secrets. */
    public static Realm at(String server, Layout home) {
        return new Realm(server + PATH, home.secret("gateway-client-secret"), home.secret("admin-client-secret"));
    }

    /** The file that Keycloak imports. */
    public static String definition() throws IOException {
        try (InputStream file = Objects.requireNonNull(Realm.class.getResourceAsStream("tarn-realm.json"))) {
            return new String(file.readAllBytes(), StandardCharsets.UTF_8);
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
