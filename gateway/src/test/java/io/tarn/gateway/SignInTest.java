package io.tarn.gateway;

import static io.tarn.gateway.Browser.GATEWAY;
import static io.tarn.gateway.Browser.asksForPassword;
import static io.tarn.gateway.Browser.signInPath;
import static io.tarn.kit.testing.TestServers.uniqueName;
import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.Reason;
import io.tarn.gateway.Client.Reply;
import io.tarn.kit.testing.TestClock;
import io.tarn.kit.testing.TestServers;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Inject;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class SignInTest extends GatewayFixture {
    private final String user = uniqueName("person");
    private final Browser browser = new Browser();

    @Inject
    TestClock clock;

    @BeforeEach
    void createUser() {
        TestServers.shared().token(user);
        new KeycloakAdmin().givePassword(user);
    }

    @AfterEach
    void releaseClock() {
        clock.reset();
    }

    @Test
    void aPersonSignsInAtKeycloakAndIsBackWhereTheyWere() {
        String next = "/projects/lab/pools?tag=a%20b&state=running";
        Reply toKeycloak = browser.get(signInPath(next));
        assertThat(toKeycloak.header("Location"))
                .startsWith(TestServers.shared().issuer())
                .contains("code_challenge_method=S256", "state=");

        Reply callback = browser.get(
                browser.enterPassword(browser.follow(toKeycloak), user).header("Location"));

        assertThat(callback.header("Location")).isEqualTo(GATEWAY + next);
        assertThat(callback.response().headers().allValues("Set-Cookie"))
                .filteredOn(cookie -> cookie.startsWith(browser.sessionCookieName()))
                .singleElement()
                .asString()
                .containsIgnoringCase("HttpOnly")
                .contains("SameSite=Lax")
                .doesNotContain("; Secure");
        assertThat(browser.cookies.keySet()).noneMatch(name -> name.contains("attempt"));
        assertThat(browser.call("/v1/identity").text()).contains(user);
    }

    @Test
    void aDestinationElsewhereBecomesTheFirstPage() {
        assertLandsOn(browser.signIn(user, "//elsewhere.invalid/x"), "/");
    }

    @Test
    void severalTabsSignInAtOnce() {
        Reply first = browser.get(signInPath("/projects/one"));
        Reply second = browser.get(signInPath("/projects/two"));
        Reply secondCode = browser.enterPassword(browser.follow(second), user);
        Reply firstCode = browser.get(first.header("Location"));

        assertLandsOn(browser.follow(firstCode), "/projects/one");
        assertLandsOn(browser.follow(secondCode), "/projects/two");
        assertThat(browser.call("/v1/identity").text()).contains(user);
    }

    @Test
    void abandonedSignInsDoNotPileUp() {
        for (int tab = 0; tab < 12; tab++) {
            browser.get(signInPath("/projects/" + "x".repeat(1_900)));
        }

        assertThat(browser.cookieHeader()).hasSizeLessThan(6_500);
        assertLandsOn(browser.signIn(user, "/projects/lab/admin/machines"), "/projects/lab/admin/machines");
    }

    @Test
    void aCodeServesOnlyTheBrowserThatAskedForItAndOnlyOnce() {
        String callback =
                browser.enterPassword(browser.open(signInPath("/")), user).header("Location");
        Browser other = new Browser();
        other.get(signInPath("/"));

        assertFailure(other.get(callback), "did not begin in this browser");
        other.call("/v1/identity").assertProblem(401, Reason.UNAUTHENTICATED);
        assertLandsOn(browser.open(callback), "/");
        assertFailure(browser.get(callback), "is over already");
        assertFailure(browser.get("/session/callback"), "did not begin in this browser");
    }

    @Test
    void aRefusalIsShownAsTextWithALinkToTryAgain() {
        Reply page = browser.get(callbackOf(browser.get(signInPath("/projects"))) + "&error=%3Cb%3Edenied");

        assertFailure(page, "&lt;b&gt;denied");
        assertThat(page.response().body()).contains("href=\"" + GATEWAY + signInPath("/projects") + "\"");
        assertFailure(browser.get(callbackOf(browser.get(signInPath("/"))) + "&code=wrong"), "Code not valid");
    }

    @Test
    void aSignInThatKeycloakForgotIsRepeatedOnce() {
        String forgotten = "&error=temporarily_unavailable&error_description=authentication_expired";

        Reply repeat = browser.get(callbackOf(browser.get(signInPath("/"))) + forgotten);

        assertThat(asksForPassword(browser.follow(repeat))).isTrue();
        assertFailure(browser.get(callbackOf(repeat) + forgotten), "authentication_expired");
    }

    @Test
    void aTokenThatTheApiWouldRefuseEndsInAPageAndNoSession() {
        Reply code = browser.enterPassword(browser.open(signInPath("/")), user);
        clock.skip(Duration.ofMinutes(10));

        assertFailure(browser.follow(code), "does not accept the token");
        assertThat(browser.cookies.keySet()).noneMatch(name -> name.startsWith("tarn-"));
    }

    @Test
    void anotherNameOfTheGatewayIsSentToThePublicOneJustOnce() {
        String alias = GATEWAY.replace("127.0.0.1", "localhost");

        Reply moved = browser.get(alias + signInPath("/projects"));

        assertThat(moved.header("Location")).startsWith(GATEWAY + signInPath("/projects"));
        assertThat(browser.cookies).isEmpty();
        Reply proxied = browser.get(moved.header("Location").replace(GATEWAY, alias));
        assertThat(proxied.header("Location")).startsWith(TestServers.shared().issuer());
        assertLandsOn(browser.follow(browser.enterPassword(browser.follow(proxied), user)), "/projects");
    }

    @Test
    void signingOutEndsTheSessionAtKeycloakToo() {
        browser.signIn(user, "/");
        assertLandsOn(browser.open(signInPath("/projects")), "/projects");
        Browser copy = new Browser();
        copy.cookies.putAll(browser.cookies);

        browser.post("/session/signOut", "").assertProblem(401, Reason.UNAUTHENTICATED);
        browser.post("/session/signOut", "", "Tarn-Session", "1", "Origin", "http://127.0.0.1:1")
                .assertProblem(403, Reason.PERMISSION_DENIED);
        browser.call("/session/signOut").assertProblem(405, Reason.NOT_SUPPORTED);
        assertSignsOut(browser);

        assertThat(browser.cookies.keySet()).noneMatch(name -> name.startsWith("tarn-"));
        copy.call("/v1/identity").assertProblem(401, Reason.UNAUTHENTICATED);
        assertSignsOut(copy);
        assertThat(asksForPassword(browser.open(signInPath("/")))).isTrue();
    }

    @Test
    void theClientIsCreatedWhenItIsMissing() {
        KeycloakAdmin keycloak = new KeycloakAdmin();
        browser.get(signInPath("/"));
        keycloak.call("DELETE", "/clients/" + keycloak.consoleClient().getString("id"), "");

        assertLandsOn(browser.signIn(user, "/"), "/");

        JsonObject client = keycloak.consoleClient();
        assertThat(client.getBoolean("publicClient")).isFalse();
        assertThat(client.getJsonArray("redirectUris")).containsExactly(GATEWAY + "/session/callback");
        assertThat(admin().get("/v1/billingReaders").text()).doesNotContain("console");
    }

    @Test
    void theClientIsCorrectedAndKeepsWhatElseTheOperatorSet() {
        KeycloakAdmin keycloak = new KeycloakAdmin();
        browser.get(signInPath("/"));
        JsonObject client = keycloak.consoleClient()
                .put("redirectUris", JsonArray.of("http://127.0.0.1:1/session/callback"))
                .put("secret", "another")
                .put("description", user);
        String path = "/clients/" + client.getString("id");
        keycloak.call("PUT", path, client.encode());
        keycloak.list(path + "/default-client-scopes")
                .forEach(scope -> keycloak.call(
                        "DELETE", path + "/default-client-scopes/" + ((JsonObject) scope).getString("id"), ""));

        assertLandsOn(browser.signIn(user, "/"), "/");

        assertThat(browser.call("/v1/identity").text()).contains(user);
        assertThat(keycloak.consoleClient().getJsonArray("redirectUris"))
                .containsExactly(GATEWAY + "/session/callback");
        assertThat(keycloak.consoleClient().getString("description")).isEqualTo(user);
    }

    private static String callbackOf(Reply toKeycloak) {
        return "/session/callback?" + toKeycloak.header("Location").replaceFirst(".*&(state=\\w+).*", "$1");
    }

    private static void assertSignsOut(Browser browser) {
        Reply reply = browser.post("/session/signOut", "", "Tarn-Session", "1", "Origin", GATEWAY);
        assertThat(reply.response().statusCode()).isEqualTo(204);
    }

    private static void assertLandsOn(Reply page, String path) {
        assertThat(page.text()).contains("<title>Tarn</title>");
        assertThat(page.response().uri()).hasToString(GATEWAY + path);
    }

    private static void assertFailure(Reply page, String cause) {
        assertThat(page.response().statusCode()).isEqualTo(400);
        assertThat(page.header("Content-Security-Policy")).startsWith("default-src 'none'");
        assertThat(page.response().body()).contains(cause, "Try again");
    }
}
