package io.tarn.node;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.agent.v1.RunEnd;
import io.tarn.api.v1.ChangeMachineFlavorRequest;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeProgress;
import io.tarn.api.v1.Operation;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.RetireMachineRequest;
import io.tarn.events.v1.RunEnded;
import io.tarn.kit.testing.RealServers;
import io.tarn.kit.testing.ServiceProbe;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
@QuarkusTestResource(RealServers.class)
class ReplacementTest extends PoolFixture {
    private static final Reason ADMITTED = Reason.REASON_UNSPECIFIED;

    @ParameterizedTest
    @CsvSource({"1, 1, 1", "4, 1, 1", "19, 1, 3", "20, 1, 4", "40, 2, 8", "100, 5, 20"})
    void racingRequestsGetJustTheQuotas(int nodes, int atOnce, int daily) {
        pool.grow(nodes);
        int replaced = 0;
        while (replaced < daily) {
            List<Reason> outcomes = raceToReplace();
            int admitted = Math.min(atOnce, daily - replaced);
            assertThat(outcomes).filteredOn(ADMITTED::equals).hasSize(admitted);
            assertThat(outcomes).isSubsetOf(ADMITTED, Reason.REPLACE_CONCURRENT_LIMIT);

            IntStream.range(0, admitted).forEach(i -> pool.addMachine());
            until(() -> pool.listOperations(Operation.State.RUNNING), List::isEmpty);
            replaced += admitted;
        }

        assertThat(pool.listOperations(Operation.State.SUCCEEDED)).hasSize(daily);
        clock.skip(Duration.ofHours(23));
        assertThat(raceToReplace()).containsOnly(Reason.REPLACE_DAILY_LIMIT);
        clock.skip(Duration.ofHours(1));
        assertThat(raceToReplace()).filteredOn(ADMITTED::equals).hasSize(atOnce);
    }

    private List<Reason> raceToReplace() {
        return race(pool.nodes().stream()
                .limit(12)
                .<Runnable>map(node -> () -> pool.replace(node.getName()))
                .toList());
    }

    @Test
    void ofAReplacementAndAResetThatRaceOnlyOneIsAdmitted() {
        List<String> nodes = pool.grow(2);
        FakeMachine reset = pool.machines.get(nodes.get(1));
        reset.obeys = false;

        for (int round = 0; round < 6; round++) {
            List<Reason> outcomes = race(List.of(() -> pool.replace(nodes.get(0)), () -> pool.reset(nodes.get(1))));

            assertThat(outcomes)
                    .isIn(List.of(ADMITTED, Reason.REPLACE_IN_PROGRESS), List.of(Reason.RESET_IN_PROGRESS, ADMITTED));
            pool.cancel(pool.listOperations(Operation.State.RUNNING).get(0));
            eventually(() -> {
                reset.carryOn();
                assertThat(pool.listOperations(Operation.State.RUNNING)).isEmpty();
            });
        }
    }

    @Test
    void withNoSpareItFailsAfter24HoursAndUsesNoQuota() {
        String node = pool.grow(1).get(0);
        Operation replacement = pool.replace(node);
        clock.skip(Duration.ofHours(24).minusMinutes(2));
        String job = pool.run(node, 1000);
        assertThat(pool.get(replacement).getNodes(0).getStep()).isEqualTo(NodeProgress.Step.WAITING_FOR_SPARE);

        clock.skip(Duration.ofMinutes(2));

        Operation failed = pool.awaitEnd(replacement);
        assertThat(failed.getState()).isEqualTo(Operation.State.FAILED);
        assertThat(failed.getFailureCause()).contains(node, "No spare machine");
        assertThat(pool.nodes())
                .map(Node::getName, Node::getState, Node::getJobIdsList)
                .containsExactly(tuple(node, Node.State.AVAILABLE, List.of(job)));
        assertThat(pool.replace(node).getState()).isEqualTo(Operation.State.RUNNING);
    }

    @Test
    void aSpareThatArrivesInTimeTakesTheSeatOnceTheNodeIsEmpty() {
        Node old = pool.node(pool.grow(1).get(0));
        String job = pool.run(old.getName(), 1000);
        Operation replacement = pool.replace(old.getName());
        assertThat(replacement.getJobsList()).containsExactly(job);
        clock.skip(Duration.ofHours(23));

        FakeMachine spare = pool.addMachine();
        pool.awaitNode(old.getName(), Node.State.DRAINING);
        pool.machines.get(old.getName()).end(job, RunEnd.Cause.EXITED);

        assertThat(pool.awaitEnd(replacement).getNodesList())
                .map(NodeProgress::getState, NodeProgress::getNewNode)
                .containsExactly(tuple(Operation.State.SUCCEEDED, spare.name));
        assertThat(pool.nodes())
                .map(Node::getName, Node::getSeat, Node::getState)
                .containsExactly(tuple(spare.name, old.getSeat(), Node.State.AVAILABLE));
        assertThat(pool.awaitEnd(job)).isEqualTo(RunEnded.Cause.EXITED);
        assertThat(pool.machine(old.getName()).getState()).isEqualTo(Machine.State.QUARANTINED);
        assertThat(pool.giveBack(old.getName()).getState()).isEqualTo(Machine.State.SPARE);
    }

