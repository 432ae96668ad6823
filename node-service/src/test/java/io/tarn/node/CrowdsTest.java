package io.tarn.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.agent.v1.AgentMessage;
import io.tarn.agent.v1.AgentServiceGrpc;
import io.tarn.agent.v1.EnrolRequest;
import io.tarn.agent.v1.Heartbeat;
import io.tarn.agent.v1.Hello;
import io.tarn.agent.v1.ServerMessage;
import io.tarn.api.v1.Reason;
import io.tarn.kit.Secrets;
import io.tarn.kit.store.Database;
import io.tarn.kit.testing.RealServers;
import io.tarn.kit.testing.ServiceProbe;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Agents that come together share commits, and each still gets its own answer. */
@QuarkusTest
@QuarkusTestResource(RealServers.class)
class CrowdsTest extends PoolFixture {
    private static final int CROWD = 30;

    @Inject
    Database database;

    private final Map<String, String> namesByCredential = new ConcurrentHashMap<>();

    @Test
    void namesakesGetNamesOfTheirOwnRepeatsGetTheSameAndOnlyTheWrongAreRefused() {
        pool.host.setName(pool.flavor);
        List<String> credentials =
                Stream.generate(() -> Secrets.random(40)).limit(CROWD).toList();
        List<Runnable> calls = new ArrayList<>();
        List<Reason> expected = new ArrayList<>();
        for (String credential : credentials) {
            calls.addAll(List.of(
                    enrolment(credential, pool.joinToken),
                    enrolment(credential, pool.joinToken),
                    enrolment(Secrets.random(40), "wrong")));
            expected.addAll(List.of(Reason.REASON_UNSPECIFIED, Reason.REASON_UNSPECIFIED, Reason.INVALID_JOIN_TOKEN));
        }

        assertThat(race(calls)).isEqualTo(expected);
        assertThat(namesByCredential.values())
                .containsExactlyInAnyOrderElementsOf(IntStream.rangeClosed(1, CROWD)
                        .mapToObj(number -> number == 1 ? pool.flavor : pool.flavor + "-" + number)
                        .toList());

        List<ScriptedAgent> known = new ArrayList<>();
        List<ScriptedAgent> strangers = new ArrayList<>();
        for (String credential : credentials) {
            known.add(agent(credential));
            strangers.add(agent(Secrets.random(40)));
        }
        assertThat(known)
                .map(agent ->
                        agent.expect(ServerMessage::hasWelcome).getWelcome().getMachineName())
                .isEqualTo(credentials.stream().map(namesByCredential::get).toList());
        assertThat(strangers).map(ScriptedAgent::refusal).containsOnly(Reason.UNAUTHENTICATED);
        known.forEach(ScriptedAgent::close);
    }

    @Test
    void aReplyToACallerWhoHasGivenUpLeavesTheConnectionsOtherCallsAlone() {
        pool.host.setName(pool.flavor);
        String credential = Secrets.random(40);
        enrolment(credential, pool.joinToken).run();
        try (ScriptedAgent agent = agent(credential)) {
            agent.expect(ServerMessage::hasWelcome);
            CompletableFuture<Void> held = new CompletableFuture<>();
            CompletableFuture<Void> released = new CompletableFuture<>();
            CompletableFuture<Void> holder = DatabaseTest.hold(database, "inventory", held, released);
            held.join();
            try {
                var impatient = AgentServiceGrpc.newBlockingStub(
                                ServiceProbe.of(url).anonymous())
                        .withDeadlineAfter(500, TimeUnit.MILLISECONDS);
                assertThatThrownBy(() -> impatient.enrol(request(credential, pool.joinToken)))
                        .hasMessageContaining("DEADLINE_EXCEEDED");
                echo(agent);
            } finally {
                released.complete(null);
            }
            holder.join();

            enrolment(credential, pool.joinToken).run();
            echo(agent);
            assertThat(agent.ended).isNotDone();
        }
    }

    private static void echo(ScriptedAgent agent) {
        agent.say(AgentMessage.newBuilder().setHeartbeat(Heartbeat.getDefaultInstance()));
        agent.expect(ServerMessage::hasHeartbeat);
    }

    private EnrolRequest request(String credential, String joinToken) {
        return EnrolRequest.newBuilder()
                .setJoinToken(joinToken)
                .setCredential(credential)
                .setHost(pool.host)
                .setFlavor(pool.flavor)
                .build();
    }

    private Runnable enrolment(String credential, String joinToken) {
        var agents = AgentServiceGrpc.newBlockingStub(ServiceProbe.of(url).anonymous());
        EnrolRequest request = request(credential, joinToken);
        return () -> {
            String name = agents.enrol(request).getMachineName();
            assertThat(namesByCredential.computeIfAbsent(credential, first -> name))
                    .isEqualTo(name);
        };
    }

    private ScriptedAgent agent(String credential) {
        return new ScriptedAgent(
                ServiceProbe.of(url).anonymous(),
                Hello.newBuilder()
                        .setCredential(credential)
                        .setInstance("agent")
                        .setHost(pool.host));
    }
}
