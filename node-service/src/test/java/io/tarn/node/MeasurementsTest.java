package io.tarn.node;

import static io.tarn.kit.testing.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.agent.v1.AgentMessage;
import io.tarn.agent.v1.RunEnd;
import io.tarn.agent.v1.RunSpec;
import io.tarn.agent.v1.ServerMessage;
import io.tarn.api.v1.NodeReading;
import io.tarn.api.v1.Reading;
import io.tarn.api.v1.RunReading;
import io.tarn.events.v1.NodeChanged;
import io.tarn.events.v1.NodeMeasured;
import io.tarn.kit.Secrets;
import io.tarn.kit.rules.Times;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

@QuarkusTest
class MeasurementsTest extends SeatFixture {
    @Inject
    MeterRegistry metrics;

    @Test
    void capacityIsMeasuredAtEveryStart() {
        availableNode().close();
        connect(hello().setHost(host.toBuilder()
                        .setSize(host.getSize().toBuilder().setCpuMillis(12_000))))
                .expect(ServerMessage::hasWelcome);
        assertThat(nodes().get(0).getCpuMillis().getTotal()).isEqualTo(12_000);
    }

    @Test
    void aNodesDevicesAndAddressAreToldWheneverItsAgentConnects() {
        availableNode().close();

        connect(hello().setHost(withAccelerator("GPU-a").addAllAddresses(List.of("not one", "10.0.0.7", "127.0.0.1"))));

        NodeChanged told = awaitTold("GPU-a");
        assertThat(told.getAddress()).isEqualTo("10.0.0.7");
        assertThat(told.getAccelerators(0).getModel()).isEqualTo("A100");
    }

    @Test
    void aReadingIsPassedOnWithItsNodeAndRunsAndOneThatIsTooLargeIsOnlyCounted() {
        ScriptedAgent agent = availableNode();
        assertThat(agent.expect(ServerMessage::hasWelcome)
                        .getWelcome()
                        .getReadingInterval()
                        .getSeconds())
                .isEqualTo(15);
        String run = assign(RunSpec.newBuilder().setUser("ada"), "measured" + Secrets.random(8));
        agent.expect(ServerMessage::hasWork);
        Counter tooLarge = metrics.counter("tarn.readings.dropped", "reason", "too_large");
        double dropped = tooLarge.count();
        Instant before = clock.instant();

        agent.say(AgentMessage.newBuilder()
                .setReading(Reading.newBuilder().addRuns(RunReading.newBuilder().setRunId("x".repeat(1 << 20)))));
        agent.say(AgentMessage.newBuilder()
                .setReading(Reading.newBuilder()
                        .setCpuMillis(700)
                        .addRuns(RunReading.newBuilder().setRunId("another-1"))
                        .addRuns(RunReading.newBuilder().setRunId(run).setCpuMillis(600))));

        assertThat(until(() -> probe.heard(poolId, NodeMeasured.getDefaultInstance()), heard -> !heard.isEmpty()))
                .singleElement()
                .satisfies(measured -> {
                    NodeReading node = measured.getReading();
                    assertThat(List.of(node.getProject(), node.getPool(), node.getNode()))
                            .containsExactly(project, "train", host.getName());
                    assertThat(node.getReading().getRunsList())
                            .containsExactly(RunReading.newBuilder()
                                    .setRunId(run)
                                    .setJob(run.substring(0, run.length() - 2))
                                    .setUser("ada")
                                    .setCpuMillis(600)
                                    .build());
                    assertThat(node.getHeld(0).getCpuMillis()).isEqualTo(1000);
                    assertThat(Times.fromProto(node.getReading().getTime())).isBetween(before, clock.instant());
                    assertThat(measured.getEndTime().getSeconds()
                                    - measured.getStartTime().getSeconds())
                            .isEqualTo(15);
                });
        assertThat(tooLarge.count()).isEqualTo(dropped + 1);
        agent.report(end(run, RunEnd.Cause.EXITED, 0));
    }
}
