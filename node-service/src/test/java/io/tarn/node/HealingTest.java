package io.tarn.node;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.agent.v1.Host;
import io.tarn.api.v1.Fault;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Operation;
import io.tarn.events.v1.HealingStepped;
import io.tarn.events.v1.NodeChanged;
import io.tarn.events.v1.RunEnded;
import io.tarn.kit.testing.RealServers;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(RealServers.class)
class HealingTest extends PoolFixture {
    private static final Duration DELAY = Duration.ofSeconds(10);

    @Test
    void aNodeWhoseFaultClearsReturnsButOneThatFlapsDoesNot() {
        String node = pool.grow(1).get(0);
        FakeMachine machine = pool.machines.get(node);
        for (int fault = 1; fault <= 2; fault++) {
            machine.report(HOT);
            assertThat(pool.awaitNode(node, Node.State.ABNORMAL).getComment()).isEqualTo(HOT.getMessage());
            machine.report();
            pool.awaitNode(node, Node.State.AVAILABLE);
        }

        machine.report(HOT);
        machine.report();

        eventually(() ->
                assertThat(pool.node(node).getFaultsList()).map(Fault::getKind).containsExactly(Fault.Kind.FLAPPING));
        clock.skip(Duration.ofHours(2));
        machine.connect();
        assertThat(pool.node(node).getState()).isEqualTo(Node.State.ABNORMAL);
        assertThat(pool.listOperations()).isEmpty();
        pool.resume(node);
        assertThat(pool.node(node).getState()).isEqualTo(Node.State.AVAILABLE);
    }

    @Test
    void fewerAcceleratorsThanBeforeIsAFaultUntilTheyAreBack() {
        FakeMachine machine = pool.machines.get(pool.grow(1).get(0));
        Host whole = machine.host;
        machine.host = whole.toBuilder()
                .setSize(whole.getSize().toBuilder().setAccelerators(1))
                .build();
        machine.connect();
        machine.connect();
        assertThat(pool.node(machine.name).getComment())
                .isEqualTo("It has fewer accelerators than before: 1 is missing.");

        machine.host = whole;
        machine.connect();
        assertThat(pool.node(machine.name).getState()).isEqualTo(Node.State.AVAILABLE);
    }

    @Test
    void theFirstFaultInAPoolOfTwoIsMendedByAReboot() {
        String node = pool.grow(2).get(0);
        pool.heal(true, 0);
        String job = pool.run(node, 1000);

        breakFor(DELAY, node);

        awaitSteps(HealingStepped.Step.ISOLATED, HealingStepped.Step.REBOOTING, HealingStepped.Step.HEALED);
        assertThat(pool.awaitEnd(job)).isEqualTo(RunEnded.Cause.INTERRUPTED);
        assertThat(pool.node(node).getState()).isEqualTo(Node.State.AVAILABLE);
        assertThat(pool.listOperations())
                .map(Operation::getType, Operation::getAutomatic)
                .containsExactly(tuple(Operation.Type.REBOOT, true));
    }

    @Test
    void aStandbyTakesOverWhileAFaultThatOutlivesTheRebootIsReplacedWithinTheQuota() {
        List<String> nodes = pool.grow(4);
        pool.machines.values().forEach(machine -> machine.rebootCures = false);
        pool.heal(true, 1);
        assertThat(pool.nodes())
                .filteredOn(Node::getStandby)
                .map(Node::getName, Node::getState)
                .containsExactly(tuple(nodes.get(3), Node.State.PAUSED));

        breakFor(Duration.ZERO, nodes.get(0));
        pool.awaitNode(nodes.get(3), Node.State.AVAILABLE);
        FakeMachine spare = pool.addMachine();
        pool.addMachine();
        clock.skip(DELAY);

        assertThat(pool.awaitNode(spare.name, Node.State.PAUSED).getStandby()).isTrue();
        awaitSteps(
                HealingStepped.Step.STANDBY_KEPT,
                HealingStepped.Step.STANDBY_RELEASED,
                HealingStepped.Step.ISOLATED,
                HealingStepped.Step.REBOOTING,
                HealingStepped.Step.REPLACING,
                HealingStepped.Step.HEALED,
                HealingStepped.Step.STANDBY_KEPT);

        breakFor(DELAY, nodes.get(1));
        eventually(() -> assertThat(pool.heard(HealingStepped.getDefaultInstance()))
                .last()
                .extracting(HealingStepped::getMessage)
                .asString()
                .contains("in any 24 hours"));
        clock.skip(Duration.ofHours(24));
        eventually(() -> assertThat(pool.machine(nodes.get(1)).getState()).isEqualTo(Machine.State.QUARANTINED));

        pool.heal(false, 1);
        assertThat(pool.nodes()).map(Node::getState).containsOnly(Node.State.AVAILABLE);
    }

