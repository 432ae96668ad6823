package io.tarn.node;

import static io.tarn.kit.testing.Patience.until;
import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.agent.v1.Provision;
import io.tarn.api.v1.GetOperationRequest;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeProgress;
import io.tarn.api.v1.Operation;
import io.tarn.api.v1.OperationServiceGrpc;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.ResetNodesRequest;
import io.tarn.kit.testing.RealServers;
import io.tarn.kit.testing.ServiceProbe;
import io.tarn.kit.testing.TestServers;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(RealServers.class)
class ProvisioningTest extends PoolFixture {
    private FakeMachine machine;
    private Path folder;

    @BeforeEach
    void addARealMachine() {
        pool.host.setSimulated(false);
        machine = pool.machines.get(pool.grow(1).get(0));
        folder = Path.of("target/provisioner", machine.id);
    }

    @Test
    void aNewSystemsAgentTakesOverItsMachineWithTheProgramsToken() throws IOException {
        String system = "Rocky 9 '$(touch x)' \"; -rf";
        pool.offer(system);
        Operation reset = pool.operations.resetNodes(pool.about(ResetNodesRequest.newBuilder(), machine.name)
                .setOs(system)
                .build());

        assertThat(arguments()).containsExactly("install-system", machine.name, system, "550.1");
        Properties environment = new Properties();
        environment.load(new StringReader(Files.readString(folder.resolve("environment"))));
        assertThat(environment.stringPropertyNames())
                .contains("TARN_MACHINE_ID")
                .allMatch(name ->
                        name.matches("PATH|HOME|LANG|PWD|SHLVL|_|TARN_(MACHINE_.*|FLAVOR|OPERATION|JOIN_TOKEN)"));
        String token = environment.getProperty("TARN_JOIN_TOKEN");
        machine.reinstall(token, system, "550.1");
        exit(0);

        assertThat(pool.awaitEnd(reset).getNodesList())
                .map(NodeProgress::getState, NodeProgress::getOutput)
                .containsExactly(
                        tuple(Operation.State.SUCCEEDED, "working on " + machine.name + " with [join token]\n"));
        assertThat(machine.asked).map(Provision::getAction).containsExactly(Provision.Action.WIPE);
        assertThat(pool.machine(machine.name).getId()).isEqualTo(machine.id);
        assertThat(folder.resolve("x")).doesNotExist();
        assertThat(reasonOf(() -> machine.reinstall(token, system, ""))).isEqualTo(Reason.INVALID_JOIN_TOKEN);
    }

    @Test
    void theProgramsWordIsNotEnoughButAnOutageIsNotHeldAgainstTheAgent() throws IOException {
        Operation reboot = pool.reboot(machine.name);
        assertThat(arguments()).containsExactly("reboot", machine.name);
        exit(0);
        until(() -> pool.get(reboot), now -> !now.getNodes(0).getOutput().isEmpty());

        pool.outage(Duration.ofHours(1));
        pool.pass(Duration.ofSeconds(30));
        assertThat(pool.get(reboot).getState()).isEqualTo(Operation.State.RUNNING);

        pool.pass(Duration.ofSeconds(50));
        assertThat(pool.awaitEnd(reboot).getFailureCause()).contains("the machine has not booted again");
    }

    @Test
    void aProgramThatFailsLeavesItsExitCodeAndOutput() throws IOException {
        Operation upgrade = pool.upgrade("580.2");
        assertThat(arguments()).containsExactly("install-driver", machine.name, "580.2");
        exit(3);

        Operation failed = pool.awaitEnd(upgrade);
        assertThat(failed.getFailureCause()).contains("exited with 3");
        assertThat(failed.getNodes(0).getOutput()).startsWith("working on");
        var viewer = OperationServiceGrpc.newBlockingStub(ServiceProbe.of(url)
                .as(TestServers.shared().token(TestServers.uniqueName("viewer"), pool.project, "viewer")));
        assertThat(viewer.getOperation(pool.about(GetOperationRequest.newBuilder())
                                .setOperation(failed.getId())
                                .build())
                        .getNodes(0)
                        .getOutput())
                .isEmpty();
    }

    @Test
    void aMachineThatLeavesItsPoolMidRebootFillsNoSeatUntilItIsBack() throws IOException {
        Operation reboot = pool.reboot(machine.name);
        arguments();
        pool.remove(pool.node(machine.name));
        assertThat(pool.awaitEnd(reboot).getState()).isEqualTo(Operation.State.CANCELLED);
        assertThat(pool.grow(1)).doesNotContain(machine.name);

        pool.openSeat();
        exit(0);
        machine.reboot();

        pool.awaitNode(machine.name, Node.State.AVAILABLE);
    }

    @Test
    void aCancelledRolloutStartsNoProgramThatWasStillQueued() throws IOException {
        String queued = pool.grow(1).get(1);
        Operation first = pool.reboot(machine.name);
        arguments();
        Operation reset = pool.reset(queued);
        assertThat(pool.node(queued).getState()).isEqualTo(Node.State.RESETTING);

        assertThat(pool.cancel(reset).getState()).isEqualTo(Operation.State.CANCELLED);

        exit(0);
        machine.reboot();
        assertThat(pool.awaitEnd(first).getState()).isEqualTo(Operation.State.SUCCEEDED);
        assertThat(pool.node(queued).getState()).isEqualTo(Node.State.AVAILABLE);
        assertThat(folder.resolveSibling(pool.machines.get(queued).id)).doesNotExist();
    }

    private List<String> arguments() throws IOException {
        return Files.readAllLines(until(() -> folder.resolve("arguments"), Files::exists));
    }

    private void exit(int code) throws IOException {
        Files.move(Files.writeString(folder.resolve("exit.new"), Integer.toString(code)), folder.resolve("exit"));
    }
}
