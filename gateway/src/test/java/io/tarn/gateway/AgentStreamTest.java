package io.tarn.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.quarkus.test.junit.QuarkusTest;
import io.tarn.agent.v1.AgentMessage;
import io.tarn.agent.v1.AgentServiceGrpc;
import io.tarn.agent.v1.Heartbeat;
import io.tarn.agent.v1.ServerMessage;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

@QuarkusTest
class AgentStreamTest extends GatewayFixture {
    private static final AgentMessage HEARTBEAT = AgentMessage.newBuilder()
            .setHeartbeat(Heartbeat.getDefaultInstance())
            .build();

    private final AtomicBoolean cancelled = new AtomicBoolean();

    @Test
    void anAgentTalksBothWaysWithoutATokenAndItsCancelIsCarriedThrough() throws Exception {
        ServerMessage answer = ServerMessage.newBuilder()
                .setHeartbeat(Heartbeat.getDefaultInstance())
                .build();
        services.stream(
                AgentServiceGrpc.getConnectMethod(),
                (call, first, rest) ->
                        rest.map(message -> answer).onTermination().invoke(() -> cancelled.set(true)));
        var session =
                AgentServiceGrpc.newBlockingV2Stub(Client.ANONYMOUS.grpc()).connect();
        session.write(HEARTBEAT);

        for (int i = 0; i < 50; i++) {
            session.write(HEARTBEAT);
            assertThat(session.read()).isEqualTo(answer);
        }
        assertThat(cancelled).isFalse();
        session.cancel("Leaving", null);

        await().untilTrue(cancelled);
    }
}
