package io.tarn.node;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.protobuf.util.Durations;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.agent.v1.RunEnd;
import io.tarn.api.v1.DisableAcceleratorRequest;
import io.tarn.api.v1.DrainNodesRequest;
import io.tarn.api.v1.EnableAcceleratorRequest;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeProgress;
import io.tarn.api.v1.Operation;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.ResetNodesRequest;
import io.tarn.events.v1.NodeChanged;
import io.tarn.events.v1.OperationChanged;
import io.tarn.events.v1.RunEnded;
import io.tarn.kit.testing.RealServers;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(RealServers.class)
class RolloutTest extends PoolFixture {
    @Test
    void aResetOfTenAtThirtyPercentHasThreeOutAtMostAndInterruptsJobs() {
        List<String> nodes = pool.grow(10);
        pool.offer("Ubuntu 24.04");
        String job = pool.run(nodes.get(4), 1000);
        var request = pool.about(ResetNodesRequest.newBuilder())
                .addAllNodes(nodes)
                .setMaxPercent(30)
                .setOs("ubuntu 24.04");
        assertThat(reasonOf(() -> pool.operations.resetNodes(request.build()))).isEqualTo(Reason.NODE_HAS_JOBS);
        Operation trial = pool.operations.resetNodes(
                request.setForce(true).setValidateOnly(true).build());
        assertThat(trial)
                .extracting(Operation::getId, Operation::getMaxCount, Operation::getJobsList)
                .containsExactly("", 3, List.of(job));
        assertThat(pool.listOperations()).isEmpty();

        Operation reset = pool.awaitEnd(
                pool.operations.resetNodes(request.setValidateOnly(false).build()));

        assertThat(reset.getState()).isEqualTo(Operation.State.SUCCEEDED);
        assertThat(pool.awaitEnd(job)).isEqualTo(RunEnded.Cause.INTERRUPTED);
        assertThat(pool.nodes())
                .map(Node::getState, Node::getOperatingSystem, Node::getDriverVersion)
                .containsOnly(tuple(Node.State.AVAILABLE, "Ubuntu 24.04", "550.1"));
        eventually(() -> assertThat(pool.heard(OperationChanged.getDefaultInstance()))
                .map(OperationChanged::getState)
                .endsWith(Operation.State.SUCCEEDED));
        Set<String> out = new HashSet<>();
        int most = 0;
        for (NodeChanged event : pool.heard(NodeChanged.getDefaultInstance())) {
            out.remove(event.getName());
            if (event.getState() != Node.State.AVAILABLE && event.getState() != Node.State.CREATING) {
                out.add(event.getName());
            }
            most = Math.max(most, out.size());
        }
        assertThat(most).isEqualTo(3);
    }

    @Test
    void aNodeThatFailsHaltsTheRollout() {
        List<String> nodes = pool.grow(3);
        pool.machines.get(nodes.get(1)).failure = "No such driver.";

        Operation upgrade = pool.awaitEnd(pool.upgrade("580.2"));

        assertThat(upgrade.getFailureCause()).isEqualTo("Node " + nodes.get(1) + ": No such driver.");
        assertThat(upgrade.getNodesList())
                .map(NodeProgress::getState)
                .containsExactly(Operation.State.SUCCEEDED, Operation.State.FAILED, Operation.State.CANCELLED);
        assertThat(pool.nodes()).map(Node::getDriverVersion).containsExactly("580.2", "550.1", "550.1");
    }

    @Test
    void anUpgradeWaitsForJobsAndSetsTheDriverThatAResetInstalls() {
        String first = pool.grow(1).get(0);
        String job = pool.run(first, 1000);
        Operation upgrade = pool.upgrade("580.2");
        assertThat(pool.node(first).getState()).isEqualTo(Node.State.DRAINING);
        assertThat(reasonOf(() -> pool.reset(first))).isEqualTo(Reason.DRIVER_UPGRADE_IN_PROGRESS);
        assertThat(reasonOf(() -> pool.reboot(first))).isEqualTo(Reason.NODE_BUSY);
        String later = pool.grow(1).get(1);
        pool.machines.get(first).end(job, RunEnd.Cause.EXITED);
        pool.awaitEnd(upgrade);

        pool.awaitEnd(pool.reset(later));

        assertThat(pool.nodes()).map(Node::getDriverVersion).containsOnly("580.2");
    }