    @Test
    void jobsThatNeverEndFailItAndFreeTheSpare() {
        String node = pool.grow(1).get(0);
        pool.run(node, 1000);
        FakeMachine spare = pool.addMachine();
        Operation replacement = pool.replace(node);
        assertThat(pool.machine(spare.name).getComment()).contains("held to replace");

        clock.skip(Duration.ofHours(24));

        assertThat(pool.awaitEnd(replacement).getFailureCause()).contains("jobs did not end");
        assertThat(pool.node(node).getState()).isEqualTo(Node.State.AVAILABLE);
        assertThat(pool.machine(spare.name).getComment()).isEmpty();
    }

    @Test
    void aHeldSpareFillsNoSeatAndIsLetGoWhenItBreaks() {
        String node = pool.grow(1).get(0);
        FakeMachine spare = pool.addMachine();
        spare.prepares = false;
        Operation replacement = pool.replace(node);
        assertThat(pool.node(node).getState()).isEqualTo(Node.State.REPLACING);
        assertThat(pool.grow(1)).doesNotContain(spare.name);

        spare.report(HOT);

        pool.awaitStep(replacement, NodeProgress.Step.WAITING_FOR_SPARE);
        assertThat(pool.node(node).getState()).isEqualTo(Node.State.AVAILABLE);
        FakeMachine other = pool.addMachine();
        assertThat(pool.awaitEnd(replacement).getNodes(0).getNewNode()).isEqualTo(other.name);
    }

    @Test
    void aSpareThatCannotBeWipedIsQuarantinedAndAnotherTaken() {
        String node = pool.grow(1).get(0);
        FakeMachine stuck = pool.addMachine();
        stuck.prepares = false;
        FakeMachine other = pool.addMachine();
        Operation replacement = pool.replace(node);

        pool.pass(Duration.ofSeconds(100));

        assertThat(pool.awaitEnd(replacement).getNodes(0).getNewNode()).isEqualTo(other.name);
        assertThat(pool.machine(stuck.name).getState()).isEqualTo(Machine.State.QUARANTINED);
    }

    @Test
    void removingTheNodeMidwayCancelsItAndFreesBothMachines() {
        String node = pool.grow(2).get(0);
        FakeMachine spare = pool.addMachine();
        spare.prepares = false;
        Operation replacement = pool.replace(node);
        pool.awaitStep(replacement, NodeProgress.Step.SWAPPING);

        pool.remove(pool.node(node));

        Operation cancelled = pool.awaitEnd(replacement);
        assertThat(cancelled.getState()).isEqualTo(Operation.State.CANCELLED);
        assertThat(cancelled.getCancelCause()).isEqualTo("Node " + node + " was removed.");
        assertThat(List.of(pool.machine(node), pool.machine(spare.name)))
                .map(Machine::getState, Machine::getComment)
                .containsOnly(tuple(Machine.State.SPARE, ""));
        Operation removal = pool.awaitEnd(pool.listOperations().get(0));
        assertThat(removal)
                .extracting(Operation::getType, Operation::getState, Operation::getUser)
                .containsExactly(Operation.Type.REMOVAL, Operation.State.SUCCEEDED, "remover");

        pool.openSeat();
        pool.openSeat();
        eventually(() -> assertThat(pool.nodes()).map(Node::getName).contains(node, spare.name));
    }

    @Test
    void onlyAMachineOnThePoolsNetworkFillsOrReplaces() {
        pool.cidr = "10.1.0.0/16";
        FakeMachine outside = pool.addMachine();
        pool.host.addAddresses("10.1.2.3");
        List<String> nodes = pool.grow(1);
        assertThat(nodes).doesNotContain(outside.name);

        Operation replacement = pool.replace(nodes.get(0));
        assertThat(replacement.getNodes(0).getStep()).isEqualTo(NodeProgress.Step.WAITING_FOR_SPARE);
        FakeMachine inside = pool.addMachine();
        assertThat(pool.awaitEnd(replacement).getNodes(0).getNewNode()).isEqualTo(inside.name);
    }

    @Test
    void aMachineInAPoolIsNeitherRetiredNorGivenAnotherFlavor() {
        String node = pool.grow(1).get(0);
        String spare = pool.addMachine().name;
        assertThat(reasonOf(() -> changeFlavor(spare))).isEqualTo(Reason.UNKNOWN_FLAVOR);
        new FakeMachine(ServiceProbe.of(url).anonymous(), pool.host.build(), pool.flavor + "-b", pool.joinToken)
                .disconnect();
        assertThat(List.of(
                        reasonOf(() -> retire(node)),
                        reasonOf(() -> changeFlavor(node)),
                        reasonOf(() -> pool.giveBack(spare))))
                .containsOnly(Reason.WRONG_MACHINE_STATE);

        assertThat(retire(spare).getComment()).isEqualTo("Sold.");
        Operation replacement = pool.replace(node);
        assertThat(replacement.getNodes(0).getStep()).isEqualTo(NodeProgress.Step.WAITING_FOR_SPARE);

        pool.giveBack(spare);
        assertThat(pool.awaitEnd(replacement).getState()).isEqualTo(Operation.State.SUCCEEDED);
        assertThat(List.of(changeFlavor(node)))
                .map(Machine::getState, Machine::getFlavor)
                .containsExactly(tuple(Machine.State.QUARANTINED, pool.flavor + "-b"));
    }

    private Machine retire(String name) {
        return pool.machineService.retireMachine(RetireMachineRequest.newBuilder()
                .setMachine(name)
                .setComment("Sold.")
                .build());
    }

    private Machine changeFlavor(String name) {
        return pool.machineService.changeMachineFlavor(ChangeMachineFlavorRequest.newBuilder()
                .setMachine(name)
                .setFlavor(pool.flavor + "-b")
                .build());
    }
}
