package io.tarn.system.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static com.microsoft.playwright.options.AriaRole.BUTTON;
import static com.microsoft.playwright.options.AriaRole.CHECKBOX;
import static com.microsoft.playwright.options.AriaRole.COMBOBOX;
import static com.microsoft.playwright.options.AriaRole.DIALOG;
import static com.microsoft.playwright.options.AriaRole.GROUP;
import static com.microsoft.playwright.options.AriaRole.LINK;
import static com.microsoft.playwright.options.AriaRole.REGION;
import static com.microsoft.playwright.options.AriaRole.ROW;
import static com.microsoft.playwright.options.AriaRole.SEARCHBOX;
import static com.microsoft.playwright.options.AriaRole.TABLE;
import static com.microsoft.playwright.options.AriaRole.TEXTBOX;
import static io.tarn.kit.testing.Patience.until;
import static io.tarn.system.console.Locators.named;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import io.tarn.kit.testing.TestServers;
import io.tarn.system.harness.Account;
import io.tarn.system.harness.Command;
import io.tarn.system.harness.Fleet;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.Rest;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.NumberFormat;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

@ConsoleTest
class BillingAndAdminIT {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";

    private final Installation tarn;
    private final Rest admin;

    BillingAndAdminIT(Installation tarn) {
        this.tarn = tarn;
        this.admin = tarn.admin();
    }

    @Test
    void financeSeesTheSpendSetsABudgetRenewsAndExports(Console console, Console reader) throws IOException {
        Fleet fleet = Fleet.of(tarn, 4);
        String api = "/v1/projects/" + fleet.project();
        String overview = "/projects/" + fleet.project() + "/billing/overview";
        prepay(fleet, "fresh", 1, 0, Map.of("team", MARKUP));
        prepay(fleet, "ending", 2, 26, Map.of("team", "vision"));
        prepay(fleet, "untagged", 1, 1, Map.of());

        Page page = console.as(fleet.project(), "finance").open(overview);
        assertSpend(page, api);
        console.assertAccessible();

        named(page, BUTTON, "Set budget").click();
        named(page, TEXTBOX, "Amount for each month (USD)").fill("$5,000");
        confirm(console, "Save");
        assertThat(page.getByText("$4,000.00 of $5,000.00 (80%)")).isVisible();
        assertThat(amount(admin.get(api + "/budget").ok().path("limit"))).isEqualTo("$5,000.00");

        Locator nearest = named(page, TABLE, "Prepaid terms").getByRole(ROW).nth(1);
        assertThat(nearest).containsText(Pattern.compile("ending.*Expires soon", Pattern.DOTALL));
        named(page, BUTTON, "Renew ending").click();
        named(page, COMBOBOX, "Renew for").selectOption("3");
        assertThat(named(page, REGION, "Price")).containsText("$6,000.00");
        assertThat(admin.get(api + "/orders").ok().path("orders")).hasSize(3);
        confirm(console, "Renew");
        assertThat(row(page, "Prepaid terms", "ending")).containsText("Active");
        assertThat(page.getByText("$5,000.00 over")).isVisible();

        String order = admin.get(api + "/orders").ok().at("/orders/0/id").asText();
        named(page, LINK, "Orders").click();
        named(page, COMBOBOX, "Pool").selectOption("ending");
        assertThat(named(page, TABLE, "Orders").getByRole(ROW)).hasCount(1 + 2);
        assertThat(row(page, "Orders", "Renewal")).containsText("$6,000.00");
        named(page, BUTTON, "Details of order " + order).click();
        assertThat(row(page, "Lines of order " + order, fleet.flavor())).containsText("$3,000.00");
        console.assertAccessible();

        named(page, LINK, "Charges").click();
        assertThat(named(page, TABLE, "Charges").getByRole(ROW)).hasCount(1 + 6);
        assertThat(named(page, TABLE, "Charges").getByRole(ROW).nth(1)).containsText("$3,000.00");
        named(page, BUTTON, "Export CSV").click();
        Download export = page.waitForDownload(() -> confirm(console, "Export"));
        assertThat(Files.readString(export.path()))
                .hasLineCount(1 + 6)
                .isEqualTo(admin.get(api + "/costs:export").text());

        // A billing-reader is a service account, which has a token and no password.
        String token = Account.billingReader(admin).token();
        reader.page().setExtraHTTPHeaders(Map.of("Authorization", "Bearer " + token));
        reader.page().navigate(overview);
        assertSpend(reader.page(), api);
        assertThat(named(reader.page(), BUTTON, "Change budget")).isDisabled();
    }

    @Test
    void aViewerIsToldWhichRoleIsNeededAndReadsThePrices(Console console) {
        Page page = console.as("default", "viewer").open("/projects/default/billing");
        assertThat(page.getByText("This needs the role finance or owner in project default."))
                .isVisible();

        named(page, LINK, "Administration").click();
        assertThat(named(page, BUTTON, "Edit local")).isDisabled();
        named(page, LINK, "Machines").click();
        assertThat(page.getByText("Only a platform-admin may do this.")).isVisible();
        named(page, LINK, "Audit trail").click();
        assertThat(page.getByText("This needs the role owner in project default."))
                .isVisible();
        console.assertAccessible();
    }

