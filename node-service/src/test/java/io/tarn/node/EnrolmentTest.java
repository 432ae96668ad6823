package io.tarn.node;

import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.junit.QuarkusTest;
import io.tarn.agent.v1.EnrolResponse;
import io.tarn.agent.v1.ServerMessage;
import io.tarn.api.v1.ApproveMachineRequest;
import io.tarn.api.v1.ListMachinesRequest;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Reason;
import io.tarn.kit.Secrets;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@QuarkusTest
class EnrolmentTest extends SeatFixture {
    @Test
    void aPendingMachineFillsASeatOnceItIsApprovedAndPrepared() {
        EnrolResponse enrolled = enrol(credential, token(false));
        ScriptedAgent agent = connect(hello());
        agent.expect(ServerMessage::hasWelcome);
        assertThat(enrolled.getApproved()).isFalse();
        assertThat(nodes()).isEmpty();
        assertThat(machines.listMachines(ListMachinesRequest.newBuilder()
                                .setFlavor(flavor)
                                .setState(Machine.State.PENDING)
                                .build())
                        .getMachinesList())
                .hasSize(1);

        machines.approveMachine(ApproveMachineRequest.newBuilder()
                .setMachine(enrolled.getMachineName())
                .build());
        assertThat(nodes()).map(Node::getState).containsExactly(Node.State.CREATING);
        agent.prepare();

        Node node = awaitNode(Node.State.AVAILABLE);
        assertThat(node.getMemoryBytes().getAvailable()).isEqualTo((8L << 30) - (512 << 20));
        assertThat(machine().getPool()).isEqualTo("train");
    }

    @Test
    void enrolmentNeedsALiveTokenAndCanBeRepeated() {
        String token = token(true);
        EnrolResponse first = enrol(credential, token);
        assertThat(enrol(credential, token)).isEqualTo(first);
        assertThat(enrol(Secrets.random(40), token).getMachineName()).isEqualTo(host.getName() + "-2");
        assertThat(reasonOf(() -> enrol(Secrets.random(40), "guess"))).isEqualTo(Reason.INVALID_JOIN_TOKEN);
        clock.skip(Duration.ofMinutes(61));
        assertThat(reasonOf(() -> enrol(Secrets.random(40), token))).isEqualTo(Reason.INVALID_JOIN_TOKEN);
    }

    @Test
    void onlyTheMachineItselfCanUseItsCredential() {
        availableNode();
        assertThat(connect(hello().setCredential("guess")).refusal()).isEqualTo(Reason.UNAUTHENTICATED);
        assertThat(connect(hello().setHost(host.toBuilder().setFingerprint("copy")))
                        .refusal())
                .isEqualTo(Reason.MACHINE_CLONED);
        assertThat(connect(hello().setInstance("twin")).refusal()).isEqualTo(Reason.MACHINE_IN_USE);
    }
}