    @Test
    void aReplacementThatHasBecomeNeedlessIsCancelledAndOneThatAnOperatorCancelsIsNotBegunAgain() {
        String node = pool.grow(2).get(0);
        pool.machines.get(node).rebootCures = false;
        pool.heal(true, 0);
        breakFor(DELAY, node);
        Operation first = awaitReplacement();
        pool.machines.get(node).report();
        assertThat(pool.awaitEnd(first).getCancelCause()).contains("no longer needs it");

        breakFor(DELAY, node);
        pool.cancel(awaitReplacement());

        pool.heal(true, 0);
        assertThat(pool.listOperations(Operation.State.RUNNING)).isEmpty();
    }

    @Test
    void theBreakerHoldsItBackWhileManyAreBroken() {
        List<String> nodes = pool.grow(4);
        pool.heal(true, 0);
        String job = pool.run(nodes.get(0), 1000);
        breakFor(Duration.ZERO, nodes.get(0));
        breakFor(DELAY, nodes.get(1));

        assertThat(pool.heal(true, 0).getBreakerTripped()).isTrue();
        assertThat(pool.listOperations()).isEmpty();
        assertThat(pool.node(nodes.get(0)).getJobIdsList()).containsExactly(job);

        pool.machines.get(nodes.get(1)).report();
        awaitSteps(
                HealingStepped.Step.BREAKER_TRIPPED,
                HealingStepped.Step.BREAKER_RESET,
                HealingStepped.Step.ISOLATED,
                HealingStepped.Step.REBOOTING,
                HealingStepped.Step.HEALED);
        assertThat(pool.isBreakerTripped()).isFalse();
    }

    @Test
    void aSilentNodeIsReplacedAndItsMachineKillsTheRunThatWasGivenAway() {
        FakeMachine silent = pool.machines.get(pool.grow(2).get(0));
        pool.heal(true, 0);
        String job = pool.run(silent.name, 1000);
        FakeMachine spare = pool.addMachine();
        silent.disconnect();

        pool.pass(Duration.ofSeconds(32));
        clock.skip(Duration.ofMinutes(1));
        pool.heal(true, 0);
        assertThat(pool.nodes().get(0))
                .as("while the gateway is not heard")
                .extracting(Node::getState, Node::getJobIdsList)
                .containsExactly(Node.State.ABNORMAL, List.of(job));
        pool.pass(Duration.ofSeconds(16));

        pool.awaitNode(spare.name, Node.State.AVAILABLE);
        assertThat(pool.awaitEnd(job)).isEqualTo(RunEnded.Cause.INTERRUPTED);
        assertThat(pool.listOperations())
                .map(Operation::getType, Operation::getState)
                .containsExactly(
                        tuple(Operation.Type.REPLACE, Operation.State.SUCCEEDED),
                        tuple(Operation.Type.REBOOT, Operation.State.FAILED));
        assertThat(silent.runs).containsExactly(job);
        silent.connect();
        until(() -> silent.runs, Set::isEmpty);
    }

    @Test
    void anOutageLongerThanTheLossTimeOutMarksNoNodeAndEndsNoRun() {
        List<String> nodes = pool.grow(2);
        pool.heal(true, 0);
        String job = pool.run(nodes.get(0), 1000);
        pool.pass(Duration.ofSeconds(40));
        pool.machines.values().forEach(FakeMachine::disconnect);

        pool.outage(Duration.ofHours(1));
        pool.outage(Duration.ofSeconds(9));
        pool.machines.values().forEach(FakeMachine::connect);
        pool.pass(Duration.ofSeconds(70));

        assertThat(pool.nodes())
                .map(Node::getState, Node::getJobIdsList)
                .containsExactly(tuple(Node.State.AVAILABLE, List.of(job)), tuple(Node.State.AVAILABLE, List.of()));
        assertThat(pool.heard(NodeChanged.getDefaultInstance()))
                .map(NodeChanged::getState)
                .doesNotContain(Node.State.ABNORMAL);
        assertThat(pool.machines.get(nodes.get(0)).runs).containsExactly(job);
    }

    @Test
    void aNodeThatBreaksWhileItWaitsInAnOperationLosesItsJobsToo() {
        String node = pool.grow(2).get(0);
        pool.heal(true, 0);
        String job = pool.run(node, 1000);
        pool.replace(node);

        breakFor(DELAY, node);

        assertThat(pool.awaitEnd(job)).isEqualTo(RunEnded.Cause.INTERRUPTED);
    }

    private void breakFor(Duration time, String node) {
        pool.machines.get(node).report(HOT);
        pool.awaitNode(node, Node.State.ABNORMAL);
        clock.skip(time);
    }

    private Operation awaitReplacement() {
        return until(
                        () -> pool.listOperations(Operation.State.RUNNING),
                        running -> running.size() == 1 && running.get(0).getType() == Operation.Type.REPLACE)
                .get(0);
    }

    private void awaitSteps(HealingStepped.Step... steps) {
        eventually(() -> assertThat(pool.heard(HealingStepped.getDefaultInstance()))
                .map(HealingStepped::getStep)
                .containsExactly(steps));
    }
}