    @Test
    @SuppressWarnings("try")
    void aPlatformAdminPricesAFlavorAndEnrolsAndApprovesAMachine(Console console) throws IOException {
        String name = TestServers.uniqueName("joined");
        Page page = console.asPlatformAdmin().open("/projects/default/admin/flavors?name=" + name);
        named(page, BUTTON, "Create flavor").click();
        named(page, TEXTBOX, "Name").fill(name);
        named(page, TEXTBOX, "CPUs").fill("3");
        named(page, TEXTBOX, "Memory").fill("5 GB");
        named(page, COMBOBOX, "Architecture")
                .selectOption(admin.get("/v1/flavors/local")
                        .ok()
                        .at("/size/architecture")
                        .asText());
        confirm(console, "Create");
        named(page, BUTTON, "Edit " + name).click();
        named(page, TEXTBOX, "Hourly price").fill("2,75");
        confirm(console, "Save");
        assertThat(row(page, "Flavors", name)).containsText("$2.75");
        assertThat(admin.get("/v1/flavors/" + name).ok().path("hourlyPrice").asText())
                .isEqualTo("2.75");

        named(page, LINK, name).click();
        named(page, BUTTON, "Add a machine").click();
        named(page, TEXTBOX, "Name").fill(name);
        named(page.getByRole(DIALOG), COMBOBOX, "Flavor").selectOption(name);
        console.assertAccessible();
        named(page, BUTTON, "Make the command").click();
        String line = named(page, GROUP, "the command").innerText().strip();
        assertThat(page.getByRole(DIALOG)).containsText("only its own host can reach this address");
        confirm(console, "Done");

        try (Command agent = runInACheckout(line)) {
            assertThat(row(page, "Machines", name)).containsText("Pending");
            console.assertAccessible();
            named(page, BUTTON, "Approve " + name).click();
            confirm(console, "Approve");
            assertThat(row(page, "Machines", name)).containsText("Spare");
            assertThat(admin.get("/v1/machines/" + name).ok().path("state").asText())
                    .isEqualTo("SPARE");
        }
    }

    @Test
    void anOwnerAddsAMemberAndFindsItInTheAuditTrail(Console console) {
        String project = TestServers.uniqueName("team");
        String user = TestServers.uniqueName("colleague");
        admin.post("/v1/projects", Map.of("name", project)).ok();
        admin.post("/v1/users", Map.of("name", user)).ok();
        Page page = console.as(project, "owner").open("/projects/" + project + "/admin/members");

        assertThat(row(page, "Members", console.user())).containsText("Owner");
        named(page, BUTTON, "Add member").click();
        named(page, TEXTBOX, "User").fill(" " + user.toUpperCase(Locale.ROOT));
        named(page, CHECKBOX, "Finance").check();
        confirm(console, "Add");
        assertThat(row(page, "Members", user)).containsText("Finance");

        until(
                () -> admin.get("/v1/projects/" + project + "/auditRecords")
                        .ok()
                        .path("auditRecords"),
                records -> records.size() == 2);
        named(page, LINK, "Audit trail").click();
        named(page, SEARCHBOX, "User").fill(console.user());
        assertThat(named(page, TABLE, "Audit trail").getByRole(ROW)).hasCount(1 + 1);
        assertThat(row(page, "Audit trail", user)).containsText("SetMember");
        row(page, "Audit trail", user).getByRole(BUTTON).click();
        assertThat(row(page, "Audit trail", "Roles")).containsText("FINANCE");
        console.assertAccessible();
    }

    private void prepay(Fleet fleet, String pool, int seats, int daysAgo, Map<String, String> tags) {
        String start =
                Instant.now().minus(Duration.ofDays(daysAgo)).minusSeconds(60).toString();
        admin.post(
                        "/v1/projects/" + fleet.project() + "/pools",
                        Map.of(
                                "name",
                                pool,
                                "resources",
                                List.of(Map.of("flavor", fleet.flavor(), "count", seats)),
                                "billing",
                                Map.of("mode", "PREPAID", "months", 1, "startTime", start),
                                "tags",
                                tags))
                .ok();
    }

    private void assertSpend(Page page, String api) {
        assertRows(page, "Spend by pool", api + "/costs?groupBy=POOL", "pool");
        assertRows(page, "Spend by tag", api + "/costs?groupByTag=team", "tagValue");
    }

    private void assertRows(Page page, String table, String path, String field) {
        JsonNode costs = admin.get(path).ok().path("costs");
        assertThat(costs).hasSize(3);
        assertThat(named(page, TABLE, table).getByRole(ROW)).hasCount(1 + 3);
        for (JsonNode cost : costs) {
            Locator row = row(page, table, cost.path(field).asText("Without this tag"));
            assertThat(row.getByRole(AriaRole.CELL).last()).hasText(amount(cost.path("total")));
        }
    }

    /** With a home of its own, which has no sign-in that could enrol it in the token's place. */
    private Command runInACheckout(String line) throws IOException {
        Path folder = Files.createTempDirectory(tarn.folder, "machine");
        Files.createSymbolicLink(folder.resolve("tarn"), Installation.BUILT.resolve("tarn"));
        return new Command(
                List.of(
                        "sh",
                        "-c",
                        "exec env " + line + " --jobs-dir \"$0\"",
                        tarn.folder.resolve("joined-jobs").toString()),
                Map.of("TARN_HOME", folder.resolve("home").toString(), "TARN_NO_BUILD", "1"),
                folder);
    }

    private static void confirm(Console console, String verb) {
        Locator dialog = console.page().getByRole(DIALOG);
        assertThat(dialog).isVisible();
        console.assertAccessible();
        named(dialog, BUTTON, verb).click();
        assertThat(dialog).hasCount(0);
    }

    private static String amount(JsonNode money) {
        return NumberFormat.getCurrencyInstance(Locale.US)
                .format(new BigDecimal(money.path("amount").asText()));
    }

    private static Locator row(Page page, String table, String text) {
        return named(page, TABLE, table).getByRole(ROW).filter(new Locator.FilterOptions().setHasText(text));
    }
}