    @Test
    void cancellingSeesThroughTheNodeThatIsBeingInstalled() {
        List<String> nodes = pool.grow(2);
        FakeMachine first = pool.machines.get(nodes.get(0));
        first.obeys = false;
        Operation reset = pool.reset(nodes.get(0), nodes.get(1));

        assertThat(pool.cancel(reset).getState()).isEqualTo(Operation.State.RUNNING);
        first.obeys = true;
        first.carryOn();

        Operation cancelled = pool.awaitEnd(reset);
        assertThat(cancelled.getState()).isEqualTo(Operation.State.CANCELLED);
        assertThat(cancelled.getNodesList())
                .map(NodeProgress::getState)
                .containsExactly(Operation.State.SUCCEEDED, Operation.State.CANCELLED);
        assertThat(pool.machines.get(nodes.get(1)).asked).isEmpty();
    }

    @Test
    void aDrainInterruptsWhatIsLeftAtItsDeadlineAndResumingEndsIt() {
        List<String> nodes = pool.grow(3);
        String late = pool.run(nodes.get(1), 1000);
        String spared = pool.run(nodes.get(2), 1000);
        Operation drain = pool.operations.drainNodes(pool.about(DrainNodesRequest.newBuilder())
                .addAllNodes(nodes)
                .setDeadline(Durations.fromHours(1))
                .setComment("New fans")
                .build());
        assertThat(pool.nodes())
                .map(Node::getState)
                .containsExactly(Node.State.PAUSED, Node.State.DRAINING, Node.State.DRAINING);
        assertThat(pool.awaitEnd(pool.assign(nodes.get(0), 1000))).isEqualTo(RunEnded.Cause.REFUSED);
        assertThat(reasonOf(() -> pool.reset(nodes.get(0)))).isEqualTo(Reason.NODE_NOT_AVAILABLE);

        assertThat(pool.resume(nodes.get(2)).getState()).isEqualTo(Operation.State.SUCCEEDED);
        clock.skip(Duration.ofHours(1));

        assertThat(pool.awaitEnd(drain).getState()).isEqualTo(Operation.State.SUCCEEDED);
        assertThat(pool.awaitEnd(late)).isEqualTo(RunEnded.Cause.INTERRUPTED);
        assertThat(pool.nodes())
                .map(Node::getState, Node::getComment, Node::getJobIdsList)
                .containsExactly(
                        tuple(Node.State.PAUSED, "New fans", List.of()),
                        tuple(Node.State.PAUSED, "New fans", List.of()),
                        tuple(Node.State.AVAILABLE, "", List.of(spared)));
        assertThat(reasonOf(() -> pool.cancel(drain))).isEqualTo(Reason.OPERATION_NOT_CANCELLABLE);
    }

    @Test
    void aBrokenAcceleratorIsTakenOutAndTheRestOfItsNodeWorksOn() {
        String node = pool.grow(1).get(0);
        String onGood = pool.run(node, 1000, 0);
        String onBad = pool.run(node, 1000, 1);
        pool.machines.get(node).report(HOT);
        pool.awaitNode(node, Node.State.ABNORMAL);

        pool.awaitEnd(pool.operations.disableAccelerator(pool.about(DisableAcceleratorRequest.newBuilder(), node)
                .setAccelerator("1")
                .setForce(true)
                .build()));

        assertThat(pool.awaitEnd(onBad)).isEqualTo(RunEnded.Cause.INTERRUPTED);
        assertThat(pool.awaitEnd(pool.assign(node, 1000, 1))).isEqualTo(RunEnded.Cause.REFUSED);
        assertThat(pool.nodes())
                .map(
                        Node::getState,
                        Node::getJobIdsList,
                        each -> each.getAcceleratorMillis().getTotal())
                .containsExactly(tuple(Node.State.AVAILABLE, List.of(onGood), 1000));
        assertThat(pool.heard(NodeChanged.getDefaultInstance()))
                .last()
                .extracting(NodeChanged::getDisabledAcceleratorsList)
                .isEqualTo(List.of(1));

        pool.operations.enableAccelerator(pool.about(EnableAcceleratorRequest.newBuilder(), node)
                .setAccelerator("1")
                .build());
        assertThat(pool.node(node).getState()).isEqualTo(Node.State.ABNORMAL);
    }
}
