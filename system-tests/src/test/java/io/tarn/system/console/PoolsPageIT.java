package io.tarn.system.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static com.microsoft.playwright.options.AriaRole.BUTTON;
import static com.microsoft.playwright.options.AriaRole.COMBOBOX;
import static com.microsoft.playwright.options.AriaRole.DIALOG;
import static com.microsoft.playwright.options.AriaRole.LINK;
import static com.microsoft.playwright.options.AriaRole.RADIO;
import static com.microsoft.playwright.options.AriaRole.REGION;
import static com.microsoft.playwright.options.AriaRole.SEARCHBOX;
import static com.microsoft.playwright.options.AriaRole.SPINBUTTON;
import static com.microsoft.playwright.options.AriaRole.TABLE;
import static com.microsoft.playwright.options.AriaRole.TEXTBOX;
import static com.microsoft.playwright.options.AriaRole.TOOLTIP;
import static io.tarn.system.console.Locators.named;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Response;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.AriaRole;
import io.tarn.system.harness.Fleet;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

@ConsoleTest
class PoolsPageIT {
    private static final String MARKUP = "<img src=x onerror=alert(1)><b>bold</b>";

    /** Pages also read again every 10 or 30 seconds, which would hide a watch that does not work. */
    private static final String NO_POLLING = """
            const later = setTimeout;
            setTimeout = (step, millis) => (millis === 10000 || millis === 30000 ? 0 : later(step, millis));
            """;

    private static Installation installation;
    private static Fleet fleet;
    private static String poolsPage;
    /** Its first node runs a job, and only its second is in queue "night". */
    private static PoolClient training;

    private static List<String> nodes;
    private static PoolClient serving;

    @BeforeAll
    static void rentTwoPools(Installation tarn) {
        installation = tarn;
        fleet = Fleet.of(tarn, 6);
        poolsPage = "/projects/" + fleet.project() + "/pools";
        training = pool("training").create(fleet.flavor(), 3);
        serving = pool("serving").create(fleet.flavor(), 1);
        nodes = training.awaitNodes(3);
        training.occupy(nodes.get(0));
        training.post("/queues", Map.of("name", "night", "settings", Map.of("nodes", List.of(nodes.get(1)))))
                .ok();
        fleet.admin()
                .send("PUT", training.path() + "/tags", Map.of("tags", Map.of("team", "vision")))
                .ok();
        fleet.admin()
                .send("PUT", serving.path() + "/jobTypes", Map.of("jobTypes", List.of("INFERENCE")))
                .ok();
    }

    @Test
    void aViewerFiltersDrillsDownAndIsToldWhyNothingCanBeChanged(Console console) {
        Page page = console.as(fleet.project(), "viewer").open(poolsPage);
        Locator pools = named(page, TABLE, "Pools");
        assertThat(named(pools, LINK, "serving")).isVisible();

        named(page, COMBOBOX, "Type").selectOption("NOTEBOOK");
        assertThat(named(pools, LINK, "serving")).isHidden();
        named(page, SEARCHBOX, "Tag").fill("team=speech");
        assertThat(page.getByText("No pool passes these filters.")).isVisible();
        named(page, SEARCHBOX, "Tag").fill("team = vision");
        named(page, BUTTON, "Queues of training").click();
        page.reload();

        Locator queues = named(page, TABLE, "Queues of training");
        assertThat(named(queues, LINK, "1 running")).isVisible();
        assertThat(named(page, COMBOBOX, "Type")).hasValue("NOTEBOOK");
        assertThat(named(page, SEARCHBOX, "Tag")).hasValue("team = vision");
        assertThat(named(pools, LINK, "serving")).isHidden();
        console.assertAccessible();

        pools.getByTitle("2 idle").first().click();
        assertNodes(page, nodes.get(1), nodes.get(2));
        page.goBack();
        named(queues, LINK, "1 idle").click();
        assertNodes(page, nodes.get(1));
        assertThat(named(page, COMBOBOX, "State")).isHidden();

        for (String action : List.of("Resize", "Delete pool")) {
            assertThat(named(page, BUTTON, action)).isDisabled();
            assertThat(named(page, BUTTON, action)).hasAccessibleDescription(Pattern.compile("the role operator"));
        }
        named(page, LINK, "Tags").click();
        assertThat(named(page, BUTTON, "Remove team")).isDisabled();
        named(page, BUTTON, "Add tag").focus();
        page.keyboard().press("Enter");
        assertThat(page.getByRole(TOOLTIP)).containsText("This needs the role operator or owner");
        assertThat(page.getByRole(DIALOG)).isHidden();

        page.keyboard().press("Escape");
        assertThat(page.getByRole(TOOLTIP)).isHidden();

        page.setViewportSize(390, 800);
        named(page, LINK, "Events").click();
        Locator events = named(page, TABLE, "Events");
        assertThat(events).containsText("Node");
        assertThat(events.evaluate("table => table.getBoundingClientRect().right <= innerWidth"))
                .isEqualTo(true);
        page.setViewportSize(1440, 900);
        named(page, LINK, "Tags").click();

        named(page, BUTTON, "Switch pool").click();
        named(page, BUTTON, "Delete pool").hover();
        assertThat(page.getByRole(TOOLTIP)).isVisible();
        named(page, BUTTON, "serving").click();
        assertThat(page).hasURL(console.url(poolsPage + "/serving/tags"));
        assertThat(page.getByText("This pool has no tags.")).isVisible();
    }

