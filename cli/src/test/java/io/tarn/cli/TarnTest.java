package io.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.tarn.api.v1.FlavorServiceGrpc;
import io.tarn.api.v1.ListFlavorsResponse;
import io.tarn.api.v1.ListPoolsRequest;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.Project;
import io.tarn.api.v1.ProjectServiceGrpc;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TarnTest extends CommandTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "job run",
                "job submit",
                "job list",
                "job show",
                "job cancel",
                "job logs",
                "job wait",
                "job cp",
                "pool create",
                "pool list",
                "pool show",
                "pool resize",
                "pool delete",
                "pool tag",
                "pool seats",
                "pool events",
                "node list",
                "node show",
                "node delete",
                "node remove",
                "node unsubscribe",
                "node release",
                "node lock",
                "node unlock",
                "node conditions",
                "node comment",
                "node drain",
                "node resume",
                "node reboot",
                "node reset",
                "node replace",
                "node upgrade-driver",
                "node disable-accelerator",
                "node enable-accelerator",
                "operation list",
                "operation show",
                "operation wait",
                "operation cancel",
                "healing show",
                "healing set",
                "machine return",
                "machine retire",
                "machine change-flavor",
                "pool renew",
                "pool convert",
                "pool auto-renew",
                "pool remove",
                "pool unsubscribe",
                "pool release",
                "billing charges",
                "billing orders",
                "billing order",
                "billing events",
                "billing costs",
                "billing export",
                "billing budget",
                "billing budget set",
                "billing budget remove",
                "quota list",
                "quota set",
                "quota remove",
                "flavor list",
                "flavor show",
                "flavor create",
                "flavor update",
                "machine list",
                "machine show",
                "machine approve",
                "machine join-token",
                "machine join-command",
                "machine rotate-credential",
                "machine revoke-credential",
                "machine simulate",
                "agent",
                "agent inspect",
                "project create",
                "project list",
                "project show",
                "project use",
                "member list",
                "member set",
                "member remove",
                "user create",
                "service-account create",
                "service-account list",
                "service-account delete",
                "audit",
                "webhook create",
                "webhook deliveries",
                "webhook host allow",
                "login",
                "logout",
                "whoami",
                "completion",
                "token"
            })
    void everyCommandHasHelp(String command) {
        Result help = tarn(command + " --help");

        assertThat(help.exitCode()).isZero();
        assertThat(help.out()).startsWith("Usage: tarn " + command).contains("--project");
        assertThat(help.err()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            jbo list                                  | Unknown command: 'jbo'
            job run                                   | Missing required parameter: 'COMMAND'
            job run --cpu 2 -- true                   | --cpus
            job run --time-limit 30 -- true           | '30' is ambiguous
            job run --memory 512 -- true              | needs a unit
            job run --cpus lots -- true               | such as 2, 0.5 or 500m
            job run --env UNSET -- true               | not set here
            job list --state done                     | one of queued, starting
            job list --limit 0                        | from 1
            job cp 7 .                                | JOB:PATH
            job cp 7:../x .                           | inside it
            pool create training                      | Give --flavor
            pool delete training --drain --force      | not both
            pool create p --flavor a --auto-renew     | needs a term
            pool create p --flavor a --billing prepaid | needs a term
            pool create p --flavor a --billing inventory --months 1 | only for a prepaid pool
            pool create p --start-time 2026-01-01     | with its offset
            pool renew p --months 1 --years 1         | not both
            pool convert p --years 4                  | from 1 to 3
            pool auto-renew p maybe                   | one of on, off
            node remove n1 --drain --force            | not both
            node reboot n1 --drain --force            | not both
            node reset n1 --max-count 2 --max-percent 9 | not both
            node reset n1 --max-percent 101           | from 1 to 100
            node reset n1 --max-count 0               | from 1
            node replace n1 --idempotency-key k       | goes with --yes
            node resume n1 --idempotency-key clé      | must be ASCII
            node drain n1 --deadline 1h --force       | not both
            node upgrade-driver n1                    | --driver
            node disable-accelerator n1               | --accelerator
            node comment n1                           | either --comment
            node list --condition green               | one of attention
            node list --sort-by disk                  | one of name, cpu
            operation list --type repair              | one of replace
            healing set                               | on, off or --standby
            billing charges --month 2027-13           | a month such as
            billing events --after -1                 | from 0
            billing costs --by tag                    | one of month, pool, flavor
            billing costs --all-projects --pool p     | not both
            billing export --month 2027-01 --to 2027-02 | not both
            billing export --from 2027-02 --to 2027-01 | is before
            billing export --file .                   | an ordinary file
            quota set a100 many                       | from 0
            pool events --cursor 4                    | goes with --watch
            token --role king                         | --role must be
            """)
    void aMistakeInTheCommandLineExitsWithTwoAndCallsNothing(String line, String explanation) {
        Result result = tarn(line);

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.err()).contains(explanation).hasLineCount(result.err().contains("--help") ? 2 : 1);
        assertThat(server.calls).isEmpty();
    }

    @Test
    void theExampleForAnAgentHasAnAddressThatAnAgentTakes() {
        assertThat(tarn("machine join-token --help").out()).contains("tarn agent --address http://");
        assertThat(tarn("agent --address " + server.address().toString().replace("http:", "https:"))
                        .err())
                .contains("needs a join token to enrol at https://");
    }

    @Test
    void aRefusalIsOneLineWithItsReason() {
        server.answer(PoolServiceGrpc.getDeleteNodesMethod(), request -> {
            throw new Refusal(Reason.LAST_NODE, "It is the last node.");
        });

        Result result = tarn("node delete alpha");

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err()).isEqualTo("tarn: It is the last node. (LAST_NODE)\n");
    }

    @Test
    void aStoppedInstallationSaysHowToStartIt() throws InterruptedException {
        server.stopGateway();

        assertThat(tarn("pool list").err())
                .contains("is not running", "tarn up")
                .hasLineCount(1);
    }

    @Test
    void aChangeIsRetriedUnderOneKey() {
        server.answer(ProjectServiceGrpc.getCreateProjectMethod(), request -> {
            if (server.calls.size() < 3) {
                throw new Refusal(Reason.UNAVAILABLE, "Later.");
            }
            return Project.newBuilder().setName(request.getName()).build();
        });

        assertThat(tarn("project create vision").out()).isEqualTo("Created project vision.\n");
        assertThat(server.calls)
                .hasSize(3)
                .extracting(FakeInstallation.Call::idempotencyKey)
                .doesNotContainNull()
                .containsOnly(server.calls.get(0).idempotencyKey());
    }

    @Test
    void theProjectComesFromTheOptionThenTheEnvironmentThenTheSignIn() {
        tarn("pool list");
        environment.put("TARN_PROJECT", "variable");
        tarn("pool list");
        tarn("pool list --project after");
        tarn("--project before pool list");

        assertThat(server.requests(ListPoolsRequest.class))
                .extracting(ListPoolsRequest::getProject)
                .containsExactly("default", "variable", "after", "before");
    }

    @Test
    void aListFetchesEveryPageUnlessLimited() {
        server.answer(FlavorServiceGrpc.getListFlavorsMethod(), request -> {
            int from = request.getPageToken().isEmpty() ? 0 : Integer.parseInt(request.getPageToken());
            int to = Math.min(2500, from + request.getPageSize());
            ListFlavorsResponse.Builder page =
                    ListFlavorsResponse.newBuilder().setNextPageToken(to < 2500 ? "" + to : "");
            IntStream.range(from, to).forEach(number -> page.addFlavorsBuilder().setName("f" + number));
            return page.build();
        });

        JsonObject all =
                JsonParser.parseString(tarn("flavor list -o json").out()).getAsJsonObject();
        JsonObject some = JsonParser.parseString(
                        tarn("flavor list -o json --limit 1200").out())
                .getAsJsonObject();

        assertThat(all.getAsJsonArray("flavors")).hasSize(2500).doesNotHaveDuplicates();
        assertThat(all.get("nextPageToken").getAsString()).isEmpty();
        assertThat(some.getAsJsonArray("flavors")).hasSize(1200);
        assertThat(some.get("nextPageToken").getAsString()).isEqualTo("1200");
    }
}
