package io.tarn.node;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.agent.v1.Hello;
import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.Report;
import io.tarn.agent.v1.RunEnd;
import io.tarn.agent.v1.RunSpec;
import io.tarn.agent.v1.RunStart;
import io.tarn.agent.v1.ServerMessage;
import io.tarn.api.v1.Accelerator;
import io.tarn.api.v1.ListNodesRequest;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeServiceGrpc;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.Seat;
import io.tarn.events.v1.NodeChanged;
import io.tarn.events.v1.PoolChanged;
import io.tarn.events.v1.RunAssigned;
import io.tarn.events.v1.RunEnded;
import io.tarn.events.v1.SeatChanged;
import io.tarn.kit.Secrets;
import io.tarn.kit.testing.TestServers;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;

/** Adds a pool with one seat that the host can fill, and plays job-service for its runs. */
abstract class SeatFixture extends HostFixture {
    final String poolId = UUID.randomUUID().toString();
    final String project = TestServers.uniqueName("lab");
    final String credential = Secrets.random(40);

    @BeforeEach
    void makeAPool() {
        seat(Seat.State.WAITING, false);
        probe.tell(
                poolId,
                PoolChanged.newBuilder()
                        .setPool(Pool.newBuilder()
                                .setId(poolId)
                                .setProject(project)
                                .setName("train")
                                .setVersion(1)));
        eventually(() -> assertThat(nodes()).isEmpty());
    }

    Hello.Builder hello() {
        return hello(credential);
    }

    void seat(Seat.State state, boolean force) {
        seat(Seat.newBuilder().setState(state), force);
    }

    void seat(Seat.Builder seat, boolean force) {
        probe.tell(
                poolId,
                SeatChanged.newBuilder()
                        .setPoolId(poolId)
                        .setProject(project)
                        .setPool("train")
                        .setForce(force)
                        .setSeat(seat.setId(poolId + "-seat").setFlavor(flavor)));
    }

    ScriptedAgent availableNode() {
        enrol(credential, token(true));
        ScriptedAgent agent = connect(hello());
        agent.prepare();
        awaitNode(Node.State.AVAILABLE);
        return agent;
    }

    Host.Builder withAccelerator(String uuid) {
        return host.toBuilder()
                .setSize(host.getSize().toBuilder().setAccelerators(1))
                .addAccelerators(Accelerator.newBuilder().setUuid(uuid).setModel("A100"));
    }

    NodeChanged awaitTold(String uuid) {
        return until(
                        () -> probe.heard(poolId, NodeChanged.getDefaultInstance()).stream()
                                .filter(node -> node.getAcceleratorsCount() == 1
                                        && node.getAccelerators(0).getUuid().equals(uuid))
                                .toList(),
                        told -> !told.isEmpty())
                .get(0);
    }

    String nodeId() {
        return until(() -> probe.heard(poolId, NodeChanged.getDefaultInstance()), heard -> !heard.isEmpty())
                .get(0)
                .getNodeId();
    }

    String assign() {
        return assign(RunSpec.newBuilder());
    }

    String assign(RunSpec.Builder spec) {
        return assign(spec, Secrets.random(12));
    }

    String assign(RunSpec.Builder spec, String job) {
        probe.tell(
                poolId,
                RunAssigned.newBuilder()
                        .setPoolId(poolId)
                        .setNodeId(nodeId())
                        .setSpec(spec.setJobId(job)
                                .setRunId(job + "-1")
                                .setNumber(1)
                                .setCpuMillis(1000)));
        return job + "-1";
    }

    String startRun(ScriptedAgent agent) {
        String run = assign();
        assertThat(agent.expect(ServerMessage::hasWork).getWork().getStartList())
                .map(RunSpec::getRunId)
                .containsExactly(run);
        agent.report(Report.newBuilder().addStarted(RunStart.newBuilder().setRunId(run)));
        return run;
    }

    static Report.Builder end(String run, RunEnd.Cause cause, int exitCode) {
        return Report.newBuilder()
                .addEnded(RunEnd.newBuilder().setRunId(run).setCause(cause).setExitCode(exitCode));
    }

    List<RunEnded> awaitEnds() {
        return until(() -> probe.heard(poolId, RunEnded.getDefaultInstance()), ends -> !ends.isEmpty());
    }

    List<Node> nodes() {
        return NodeServiceGrpc.newBlockingStub(admin)
                .listNodes(ListNodesRequest.newBuilder()
                        .setProject(project)
                        .setPool("train")
                        .build())
                .getNodesList();
    }

    Node awaitNode(Node.State state) {
        return until(this::nodes, nodes -> nodes.size() == 1 && nodes.get(0).getState() == state)
                .get(0);
    }
}
