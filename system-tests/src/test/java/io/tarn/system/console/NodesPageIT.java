package io.tarn.system.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static com.microsoft.playwright.options.AriaRole.ALERT;
import static com.microsoft.playwright.options.AriaRole.BUTTON;
import static com.microsoft.playwright.options.AriaRole.DIALOG;
import static com.microsoft.playwright.options.AriaRole.HEADING;
import static com.microsoft.playwright.options.AriaRole.LINK;
import static com.microsoft.playwright.options.AriaRole.ROW;
import static com.microsoft.playwright.options.AriaRole.TABLE;
import static com.microsoft.playwright.options.AriaRole.TOOLTIP;
import static io.tarn.system.console.Locators.named;
import static java.time.temporal.ChronoUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import io.tarn.system.harness.Fleet;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.Rest;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** A pool's nodes, a node's page and the records of what is done to them. */
@ConsoleTest
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class NodesPageIT {
    private final Fleet fleet;

    NodesPageIT(Installation tarn) {
        fleet = Fleet.of(tarn, 12);
    }

    @Test
    void eachKindOfSeatIsRemovedByItsOwnVerb(Console console) {
        console.as(fleet.project(), "owner");
        deletesAfterShowingTheJobHit(console);
        unsubscribesForTheRefundShown(console);
        releasesAndThenKeepsTheLastNode(console);
    }

    private void deletesAfterShowingTheJobHit(Console console) {
        PoolClient pool = fleet.pool(2);
        String job = pool.submit("sleep", "600");
        String node = pool.await(job, "RUNNING").at("/nodes/0").asText();
        Page page = console.open(pathOf(pool));
        assertThat(named(row(page, "Nodes", node), LINK, job + "/0")).isVisible();

        named(page, BUTTON, "Delete " + node).click();
        Locator dialog = page.getByRole(DIALOG);
        assertThat(dialog).containsText("1 running job will be waited for");
        assertThat(named(dialog, LINK, job)).isVisible();
        console.assertAccessible();
        console.expectRefusal(409, "nodes:delete");
        dialog.getByLabel("Go ahead only if there are none").check();
        assertThat(dialog.getByRole(ALERT)).containsText("Jobs are running: " + job);
        assertThat(named(dialog, BUTTON, "Delete")).isDisabled();
        dialog.getByLabel("Interrupt and requeue them").check();
        assertThat(dialog).containsText("1 running job will be interrupted");
        named(dialog, BUTTON, "Delete").click();

        assertThat(row(page, "Nodes", node)).hasCount(0);
        assertThat(pool.awaitSecondRun(job).at("/nodes/0").asText()).isNotEqualTo(node);
        console.open(pathOf(pool) + "/" + node);
        assertThat(page.getByText("This node has left the pool.")).isVisible();
    }

    private void unsubscribesForTheRefundShown(Console console) {
        PoolClient pool = prepaid("paid", OffsetDateTime.now(ZoneOffset.UTC).minusDays(10));
        String node = pool.awaitNodes(2).get(0);
        Page page = console.open(pathOf(pool));
        Instant opened = Instant.now();

        named(page, BUTTON, "Unsubscribe " + node).click();
        Locator dialog = page.getByRole(DIALOG);
        BigDecimal shown =
                new BigDecimal(dialog.getByText("Refund:").innerText().replaceAll("[^\\d.]", ""));
        named(dialog, BUTTON, "Unsubscribe").click();

        assertThat(row(page, "Nodes", node)).hasCount(0);
        List<BigDecimal> refunds = refunds();
        assertThat(refunds).hasSize(1);
        assertThat(page.getByText("Refunded")).containsText("$" + refunds.get(0).setScale(2));
        // A refund falls on every hour of the clock.
        if (opened.truncatedTo(HOURS).equals(Instant.now().truncatedTo(HOURS))) {
            assertThat(shown).isEqualByComparingTo(refunds.get(0));
        }
    }

    private void releasesAndThenKeepsTheLastNode(Console console) {
        PoolClient pool = prepaid(
                "expired", OffsetDateTime.now(ZoneOffset.UTC).minusDays(5).minusMonths(1));
        List<String> nodes = pool.awaitNodes(2);
        Page page = console.open(pathOf(pool));

        named(page, BUTTON, "Release " + nodes.get(0)).click();
        assertThat(page.getByRole(DIALOG)).containsText("There is no refund.");
        named(page.getByRole(DIALOG), BUTTON, "Release").click();

        assertThat(row(page, "Nodes", nodes.get(0))).hasCount(0);
        assertThat(pool.awaitNodes(1)).containsExactly(nodes.get(1));
        assertThat(named(page, BUTTON, "Release " + nodes.get(1)))
                .hasAccessibleDescription(Pattern.compile("last node"));
    }

    @Test
    void aResetIsFollowedToItsRecordAndAFailureShowsItsCause(Console console) {
        fleet.run("flavor update " + fleet.flavor() + " --os Rocky9").succeeds();
        PoolClient pool = fleet.pool(4);
        List<String> nodes = pool.awaitNodes(4);
        Page page = console.as(fleet.project(), "operator").open(pathOf(pool));

        page.getByLabel("Select " + nodes.get(0), new Page.GetByLabelOptions().setExact(true))
                .check();
        named(page, BUTTON, "Select all that match").click();
        assertThat(page.getByText("4 selected")).isVisible();
        named(page, BUTTON, "Reset").click();
        Locator dialog = page.getByRole(DIALOG);
        dialog.getByLabel("Operating system").selectOption("Rocky9");
        dialog.getByLabel("Counted as").selectOption("Percentage");
        dialog.getByLabel("At a time").fill("150");
        assertThat(dialog).containsText("from 1 to 100");
        dialog.getByLabel("At a time").fill("50");
        assertThat(dialog).containsText("2 of 4 nodes at a time");
        console.assertAccessible();
        named(dialog, BUTTON, "Reset").click();
        named(page, LINK, "See its record").click();

        assertThat(named(page, HEADING, "Reset of 4 nodes")).isVisible();
        assertThat(page.getByText("4 of 4 done")).isVisible();
        assertThat(named(page, BUTTON, "Cancel operation")).hasAccessibleDescription("It has ended.");
        console.assertAccessible();
        JsonNode record = pool.operations().get(0);
        assertThat(record.path("state").asText()).isEqualTo("SUCCEEDED");
        assertThat(record.path("maxCount").asInt()).isEqualTo(2);
        assertThat(pool.nodes())
                .extracting(node -> node.path("operatingSystem").asText())
                .containsOnly("Rocky9");

        named(page, LINK, "Records").click();
        assertThat(row(page, "Records", "Reset")).containsText(console.user());
        fleet.simulate("fail " + nodes.get(3) + " --step reboot");
        String reboot = pool.post("/nodes:reboot", Map.of("nodes", nodes))
                .ok()
                .path("id")
                .asText();
        String cause =
                pool.awaitOperation(reboot, "FAILED").path("failureCause").asText();
        assertThat(cause).contains(nodes.get(3));
        assertThat(row(page, "Records", "Reboot")).containsText(cause);
        console.assertAccessible();
        named(page, LINK, "Reboot").click();
        assertThat(named(page, TABLE, "Steps").getByRole(ROW).nth(1))
                .containsText(Pattern.compile(nodes.get(3) + "\\s+Failed"));
    }

    @Test
    void anOperatorCommentsByKeyboardAndAViewerSeesItAsTextAndMayOnlyLook(Console operator, Console viewer) {
        String markup = "<img src=x onerror=alert(1)><b>fan</b>";
        PoolClient pool = fleet.pool(2);
        String node = pool.awaitNodes(2).get(1);
        String job = pool.submit(Map.of(
                "command", List.of("sleep", "600"),
                "askedNodes", List.of(node),
                "resources", Map.of("cpu", "2", "gpu", "1")));
        Page watching = viewer.as(fleet.project(), "viewer").open(pathOf(pool));
        Page page = operator.as(fleet.project(), "operator").open(pathOf(pool));

        named(page, BUTTON, "Delete " + node).focus();
        for (String key : List.of("Tab", "Enter", "End", "Enter")) {
            page.keyboard().press(key);
        }
        assertThat(named(page.getByRole(DIALOG), AriaRole.TEXTBOX, "Comment")).isFocused();
        page.keyboard().type(markup + "\n");
        assertThat(named(page, BUTTON, "Actions on " + node)).isFocused();

        assertThat(row(watching, "Nodes", node)).containsText(markup);
        named(watching, BUTTON, "Delete " + node).focus();
        assertThat(watching.getByRole(TOOLTIP)).containsText("needs the role operator or owner");
        named(watching, BUTTON, "Actions on " + node).click();
        Locator actions = named(watching, AriaRole.GROUP, "Actions on " + node).getByRole(BUTTON);
        assertThat(actions).hasCount(8);
        for (Locator action : actions.all()) {
            assertThat(action).isDisabled();
            assertThat(action).hasAccessibleDescription(Pattern.compile("needs the role"));
        }
        viewer.assertAccessible();
        watching.keyboard().press("Escape");

        named(watching, LINK, "1 available").click();
        assertThat(named(watching, TABLE, "Nodes").getByRole(ROW)).hasCount(2);
        named(watching, LINK, node).click();
        Locator accelerators = named(watching, TABLE, "Accelerators");
        assertThat(row(watching, "Accelerators", job))
                .containsText(Pattern.compile("[1-9]\\d*%.*/ 80 GiB.*\\d+ °C.*Healthy", Pattern.DOTALL));
        assertThat(accelerators.getByRole(ROW)).hasCount(3);
        assertThat(named(watching, LINK, job + "/0-1")).isVisible();
        assertThat(watching.getByText(markup)).isVisible();
        assertThat(named(watching, BUTTON, "Disable accelerator 0")).isDisabled();
        viewer.assertAccessible();
    }

    private PoolClient prepaid(String name, OffsetDateTime start) {
        fleet.admin()
                .post(
                        "/v1/projects/" + fleet.project() + "/pools",
                        Map.of(
                                "name", name,
                                "resources", List.of(Map.of("flavor", fleet.flavor(), "count", 2)),
                                "billing",
                                        Map.of(
                                                "mode",
                                                "PREPAID",
                                                "months",
                                                1,
                                                "startTime",
                                                start.toInstant().toString())))
                .ok();
        return new PoolClient(fleet.admin(), fleet.project(), name);
    }

    private List<BigDecimal> refunds() {
        JsonNode ledger = fleet.admin()
                .get("/v1/projects/" + fleet.project() + "/charges")
                .ok();
        return Rest.items(ledger.path("charges")).stream()
                .filter(charge -> charge.path("kind").asText().equals("REFUND"))
                .map(charge -> new BigDecimal(charge.path("amount").asText()).negate())
                .toList();
    }

    private static String pathOf(PoolClient pool) {
        return "/projects/" + pool.project() + "/pools/" + pool.name() + "/nodes";
    }

    /** The one with this link in it. */
    private static Locator row(Page page, String table, String link) {
        return named(page, TABLE, table)
                .getByRole(ROW)
                .filter(new Locator.FilterOptions().setHas(named(page, LINK, link)));
    }
}
