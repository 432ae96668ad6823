package io.tarn.gateway.sessions;

import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.QuarkusTestProfile;
import io.quarkus.test.junit.TestProfile;
import io.vertx.core.http.Cookie;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A gateway behind a proxy that ends TLS, with nothing at Keycloak's address. */
@QuarkusTest
@TestProfile(KeycloakDownTest.Alone.class)
class KeycloakDownTest {
    private static final String PUBLIC_URL = "https://tarn.example";

    @TestHTTPResource
    URI gateway;

    @Inject
    SealedCookies cookies;

    @Test
    void signingInShowsAPageThatSaysSo() throws Exception {
        HttpResponse<String> page = send("GET", "/session/signIn?next=/admin&moved=1");

        assertThat(page.statusCode()).isEqualTo(503);
        assertThat(page.body())
                .contains("Keycloak does not answer", "href=\"" + PUBLIC_URL + "/session/signIn?next=%2Fadmin\"");
    }

    @Test
    void aSessionIsUnavailableAndKeepsItsCookie() throws Exception {
        for (HttpResponse<String> reply : List.of(send("GET", "/v1/identity"), send("POST", "/session/signOut"))) {
            assertThat(reply.statusCode()).isEqualTo(503);
            assertThat(reply.body()).contains("\"service\":\"keycloak\"");
            assertThat(reply.headers().allValues("Set-Cookie")).isEmpty();
        }
    }

    @Test
    void theCookieIsForHttpsAndThisHostAloneAndHidesItsToken() {
        assertThat(session().encode()).startsWith("__Host-tarn-").contains("; Secure", "Path=/");
        assertThat(session().getValue().split("\\.", -1)).hasSize(5);
    }

    private Cookie session() {
        return cookies.seal(Session.COOKIE, new Session("id", "refresh-token", Instant.EPOCH).json());
    }

    private HttpResponse<String> send(String method, String path) throws IOException, InterruptedException {
        Cookie cookie = session();
        return HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(gateway.resolve(path))
                                .version(HttpClient.Version.HTTP_1_1)
                                .method(method, BodyPublishers.noBody())
                                .headers("Tarn-Session", "1", "Origin", PUBLIC_URL)
                                .header("Cookie", cookie.getName() + "=" + cookie.getValue())
                                .build(),
                        BodyHandlers.ofString());
    }

    public static final class Alone implements QuarkusTestProfile {
        @Override
        public Map<String, String> getConfigOverrides() {
            try (ServerSocket closed = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                String nobody = "127.0.0.1:" + closed.getLocalPort();
                return Map.of(
                        "tarn.public-url", PUBLIC_URL,
                        "tarn.oidc.issuer", "http://" + nobody + "/realms/tarn",
                        "tarn.oidc.client-secret", "secret",
                        "tarn.pool-service", nobody,
                        "tarn.node-service", nobody,
                        "tarn.job-service", nobody,
                        "tarn.event-service", nobody);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public boolean disableGlobalTestResources() {
            return true;
        }
    }
}
