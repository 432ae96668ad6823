package io.tarn.gateway.identity;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RelayedPathsTest {
    private final RelayedPaths paths = new RelayedPaths("tarn");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/realms/tarn",
                "/realms/tarn/.well-known/openid-configuration",
                "/realms/tarn/protocol/openid-connect/token",
                "/resources/abc/login/keycloak.v2/css/styles.css",
                "/admin/tarn/console",
                "/admin/realms/tarn/users",
                "/admin/serverinfo"
            })
    void theRealmAndItsConsoleAreRelayed(String path) {
        assertThat(paths.has(path)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/",
                "/admin",
                "/admin/master/console",
                "/admin/realms",
                "/admin/realms/master/users",
                "/realms/master",
                "/realms/tarn2",
                "/realms/tarn/../master",
                "/realms/tarn/%2E%2e/master",
                "/realms/tarn/.well-known/../../master",
                "/resources/..;/admin",
                "/resources/%252e%252e/admin",
                "/resources/x\\..\\admin",
                "/v1/projects"
            })
    void nothingElseIs(String path) {
        assertThat(paths.has(path)).isFalse();
    }
}
