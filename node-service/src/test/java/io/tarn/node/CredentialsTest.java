package io.tarn.node;

import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.vertx.VertxContextSupport;
import io.tarn.agent.v1.AgentMessage;
import io.tarn.agent.v1.AgentServiceGrpc;
import io.tarn.agent.v1.EnrolRequest;
import io.tarn.agent.v1.Heartbeat;
import io.tarn.agent.v1.Hello;
import io.tarn.agent.v1.ServerMessage;
import io.tarn.api.v1.CreateJoinTokenRequest;
import io.tarn.api.v1.GetMachineRequest;
import io.tarn.api.v1.MachineCredential;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.RevokeMachineCredentialRequest;
import io.tarn.api.v1.RotateMachineCredentialRequest;
import io.tarn.contracts.AgentCredentials;
import io.tarn.contracts.Refusal;
import io.tarn.kit.Secrets;
import io.tarn.kit.store.Database;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class CredentialsTest extends HostFixture {
    @Inject
    Database database;

    private final String first = Secrets.random(40);
    private final String second = Secrets.random(40);
    private String joinToken;
    private String id;

    @BeforeEach
    void enrolAMachine() {
        joinToken = token(false);
        id = enrol(first, joinToken).getMachineId();
    }

    @Test
    void theOldCredentialIsGoodUntilTheNewOneIsOfferedAndTheOfferCanBeRepeated() {
        assertThat(rotate().getRotationAsked()).isTrue();
        welcomed(hello(first));
        assertThat(credential().getRotationAsked()).isTrue();

        welcomed(hello(second).addFormerCredentials(first));
        welcomed(hello(second).addFormerCredentials(first));

        assertThat(credential().getRotationAsked()).isFalse();
        assertThat(connect(hello(first)).refusal()).isEqualTo(Reason.UNAUTHENTICATED);
        assertThat(connect(hello(Secrets.random(40)).addFormerCredentials(first))
                        .refusal())
                .isEqualTo(Reason.UNAUTHENTICATED);
        welcomed(hello(second));
    }

    @Test
    void anAgentIsAskedToRotateAnOldCredential() {
        clock.skip(Duration.ofDays(31));

        ScriptedAgent agent = welcomed(hello(first).addAbilities(Hello.Ability.ROTATION));
        agent.say(AgentMessage.newBuilder().setHeartbeat(Heartbeat.getDefaultInstance()));

        assertThat(agent.expect(ServerMessage::hasRotateCredential)).isNotNull();
    }

    @Test
    void aRefusedGreetingReplacesNothing() {
        Hello.Builder clone = hello(second)
                .addFormerCredentials(first)
                .setHost(host.toBuilder().setFingerprint("copy"));

        assertThat(connect(clone).refusal()).isEqualTo(Reason.MACHINE_CLONED);
        assertThat(connect(hello("weak").addFormerCredentials(first)).refusal()).isEqualTo(Reason.INVALID_ARGUMENT);
        assertThat(connect(hello(second).addAllFormerCredentials(Collections.nCopies(17, first)))
                        .refusal())
                .isEqualTo(Reason.LIMIT_EXCEEDED);

        welcomed(hello(first));
    }

    @Test
    void aRevocationEndsTheSessionAndOnlyALaterTokenForTheMachineUndoesIt() {
        ScriptedAgent agent = welcomed(hello(first));
        String earlier = rejoinToken();

        machines.revokeMachineCredential(
                RevokeMachineCredentialRequest.newBuilder().setMachine(id).build());

        assertThat(agent.refusal()).isEqualTo(Reason.UNAVAILABLE);
        assertThat(credential().getRevoked()).isTrue();
        for (Hello.Builder hello : List.of(hello(first), hello(second).addFormerCredentials(first))) {
            ScriptedAgent refused = connect(hello);
            assertThat(refused.refusal()).isEqualTo(Reason.UNAUTHENTICATED);
            assertThat(Refusal.in(refused.ended.join()).orElseThrow()).matches(AgentCredentials::isRevocation);
        }
        assertThat(reasonOf(() -> enrol(first, joinToken))).isEqualTo(Reason.UNAUTHENTICATED);
        assertThat(reasonOf(() -> enrol(second, earlier))).isEqualTo(Reason.INVALID_JOIN_TOKEN);
        assertThat(reasonOf(this::rotate)).isEqualTo(Reason.WRONG_MACHINE_STATE);

        String later = rejoinToken();
        assertThat(enrol(second, later).getMachineId()).isEqualTo(id);
        welcomed(hello(second));
        assertThat(connect(hello(first)).refusal()).isEqualTo(Reason.UNAUTHENTICATED);
        assertThat(reasonOf(() -> enrol(Secrets.random(40), later))).isEqualTo(Reason.INVALID_JOIN_TOKEN);
    }

    @Test
    void anAgentOfSeveralHostsCannotSpendOneMachinesTokenOnAnother() {
        var enrolment = AgentServiceGrpc.newBlockingStub(probe.anonymous());
        EnrolRequest own = EnrolRequest.newBuilder()
                .setJoinToken(rejoinToken())
                .setCredential(second)
                .setHost(host)
                .setSameHostOnly(true)
                .build();
        EnrolRequest other =
                own.toBuilder().setHost(host.toBuilder().setName("other")).build();

        assertThat(reasonOf(() -> enrolment.enrol(other))).isEqualTo(Reason.INVALID_JOIN_TOKEN);
        assertThat(enrolment.enrol(own).getMachineId()).isEqualTo(id);
    }

    @Test
    void aSilentSessionEndsWhenAnotherReplicaRevokesIt() throws Throwable {
        ScriptedAgent agent = welcomed(hello(first));

        VertxContextSupport.subscribeAndAwait(() -> database.transact(transaction ->
                transaction.execute("update machine set revoked = true, session = null where id = $1", id)));

        assertThat(agent.refusal()).isEqualTo(Reason.UNAVAILABLE);
    }

    private MachineCredential rotate() {
        return machines.rotateMachineCredential(RotateMachineCredentialRequest.newBuilder()
                        .setMachine(id)
                        .build())
                .getCredential();
    }

    private MachineCredential credential() {
        return machines.getMachine(GetMachineRequest.newBuilder().setMachine(id).build())
                .getCredential();
    }

    private String rejoinToken() {
        return machines.createJoinToken(
                        CreateJoinTokenRequest.newBuilder().setMachine(id).build())
                .getToken();
    }

    private ScriptedAgent welcomed(Hello.Builder hello) {
        ScriptedAgent agent = connect(hello);
        agent.expect(ServerMessage::hasWelcome);
        return agent;
    }
}
