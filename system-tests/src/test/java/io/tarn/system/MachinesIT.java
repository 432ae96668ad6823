package io.tarn.system;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.grpc.ManagedChannel;
import io.tarn.agent.v1.RunEnd;
import io.tarn.kit.testing.TestServers;
import io.tarn.system.harness.Command;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.Rest;
import io.tarn.system.harness.SharedInstallation;
import io.tarn.system.harness.SlowAgent;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedInstallation.class)
class MachinesIT {
    private final Installation tarn;
    private final Rest admin;
    private final String flavor = TestServers.uniqueName("four");

    MachinesIT(Installation tarn) {
        this.tarn = tarn;
        this.admin = tarn.admin();
    }

    @Test
    @SuppressWarnings("try")
    void aLargerMachineWithCopiedAgentStateBecomesAMachineOfItsOwn() {
        try (Command first = tarn.agent("--flavor", flavor, "--cpus", "4", "--state-dir", flavor + "-a");
                Command second = tarn.agent("--flavor", flavor, "--cpus", "4", "--state-dir", flavor + "-b")) {
            eventually(() -> assertThat(machines()).hasSize(2));
            PoolClient pool = new PoolClient(admin, "default", flavor).create(flavor, 2);
            tarn.shell("cp -a $1-a $1-copy", flavor);

            try (Command copy = tarn.agent(
                    "--flavor", flavor, "--cpus", "12", "--memory", "16Gi", "--state-dir", flavor + "-copy")) {
                tarn.tarn("pool", "resize", flavor, "--count", "3").succeeds();
                pool.awaitNodes(3);
                assertThat(pool.nodes())
                        .map(node -> node.at("/cpuMillis/total").asInt())
                        .containsExactlyInAnyOrder(4000, 4000, 12_000);
                assertThat(copy.out() + copy.err()).contains("copy");
                String large = pool.nodes().stream()
                        .filter(node -> node.at("/cpuMillis/total").asInt() == 12_000)
                        .findFirst()
                        .orElseThrow()
                        .path("name")
                        .asText();

                List<String> jobs = IntStream.range(0, 13)
                        .mapToObj(i ->
                                pool.submit(Map.of("command", List.of("sleep", "600"), "askedNodes", List.of(large))))
                        .toList();

                jobs.subList(0, 12)
                        .forEach(job -> assertThat(pool.await(job, "RUNNING")
                                        .at("/nodes/0")
                                        .asText())
                                .isEqualTo(large));
                JsonNode thirteenth = pool.job(jobs.get(12));
                assertThat(thirteenth.path("state").asText()).isEqualTo("QUEUED");
                assertThat(thirteenth.path("queuePosition").asInt()).isEqualTo(1);
                assertThat(thirteenth.path("waitReason").asText()).contains("needs 1 CPU");
                assertThat(tarn.tarn("node", "list", "--pool", flavor).succeeds())
                        .containsPattern(large + " .*AVAILABLE +IN_USE +12 +12 +0 ");
                pool.delete();
            }
        }
    }

    @Test
    @SuppressWarnings("try")
    void aMachineWaitsForApprovalAndGetsAFlavorOfItsSize() throws IOException {
        Files.writeString(
                tarn.folder.resolve(flavor + ".token"),
                admin.post("/v1/joinTokens", Map.of()).ok().path("token").asText() + "\r\n");
        try (Command agent = tarn.agent(
                "--name", flavor, "--cpus", "7", "--memory", "31Gi", "--join-token-file", flavor + ".token")) {
            JsonNode machine = until(() -> admin.get("/v1/machines/" + flavor), reply -> reply.status() == 200)
                    .ok();
            assertThat(machine.path("state").asText()).isEqualTo("PENDING");
            assertThat(machine.path("flavor").asText()).isEqualTo("cpu-7c-32g");

            tarn.tarn("machine", "approve", flavor).succeeds();
            new PoolClient(admin, "default", flavor).create("cpu-7c-32g", 1).delete();
        }
    }

    @Test
    void aStartReportedAfterACancelChangesNothing() {
        ManagedChannel channel = io.grpc.Grpc.newChannelBuilderForAddress(
                        "127.0.0.1", tarn.port, io.grpc.InsecureChannelCredentials.create())
                .build();
        try (SlowAgent agent = new SlowAgent(
                channel,
                admin.post("/v1/joinTokens", Map.of("approve", true))
                        .ok()
                        .path("token")
                        .asText(),
                flavor)) {
            PoolClient pool = new PoolClient(admin, "default", flavor).create(flavor, 1);
            String job = pool.submit("true");
            String run = agent.nextRun();
            JsonNode stopping = pool.post("/jobs/" + job + ":cancel", null).ok();

            agent.reportStart(run);
            settle(pool, agent);
            assertThat(pool.job(job)).isEqualTo(stopping);

            agent.reportEnd(run, RunEnd.Cause.STOPPED);
            JsonNode cancelled = pool.await(job, "CANCELLED");
            agent.reportStart(run);
            settle(pool, agent);
            assertThat(pool.job(job)).isEqualTo(cancelled);
            assertThat(pool.nodes().get(0).path("condition").asText()).isEqualTo("IDLE");
            pool.delete();
        } finally {
            channel.shutdownNow();
        }
    }

    /** A pool's reports keep their order, so once a later job has ended every earlier report has had its effect. */
    private static void settle(PoolClient pool, SlowAgent agent) {
        String marker = pool.submit("true");
        agent.reportEnd(agent.nextRun(), RunEnd.Cause.EXITED);
        pool.await(marker, "SUCCEEDED");
    }

    private List<JsonNode> machines() {
        return Rest.items(admin.get("/v1/machines?flavor=" + flavor).ok().path("machines"));
    }
}
