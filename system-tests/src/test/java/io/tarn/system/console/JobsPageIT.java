package io.tarn.system.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static com.microsoft.playwright.options.AriaRole.BUTTON;
import static com.microsoft.playwright.options.AriaRole.DIALOG;
import static com.microsoft.playwright.options.AriaRole.FIGURE;
import static com.microsoft.playwright.options.AriaRole.HEADING;
import static com.microsoft.playwright.options.AriaRole.LINK;
import static com.microsoft.playwright.options.AriaRole.LIST;
import static com.microsoft.playwright.options.AriaRole.LOG;
import static com.microsoft.playwright.options.AriaRole.MAIN;
import static com.microsoft.playwright.options.AriaRole.ROW;
import static com.microsoft.playwright.options.AriaRole.SEARCHBOX;
import static com.microsoft.playwright.options.AriaRole.TABLE;
import static com.microsoft.playwright.options.AriaRole.TEXTBOX;
import static io.tarn.system.console.Locators.named;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import io.tarn.kit.testing.TestServers;
import io.tarn.system.harness.Fleet;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** The stories share a pool of two nodes, on one of which the job "long" holds both accelerators. */
@ConsoleTest
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class JobsPageIT {
    private static final String MARKUP = "<img src=x onerror=alert(1)><b>bold</b>";

    private PoolClient pool;
    private String longJob;
    private String busyNode;

    @BeforeAll
    void occupyOneOfTwoNodes(Installation tarn) {
        pool = Fleet.of(tarn, 2).pool(2);
        longJob = pool.submit(Map.of(
                "name",
                "long",
                "command",
                List.of("sleep", "7200"),
                "resources",
                Map.of("cpu", "3", "memory", "2Gi", "gpu", "2"),
                "timeLimit",
                "9000s"));
        busyNode = pool.await(longJob, "RUNNING").at("/nodes/0").asText();
    }

    @Test
    void aRealJobIsFollowedToItsLiveLogWhereMarkupStaysText(Installation tarn, Console console) throws IOException {
        Path gate = tarn.shared.resolve(TestServers.uniqueName("gate"));
        Page page = console.asPlatformAdmin().open("/projects/default/pools/local/jobs?mine=true");

        Locator dialog = openSubmitDialog(page);
        named(dialog, TEXTBOX, "Command").fill("""
                echo '%s'
                until [ -e '%s' ]; do sleep 0.1; done
                seq 6000; printf '10%%%%\\r\\033[32m100%%%% grün\\033[0m\\n'""".formatted(MARKUP, gate));
        named(dialog, TEXTBOX, "Name").fill(MARKUP);
        named(dialog, TEXTBOX, "CPUs").fill("10m");
        named(dialog, TEXTBOX, "Time limit").fill("10 min");
        assertThat(dialog).containsText("Runs through a shell");
        console.assertAccessible();
        named(dialog, BUTTON, "Submit").click();
        named(inMain(page, TABLE, "Jobs"), LINK, MARKUP).click();

        Locator log = inMain(page, LOG, "Log");
        assertThat(inMain(page, HEADING, MARKUP)).isVisible();
        assertThat(log).hasText(MARKUP);
        assertThat(page.getByRole(MAIN).locator("img")).hasCount(0);

        Files.createFile(gate);
        assertThat(log).containsText(Pattern.compile("\\n6000\\n100% grün\\n$"));
        assertThat(log.getByText("100% grün")).isInViewport();
        assertThat(log).not().containsText(MARKUP);
        assertThat(page.getByText("Only the end is shown")).isVisible();
        assertThat(inMain(page, LIST, "Timeline")).containsText("Succeeded");
        console.assertAccessible();
        Download download =
                page.waitForDownload(() -> inMain(page, BUTTON, "Download").click());
        assertThat(Files.readString(download.path()))
                .startsWith(MARKUP + "\n1\n2\n")
                .contains("\n6000\n");
    }

    @Test
    void aQueuedJobSaysWhereItStandsAndItsSubmitterCancelsIt(Console console) {
        Page page = console.as(pool.project(), "member").open(jobs(""));

        Locator dialog = openSubmitDialog(page);
        named(dialog, TEXTBOX, "Command").fill("sleep '60'");
        named(dialog, TEXTBOX, "Name").fill("wide");
        named(dialog, TEXTBOX, "GPUs").fill("2");
        named(dialog, TEXTBOX, "Nodes").fill("2");
        named(dialog, TEXTBOX, "Memory").fill("2");
        assertThat(dialog).containsText("Memory needs a unit");
        named(dialog, TEXTBOX, "Memory").fill("2 GB");
        assertThat(dialog).containsText("It would wait in the queue");
        named(dialog, BUTTON, "Submit").click();

        Locator row = row(page, "Jobs", "wide");
        assertThat(row).containsText("position 1");
        assertThat(row).containsText("Needs 2 nodes; 1 has room for it.");
        assertThat(row).containsText("Estimated start in 2 h");
        assertThat(row).containsText("2 GPUs, 1 CPU, 2 GB");
        inMain(page, BUTTON, "Actions for long").click();
        assertBarred(inMain(page, BUTTON, "Cancel job"), "operator or owner");
        page.keyboard().press("Escape");
        console.assertAccessible();

        named(row, LINK, "wide").click();
        assertThat(row(page, "The pool's nodes, for this job", busyNode)).containsText("Too few free GPUs");
        console.assertAccessible();
        inMain(page, BUTTON, "Hold").click();
        inMain(page, BUTTON, "Release").click();
        assertThat(inMain(page, BUTTON, "Hold")).isEnabled();
        inMain(page, BUTTON, "Cancel job").click();
        console.assertAccessible();
        named(page.getByRole(DIALOG), BUTTON, "Cancel job").click();
        assertThat(inMain(page, LIST, "Timeline")).containsText("Cancelled");
        assertBarred(inMain(page, BUTTON, "Cancel job"), "It has ended");
    }

    /** Last, as by then the long job has a history to chart. */
    @Test
    @Order(Integer.MAX_VALUE)
    void aViewerSeesUseAndAdviceButCannotSubmitCancelOrReadALog(Console console) {
        String brief = pool.submit(Map.of(
                "command", List.of("sleep", "1"),
                "resources", Map.of("memory", "8Gi"),
                "environment", Map.of("TARN_SIMULATED_MEMORY", "1Gi")));
        String array = pool.submit(
                Map.of("command", List.of("sleep", "1"), "array", Map.of("indexes", "1-200"), "hold", true));
        Page page = console.as(pool.project(), "viewer").open(jobs(""));

        assertBarred(inMain(page, BUTTON, "Submit job"), "needs the role member");
        assertThat(row(page, "Jobs", array)).containsText("200 queued");
        inMain(page, LINK, "long").click();
        assertBarred(inMain(page, BUTTON, "Cancel job"), "needs the role member");
        assertThat(page.getByText("You cannot read this job's log or command.")).isVisible();
        assertThat(page.getByRole(MAIN)).not().containsText("sleep");
        assertThat(chart(page, "CPUs")).containsText(Pattern.compile("Used\\s+[\\d.]+\\s+Asked\\s+3\\s"));
        assertThat(chart(page, "Memory")).containsText("Asked 2 GiB");
        assertThat(chart(page, "Accelerator utilisation")).containsText("Asked 100%");
        console.assertAccessible();

        console.open(jobs("/" + brief));
        assertThat(row(page, "Right-sizing", "Memory")).containsText("Ask less");
        assertThat(page.getByText("--memory 1280Mi")).isVisible();

        console.open(jobs("/" + array));
        inMain(page, LINK, "200 queued").click();
        assertThat(row(page, "Jobs", array + "_200")).containsText("Held");
        pool.cancel(array);
        assertThat(page.getByText("No job passes these filters.")).isVisible();
    }

    @Test
    void resourcesSayWhatIsFreeWhetherAJobFitsAndWhoConsumes(Console console) {
        Page page = console.as(pool.project(), "member").open("/projects/" + pool.project() + "/resources");
        Locator nodes = inMain(page, TABLE, "Free on each node").getByRole(ROW);

        assertThat(nodes.nth(2)).containsText(busyNode);
        inMain(page, BUTTON, "Accelerators free").click();
        assertThat(nodes.nth(1)).containsText(busyNode);

        Locator answer = row(page, "Where it fits", pool.name());
        inMain(page, SEARCHBOX, "GPUs").fill("8");
        assertThat(answer).containsText("No It needs 8 GPUs");
        inMain(page, SEARCHBOX, "GPUs").fill("2");
        assertThat(answer).containsText("Yes There is room on 1 node.");
        assertThat(nodes.nth(1)).containsText("No: too few free GPUs");
        assertThat(nodes.nth(2)).containsText("Has room");
        inMain(page, SEARCHBOX, "Nodes").fill("2");
        assertThat(answer).containsText("Not now");
        console.assertAccessible();
        page.reload();
        named(answer, BUTTON, "Submit to " + pool.name()).click();
        assertThat(named(page.getByRole(DIALOG), TEXTBOX, "GPUs")).hasValue("2");
        page.keyboard().press("Escape");

        inMain(page, LINK, "Consumption").click();
        assertThat(row(page, "Consumption by project", pool.project())).containsText("2 of 4 asked for");
        named(inMain(page, TABLE, "Consumption by project"), LINK, pool.project())
                .click();
        assertThat(row(page, "Consumption by job", longJob)).containsText("2 GiB asked for");
        console.assertAccessible();
        inMain(page, LINK, "long").click();
        assertThat(page).hasURL(console.url(jobs("/" + longJob)));
    }

    private String jobs(String below) {
        return "/projects/" + pool.project() + "/pools/" + pool.name() + "/jobs" + below;
    }

    private static Locator openSubmitDialog(Page page) {
        inMain(page, BUTTON, "Submit job").click();
        return page.getByRole(DIALOG);
    }

    private static void assertBarred(Locator button, String why) {
        assertThat(button).isDisabled();
        assertThat(button).hasAccessibleDescription(Pattern.compile(why));
    }

    private static Locator chart(Page page, String title) {
        return page.getByRole(FIGURE).filter(new Locator.FilterOptions().setHasText(Pattern.compile("^\\s*" + title)));
    }

    private static Locator row(Page page, String table, String text) {
        return inMain(page, TABLE, table).getByRole(ROW).filter(new Locator.FilterOptions().setHasText(text));
    }

    private static Locator inMain(Page page, AriaRole role, String name) {
        return named(page.getByRole(MAIN), role, name);
    }
}
