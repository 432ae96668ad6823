package io.tarn.system;

import static io.tarn.kit.testing.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.system.harness.Command;
import io.tarn.system.harness.GatedJob;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.Rest;
import io.tarn.system.harness.SharedInstallation;
import java.net.URI;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(SharedInstallation.class)
@Isolated("It kills processes")
class OutagesIT {
    private final Installation tarn;
    private final PoolClient local;

    OutagesIT(Installation tarn) {
        this.tarn = tarn;
        this.local = tarn.local();
    }

    @ParameterizedTest
    @ValueSource(strings = {"job-service", "kafka", "node-service", "gateway", "agent", "postgres"})
    void aJobThatEndsDuringAnOutageShowsItsTrueEndAfterwards(String process) {
        GatedJob job = GatedJob.start(tarn, local, 7);
        Command follower = tarn.tarn("job", "logs", "-f", "--pool", "local", job.id());
        eventually(() -> assertThat(follower.out()).isEqualTo("before\n"));

        tarn.without(process, job::end);

        assertThat(local.await(job.id(), "FAILED").path("exitCode").asInt()).isEqualTo(7);
        assertThat(follower.succeeds()).isEqualTo("before\nafter");
        assertThat(job.starts()).hasSize(1);
        assertThat(tarn.tarn("whoami").succeeds()).contains("platform-admin");
    }

    @Test
    void aRunningJobOutlivesItsAgentAndCanStillBeCancelled() {
        GatedJob job = GatedJob.start(tarn, local, 0);
        tarn.without("agent", () -> {});
        assertThat(Installation.isRunning(Long.parseLong(job.starts().get(0)))).isTrue();

        local.post("/jobs/" + job.id() + ":cancel", null).ok();
        local.await(job.id(), "CANCELLED");
        assertThat(job.starts()).singleElement().matches(pid -> !Installation.isRunning(Long.parseLong(pid)));
    }

    @Test
    void aKilledGatewayLeavesNoStreamOpenInAService() throws Exception {
        Rest events = new Rest(
                URI.create("http://127.0.0.1:"
                        + tarn.processes().get("event-service").path("port")),
                local.rest().headers());
        try (Stream<JsonNode> watch = local.rest().events(local.path() + "/events:watch")) {
            assertThat(watch.iterator().next().has("cursor")).isTrue();
            eventually(() -> assertThat(events.get("/q/metrics").text()).contains("tarn_streams_open 1.0"));
            tarn.without(
                    "gateway",
                    () -> eventually(
                            () -> assertThat(events.get("/q/metrics").text()).contains("tarn_streams_open 0.0")));
        }
    }

    @Test
    void jobsRunWhilePoolServiceIsDownAndItsOwnCallersAreToldToTryAgain() {
        tarn.without("pool-service", () -> {
            assertThat(local.get("").refusal()).isEqualTo("503 UNAVAILABLE");
            local.await(local.submit("true"), "SUCCEEDED");
        });
    }
}
