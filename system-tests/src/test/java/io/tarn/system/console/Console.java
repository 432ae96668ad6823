package io.tarn.system.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.deque.html.axecore.args.AxeRunOptions;
import com.deque.html.axecore.playwright.AxeBuilder;
import com.deque.html.axecore.results.AxeResults;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.ScreenshotAnimations;
import io.tarn.kit.testing.TestServers;
import io.tarn.system.harness.Installation;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A new person at a browser of their own: {@code Page page = console.as("default", "viewer").open("/projects/default")}.
 * The pages' policy forbids {@code eval}, and so Playwright's {@code waitForFunction}: wait with assertions on locators.
 */
final class Console {
    private static final Path SOURCES = Installation.CHECKOUT.resolve("console/src");
    private static final Path SCREENSHOTS = Installation.CHECKOUT.resolve("system-tests/target/screenshots");
    private static final Set<String> GRAVE = Set.of("serious", "critical");

    private final Installation tarn;
    private final Page page;
    private final Faults faults;
    private final String user = TestServers.uniqueName("person");
    private final String password = TestServers.uniqueName("password");
    private String temporaryPassword = "";
    private boolean passwordChanged;

    Console(Installation tarn, Chromium chromium) {
        this.tarn = tarn;
        BrowserContext context = chromium.newProfile(url(""));
        faults = new Faults(context);
        faults.allowHostOf(url("/"));
        faults.allowHostOf(tarn.realm().issuer());
        if (tarn.attached) {
            context.route(url("/console/**"), Console::serveFromSources);
        }
        page = context.newPage();
    }

    /** Gives the person these roles in the project. Roles given after the first {@link #open} are not in their token. */
    Console as(String project, String... roles) {
        create(false);
        List<String> names =
                Stream.of(roles).map(role -> role.toUpperCase(Locale.ROOT)).toList();
        tarn.admin()
                .send("PUT", "/v1/projects/" + project + "/members/" + user, Map.of("roles", names))
                .ok();
        return this;
    }

    /** Comes before any {@link #as}. */
    Console asPlatformAdmin() {
        create(true);
        return this;
    }

    /** Loads a path of the console, the first time by way of Keycloak's pages. */
    Page open(String path) {
        if (passwordChanged) {
            page.navigate(path);
        } else {
            page.navigate("/session/signIn?next=" + URLEncoder.encode(path, UTF_8));
            enterPassword();
        }
        return page;
    }

    /** Fills in the sign-in page that the browser is on, or on its way to, and waits to be back at the gateway. */
    void enterPassword() {
        create(false);
        page.locator("#username").fill(user);
        page.locator("#password").fill(passwordChanged ? password : temporaryPassword);
        page.locator("#password").press("Enter");
        if (!passwordChanged) {
            page.locator("#password-new").fill(password);
            page.locator("#password-confirm").fill(password);
            page.locator("#password-confirm").press("Enter");
            passwordChanged = true;
        }
        page.waitForURL(address -> address.startsWith(url("/")));
    }

    Page page() {
        return page;
    }

    String user() {
        return user;
    }

    String url(String path) {
        return tarn.anonymous().base() + path;
    }

    /** Chromium logs every reply of 400 or more as an error. Those with this status and text in their URL are no fault. */
    void expectRefusal(int status, String partOfUrl) {
        faults.expect("responded with a status of " + status, partOfUrl);
    }

    /** For any other fault that the test causes, such as net::ERR_INTERNET_DISCONNECTED. */
    void expectFault(String partOfMessage) {
        faults.expect(partOfMessage);
    }

    /** The page, as it is now, has no serious or critical finding of axe's. */
    void assertAccessible() {
        AxeResults results = new AxeBuilder(page)
                .options(new WithoutPreload())
                .setLegacyMode(true)
                .analyze();
        assertThat(results.isErrored()).as(results::getErrorMessage).isFalse();
        assertThat(results.getViolations().stream()
                        .filter(rule -> GRAVE.contains(rule.getImpact()))
                        .flatMap(rule -> rule.getNodes().stream()
                                .map(node -> "%n%s: %s%n%s"
                                        .formatted(rule.getId(), node.getHtml(), node.getFailureSummary()))))
                .as("axe's findings on " + page.url())
                .isEmpty();
    }

    /** The whole page, as system-tests/target/screenshots/NAME.png. */
    void screenshot(String name) {
        page.screenshot(new Page.ScreenshotOptions()
                .setPath(SCREENSHOTS.resolve(name + ".png"))
                .setFullPage(true)
                .setAnimations(ScreenshotAnimations.DISABLED));
    }

    List<String> faults() {
        // Playwright hands over events only during a call.
        page.context().cookies();
        return faults.unexpected();
    }

    private void create(boolean platformAdmin) {
        if (temporaryPassword.isEmpty() || platformAdmin) {
            temporaryPassword = tarn.admin()
                    .post("/v1/users", Map.of("name", user, "platformAdmin", platformAdmin))
                    .ok()
                    .path("temporaryPassword")
                    .asText();
        }
    }

    /** So that an edit shows without a build. What is not among the sources, such as Lit, comes from the gateway. */
    private static void serveFromSources(Route route) {
        Path file = SOURCES.resolve(URI.create(route.request().url()).getPath().substring("/console/".length()));
        if (Files.isRegularFile(file)) {
            route.fulfill(new Route.FulfillOptions().setPath(file));
        } else {
            route.fallback();
        }
    }

    /** Otherwise axe copies the style sheets into inline ones, which breaks the pages' policy. */
    private static final class WithoutPreload extends AxeRunOptions {
        @JsonProperty
        public boolean getPreload() {
            return false;
        }
    }
}