    @Test
    void anOwnerSeesEachPriceFirstAndAPrepaidPoolGoesByUnsubscribe(Console console) {
        Page page = console.as(fleet.project(), "owner").open(poolsPage);
        Locator dialog = page.getByRole(DIALOG);
        Locator price = named(dialog, REGION, "Price");
        PoolClient bought = pool("bought");

        named(page, BUTTON, "Create pool").click();
        named(dialog, TEXTBOX, "Name").fill("bought");
        assertThat(named(dialog, BUTTON, "Create")).isDisabled();
        named(dialog, COMBOBOX, "Flavor").selectOption(fleet.flavor());
        assertThat(price).containsText("$1.00 an hour");
        radio(dialog, "Prepaid").check();
        named(dialog, COMBOBOX, "Term").selectOption("3 months");
        assertThat(price).containsText("Due now $3,000.00");
        assertThat(bought.get("").status()).isEqualTo(404);
        console.assertAccessible();
        named(dialog, BUTTON, "Create").click();
        named(named(page, TABLE, "Pools"), LINK, "bought").click();

        named(page, BUTTON, "Resize").click();
        assertThat(named(dialog, BUTTON, "Resize")).isDisabled();
        named(dialog, SPINBUTTON, "Count").fill("2");
        radio(dialog, "Pay-per-use").check();
        assertThat(price).containsText("$1.00 an hour");
        assertThat(bought.get("").ok().at("/resources/0/count").asInt()).isEqualTo(1);
        named(dialog, BUTTON, "Resize").click();
        assertThat(named(page, REGION, "Basic information")).containsText("1 pay-per-use, 1 prepaid");
        String job = bought.occupy(bought.awaitNodes(2).get(0));

        named(page, LINK, "Tags").click();
        named(page, BUTTON, "Add tag").click();
        named(dialog, TEXTBOX, "Key").fill(MARKUP);
        named(dialog, TEXTBOX, "Value").fill(MARKUP);
        named(dialog, BUTTON, "Save").click();
        assertThat(named(page, TABLE, "Tags").getByText(MARKUP)).hasCount(2);
        console.assertAccessible();

        named(page, BUTTON, "Unsubscribe pool").click();
        assertThat(dialog).containsText(Pattern.compile("Refund: \\$2,\\d{3}\\.\\d\\d"));
        assertThat(named(dialog, LINK, job)).isVisible();
        assertThat(named(dialog, BUTTON, "Unsubscribe")).isDisabled();
        console.assertAccessible();
        named(dialog, TEXTBOX, "Type bought to confirm").fill("bought");
        named(dialog, BUTTON, "Unsubscribe").click();

        Locator pools = named(page, TABLE, "Pools");
        assertThat(pools).containsText("Deleting");
        assertThat(named(pools, LINK, MARKUP + "=" + MARKUP)).isVisible();
        named(pools, BUTTON, "Actions for bought").click();
        named(page, BUTTON, "Stop its jobs").click();
        named(dialog, BUTTON, "Stop").click();
        assertThat(named(pools, LINK, "bought")).isHidden();
        assertThat(bought.get("").status()).isEqualTo(404);
    }

