package io.tarn.system.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static com.microsoft.playwright.options.AriaRole.BUTTON;
import static com.microsoft.playwright.options.AriaRole.LINK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.sun.net.httpserver.HttpServer;
import io.tarn.kit.testing.TestServers;
import io.tarn.system.harness.Installation;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.Test;

@ConsoleTest
class SignInIT {
    private static final String DEEP_LINK = "/projects/default/pools?name=local";

    @Test
    void aDeepLinkLeadsThroughSignInAndBackAndScriptsSeeNoCookie(Console console) {
        console.expectRefusal(401, "/v1/");
        Page page = console.as("default", "viewer").page();

        page.navigate(DEEP_LINK);
        console.enterPassword();

        assertThat(account(console, page)).isVisible();
        assertThat(page).hasURL(console.url(DEEP_LINK));
        assertThat(page.context().cookies(page.url())).anyMatch(cookie -> cookie.name.matches("tarn-.*-session"));
        assertThat(page.evaluate("document.cookie")).asString().doesNotContain("tarn-");
    }

    @Test
    void localhostEndsSignedInAtThePublicAddress(Console console) {
        String alias = console.url("").replace("127.0.0.1", "localhost");
        console.expectFault(alias);
        Page page = console.as("default", "viewer").page();

        page.navigate(alias + DEEP_LINK);
        console.enterPassword();

        assertThat(account(console, page)).isVisible();
        assertThat(page).hasURL(console.url(DEEP_LINK));
    }

    @Test
    void aTabLeftAtTheSignInPageFollowsTheOneThatSignsIn(Console console) {
        Page waiting = console.page().context().newPage();
        waiting.navigate("/session/signIn?next=/projects/default/pools");

        console.as("default", "viewer").open(DEEP_LINK);

        assertThat(account(console, waiting)).isVisible();
        assertThat(waiting).hasURL(console.url("/projects/default/pools"));
    }

    @Test
    void afterSigningOutThePasswordIsAskedForAgain(Console console) {
        console.expectRefusal(401, "/v1/");
        Page page = console.as("default", "viewer").open(DEEP_LINK);

        account(console, page).click();
        page.getByRole(BUTTON, new Page.GetByRoleOptions().setName("Sign out")).click();

        assertThat(page.locator("#password")).isVisible();
        console.enterPassword();
        assertThat(account(console, page)).isVisible();
    }

    @Test
    void aFailedSignInSaysWhyAndOffersAnother(Console console) {
        console.expectRefusal(400, "/session/callback");
        Page page = console.as("default", "viewer").page();

        page.navigate("/session/callback?state=stale&code=stale");

        assertThat(page.getByText("did not begin in this browser")).isVisible();
        console.assertAccessible();
        page.getByRole(LINK, new Page.GetByRoleOptions().setName("Try again")).click();
        console.enterPassword();
        assertThat(account(console, page)).isVisible();
    }

    @Test
    void aPageOnAnotherPortCannotActWithTheCookie(Installation tarn, Console console) throws IOException {
        String project = TestServers.uniqueName("forged");
        Page page = console.asPlatformAdmin().open(DEEP_LINK);
        assertThat(account(console, page)).isVisible();
        String projects = console.url("/v1/projects");
        HttpServer neighbour = serve("""
                <!doctype html><link rel="icon" href="data:,">
                <form method="post" action="%s/session/signOut"><button>Send</button></form>
                """.formatted(console.url("")));
        try {
            String address = "http://127.0.0.1:" + neighbour.getAddress().getPort();
            console.expectFault(address);
            console.expectFault(projects);
            console.expectRefusal(403, "/session/signOut");
            console.expectRefusal(404, "/favicon.ico");
            page.navigate(address);
            String create = "fetch('%s', {method: 'POST', credentials: 'include', body: '{\"name\": \"%s\"}', %%s})"
                    .formatted(projects, project);

            assertThat(page.evaluate(
                            create.formatted("headers: {'Tarn-Session': '1'}") + ".catch(error => error.name)"))
                    .isEqualTo("TypeError");
            assertThat(page.waitForResponse(projects, () -> page.evaluate(create.formatted("mode: 'no-cors'")))
                            .status())
                    .isEqualTo(403);
            page.getByRole(BUTTON).click();
            assertThat(page.getByText("comes from another origin")).isVisible();
        } finally {
            neighbour.stop(0);
        }

        assertThat(tarn.admin().get("/v1/projects/" + project).refusal()).isEqualTo("404 NOT_FOUND");
        assertThat(account(console, console.open(DEEP_LINK))).isVisible();
    }

    @Test
    void thePolicyStopsMarkupAndOtherHostsAndTheHarnessNotices(Console console) {
        Page page = console.as("default", "viewer").open(DEEP_LINK);
        assertThat(account(console, page)).isVisible();
        assertThat(console.faults()).isEmpty();

        page.evaluate("setTimeout(() => document.body.innerHTML = '<b>markup</b>')");
        page.evaluate("url => fetch(url).catch(() => {})", console.url("/").replace("127.0.0.1", "localhost"));

        page.waitForCondition(() -> console.faults().stream().anyMatch(fault -> fault.startsWith("Uncaught")));
        assertThat(String.join("\n", console.faults())).contains("TrustedHTML", "connect-src 'self'");
        assertThat(page.getByText("markup")).hasCount(0);
        console.expectFault("TrustedHTML");
        console.expectFault("http://localhost:");
    }

    @Test
    void axeRunsUnderThePolicyAndFindsAButtonWithoutAName(Console console) {
        Page page = console.as("default", "viewer").open(DEEP_LINK);
        assertThat(account(console, page)).isVisible();

        page.evaluate("document.body.append(document.createElement('button'))");

        assertThatThrownBy(console::assertAccessible).hasMessageContaining("button-name");
    }

    private static Locator account(Console console, Page page) {
        return page.getByRole(BUTTON, new Page.GetByRoleOptions().setName("Account: " + console.user()));
    }

    private static HttpServer serve(String html) throws IOException {
        byte[] body = html.getBytes(UTF_8);
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            exchange.getResponseHeaders().add("Content-Type", "text/html");
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
        return server;
    }
}