    @Test
    void aResizeIsConfirmedAgainIfThePoolHasChangedAndALostReplyIsSafeToRepeat(Console console) {
        Fleet own = Fleet.of(installation, 3);
        PoolClient pool = new PoolClient(own.admin(), own.project(), "shared").create(own.flavor(), 1);
        Page page = console.as(own.project(), "owner").open("/projects/" + own.project() + "/pools/shared");
        Locator dialog = page.getByRole(DIALOG);
        named(page, BUTTON, "Resize").click();
        named(dialog, SPINBUTTON, "Count").fill("2");
        assertThat(dialog).containsText("goes from 1 to 2 seats");

        pool.post(":resize", Map.of("resources", List.of(Map.of("flavor", own.flavor(), "count", 3))))
                .ok();
        pool.awaitNodes(3).forEach(pool::occupy);
        named(dialog, BUTTON, "Resize").click();

        assertThat(dialog).containsText("What would happen has changed.");
        assertThat(dialog).containsText("goes from 3 to 2 seats");
        assertThat(dialog).containsText("1 running job will be waited for");
        assertThat(pool.get("").ok().at("/resources/0/count").asInt()).isEqualTo(3);
        console.assertAccessible();

        console.expectFault(":resize");
        page.route(
                Pattern.compile(":resize"),
                route -> {
                    route.fetch();
                    route.abort();
                },
                new Page.RouteOptions().setTimes(1));
        named(dialog, BUTTON, "Resize").click();
        assertThat(dialog).containsText("The change may have been made. Confirming again is safe.");
        assertThat(pool.get("").ok().at("/resources/0/count").asInt()).isEqualTo(2);
        named(dialog, BUTTON, "Resize").click();
        assertThat(page.getByText("Resized shared.")).isVisible();
    }

    @Test
    void whatFailedToLoadIsHadByTryingAgainAndRolesAreReadWithEachWatch(Console console) {
        console.expectFault("pool-page.js");
        console.expectFault("/seats");
        Page page = console.page();
        Page.RouteOptions once = new Page.RouteOptions().setTimes(1);
        page.route(Pattern.compile("pool-page\\.js"), Route::abort, once);
        page.route(Pattern.compile("/seats"), Route::abort, once);
        console.as(fleet.project(), "viewer").open(poolsPage + "/training");
        Response seats = page.waitForResponse(Pattern.compile("/seats"), named(page, BUTTON, "Try again")::click);
        assertThat(seats.ok()).isTrue();
        assertThat(named(page, BUTTON, "Resize")).isDisabled();

        console.expectFault("events:watch");
        page.route(Pattern.compile("/identity"), route -> {
            String asOperator = route.fetch().text().replace("VIEWER", "OPERATOR");
            route.fulfill(new Route.FulfillOptions()
                    .setContentType("application/json")
                    .setBody(asOperator));
        });
        page.evaluate("stop()");
        assertThat(named(page, BUTTON, "Resize")).isEnabled();
    }

    @Test
    void thePageFollowsItsWatchAndCatchesUpAfterItDrops(Console console) {
        console.expectFault("events:watch");
        console.page().addInitScript(NO_POLLING);
        Page page = console.as(fleet.project(), "viewer").open(poolsPage + "?name=serving");
        Locator pools = named(page, TABLE, "Pools");
        Locator header = page.getByRole(AriaRole.BANNER);
        Map<String, ?> node = Map.of("nodes", serving.awaitNodes(1));
        assertThat(named(pools, LINK, "1 idle")).isVisible();
        assertThat(header).containsText("Live");

        serving.post("/nodes:drain", node).ok();
        assertThat(named(pools, LINK, "1 unavailable")).isVisible();
        assertThat(pools).containsText("No node is available: 0 abnormal, 1 in maintenance.");

        Pattern watch = Pattern.compile("events:watch");
        page.route(watch, Route::abort);
        // This cuts every request that is open.
        page.evaluate("stop()");
        assertThat(header).containsText("Reconnecting");
        serving.post("/nodes:resume", node).ok();
        serving.awaitNodes(1);
        page.unroute(watch);

        assertThat(header).containsText("Live");
        assertThat(named(pools, LINK, "1 idle")).isVisible();
        assertThat(pools).containsText("Running");
    }

    private static PoolClient pool(String name) {
        return new PoolClient(fleet.admin(), fleet.project(), name);
    }

    private static void assertNodes(Page page, String... names) {
        Locator links =
                named(page, TABLE, "Nodes").getByRole(LINK, new Locator.GetByRoleOptions().setName(fleet.flavor()));
        assertThat(links).hasText(names);
    }

    private static Locator radio(Locator dialog, String label) {
        return dialog.getByRole(RADIO, new Locator.GetByRoleOptions().setName(Pattern.compile("^" + label)));
    }
}
