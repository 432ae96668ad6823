package io.tarn.node;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.protobuf.ByteString;
import io.grpc.Channel;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.agent.v1.AgentMessage;
import io.tarn.agent.v1.AgentServiceGrpc;
import io.tarn.agent.v1.EnrolRequest;
import io.tarn.agent.v1.EnrolResponse;
import io.tarn.agent.v1.Hello;
import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.LogChunk;
import io.tarn.agent.v1.Report;
import io.tarn.agent.v1.RunEnd;
import io.tarn.agent.v1.RunSpec;
import io.tarn.agent.v1.RunStart;
import io.tarn.agent.v1.ServerMessage;
import io.tarn.agent.v1.Work;
import io.tarn.api.v1.Accelerator;
import io.tarn.api.v1.ApproveMachineRequest;
import io.tarn.api.v1.CreateJoinTokenRequest;
import io.tarn.api.v1.GetMachineRequest;
import io.tarn.api.v1.JobFileServiceGrpc;
import io.tarn.api.v1.ListMachinesRequest;
import io.tarn.api.v1.ListNodesRequest;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.MachineServiceGrpc;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeReading;
import io.tarn.api.v1.NodeServiceGrpc;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.ReadJobFilesRequest;
import io.tarn.api.v1.Reading;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.RunReading;
import io.tarn.api.v1.Seat;
import io.tarn.api.v1.Size;
import io.tarn.events.v1.LogWritten;
import io.tarn.events.v1.NodeChanged;
import io.tarn.events.v1.NodeMeasured;
import io.tarn.events.v1.PoolChanged;
import io.tarn.events.v1.RunAssigned;
import io.tarn.events.v1.RunEnded;
import io.tarn.events.v1.SeatChanged;
import io.tarn.events.v1.SeatEmptied;
import io.tarn.events.v1.StopAsked;
import io.tarn.internal.v1.NodeWatchServiceGrpc;
import io.tarn.internal.v1.PulseRequest;
import io.tarn.kit.Secrets;
import io.tarn.kit.rules.Times;
import io.tarn.kit.testing.RealServers;
import io.tarn.kit.testing.ServiceProbe;
import io.tarn.kit.testing.TestClock;
import io.tarn.kit.testing.TestServers;
import jakarta.inject.Inject;
import java.net.URL;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(RealServers.class)
class NodeServiceTest {
    @TestHTTPResource
    URL url;

    @Inject
    TestClock clock;

    @Inject
    MeterRegistry metrics;

    private final String poolId = UUID.randomUUID().toString();
    private final String project = TestServers.uniqueName("lab");
    private final String flavor = TestServers.uniqueName("small");
    private final String credential = Secrets.random(40);
    private final Host host = Host.newBuilder()
            .setName(TestServers.uniqueName("host"))
            .setFingerprint("print")
            .setSize(Size.newBuilder()
                    .setArchitecture("x86_64")
                    .setCpuMillis(4000)
                    .setMemoryBytes(8L << 30))
            .build();
    private final List<ScriptedAgent> agents = new ArrayList<>();
    private ServiceProbe probe;
    private Channel admin;
    private MachineServiceGrpc.MachineServiceBlockingStub machines;

    @BeforeEach
    void makeAPool() {
        probe = ServiceProbe.of(url);
        admin = probe.as(TestServers.shared().platformAdminToken());
        machines = MachineServiceGrpc.newBlockingStub(admin);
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

    @AfterEach
    void hangUp() {
        agents.forEach(ScriptedAgent::close);
        clock.reset();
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

    @Test
    void capacityIsMeasuredAtEveryStart() {
        availableNode().close();
        connect(hello().setHost(host.toBuilder()
                        .setSize(host.getSize().toBuilder().setCpuMillis(12_000))))
                .expect(ServerMessage::hasWelcome);
        assertThat(nodes().get(0).getCpuMillis().getTotal()).isEqualTo(12_000);
    }

    @Test
    void aRunIsHandedOverAndItsReportsCountOnceAndOnlyFromItsMachine() {
        ScriptedAgent agent = availableNode();
        String run = startRun(agent);
        assertThat(nodes().get(0).getCpuMillis().getAvailable()).isEqualTo(3000);
        String otherCredential = Secrets.random(40);
        enrol(otherCredential, token(true));
        connect(hello().setCredential(otherCredential)).report(end(run, RunEnd.Cause.EXITED, 99));

        Report.Builder report = end(run, RunEnd.Cause.EXITED, 3)
                .addLogs(LogChunk.newBuilder().setRunId(run).setData(ByteString.copyFromUtf8("hi")));
        agent.report(report);
        agent.report(report);

        assertThat(awaitEnds()).map(RunEnded::getExitCode).containsExactly(3);
        assertThat(probe.heard(poolId, LogWritten.getDefaultInstance()))
                .map(log -> log.getData().toStringUtf8())
                .containsExactly("hi");
        assertThat(nodes().get(0).getCondition()).isEqualTo(Node.Condition.IDLE);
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
    void aRunOnADeviceThatHasBeenExchangedIsRefused() {
        availableNode().close();
        ScriptedAgent agent = connect(hello().setHost(withAccelerator("GPU-new")));
        awaitTold("GPU-new");

        String stale = assign(RunSpec.newBuilder().addAcceleratorIndexes(0).addAcceleratorUuids("GPU-old"));
        String fresh = assign(RunSpec.newBuilder().addAcceleratorIndexes(0).addAcceleratorUuids("GPU-new"));

        assertThat(awaitEnds())
                .map(RunEnded::getRunId, RunEnded::getCause)
                .containsExactly(tuple(stale, RunEnded.Cause.REFUSED));
        assertThat(agent.expect(ServerMessage::hasWork).getWork().getStartList())
                .map(RunSpec::getRunId)
                .containsExactly(fresh);
    }

    @Test
    void anAgentWithNoEngineIsNeverSentAnImageEvenIfItHadOneWhenTheRunWasAssigned() {
        availableNode().close();
        ScriptedAgent newer = connect(hello().setHost(host.toBuilder().setContainerEngine("podman")));
        until(this::nodes, nodes -> nodes.get(0).getContainerEngine().equals("podman"));
        String early = assign(RunSpec.newBuilder().setImage("localhost/tools"));
        newer.expect(ServerMessage::hasWork);
        newer.close();

        ScriptedAgent older = connect(hello());
        awaitEnds();
        String late = assign(RunSpec.newBuilder().setImage("localhost/tools"));
        startRun(older);

        eventually(() -> assertThat(awaitEnds())
                .map(RunEnded::getRunId, RunEnded::getCause)
                .containsExactly(tuple(early, RunEnded.Cause.LOST), tuple(late, RunEnded.Cause.REFUSED)));
    }

    @Test
    void aTasksLogAndFilesGoByItsRank() {
        ScriptedAgent agent = availableNode();
        String task = Secrets.random(12) + "_7";
        String run = assign(RunSpec.newBuilder().setRank(2), task);
        agent.expect(ServerMessage::hasWork);
        agent.report(Report.newBuilder()
                .addLogs(LogChunk.newBuilder().setRunId(run).setData(ByteString.copyFromUtf8("hi"))));

        assertThat(until(() -> probe.heard(poolId, LogWritten.getDefaultInstance()), heard -> !heard.isEmpty()))
                .map(LogWritten::getJobId, LogWritten::getRank)
                .containsExactly(tuple(task, 2));
        assertThat(nodes().get(0).getJobsList()).containsExactly(task + "/0");
        ReadJobFilesRequest.Builder files = ReadJobFilesRequest.newBuilder()
                .setProject(project)
                .setPool("train")
                .setJob(task);
        var service = JobFileServiceGrpc.newBlockingStub(admin);
        assertThat(reasonOf(() -> service.readJobFiles(files.setRank(1).build()).next()))
                .isEqualTo(Reason.FILES_UNAVAILABLE);
        service.readJobFiles(files.setRank(2).build());
        assertThat(agent.expect(ServerMessage::hasReadFiles).getReadFiles().getRunId())
                .isEqualTo(run);
    }

    @Test
    void anAgentIsToldThatARunIsExclusiveAndWhatItUsedIsPassedOn() {
        ScriptedAgent agent = availableNode();
        String run = Secrets.random(12);
        probe.tell(
                poolId,
                RunAssigned.newBuilder()
                        .setPoolId(poolId)
                        .setNodeId(nodeId())
                        .setExclusive(true)
                        .setSpec(
                                RunSpec.newBuilder().setJobId(run).setRunId(run).setCpuMillis(1000)));
        assertThat(agent.expect(ServerMessage::hasWork).getWork().getStart(0).getExclusive())
                .isTrue();

        Report.Builder report = end(run, RunEnd.Cause.EXITED, 137);
        report.getEndedBuilder(0).getUsageBuilder().setOutOfMemory(true).setMemoryLimitBytes(8L << 30);
        agent.report(report);

        assertThat(awaitEnds())
                .map(RunEnded::getUsage)
                .containsExactly(report.getEnded(0).getUsage());
        assertThat(nodes().get(0).getEnforcement()).isEqualTo(machine().getEnforcement());
        assertThat(machine().getEnforcement().getMessage()).contains("not enforced");
    }

    @Test
    void aClosingSeatWaitsForItsRunsAndTakesNoMore() {
        ScriptedAgent agent = availableNode();
        String run = startRun(agent);
        seat(Seat.State.CLOSING, false);
        awaitNode(Node.State.DELETING);
        assign();
        assertThat(awaitEnds()).map(RunEnded::getCause).containsExactly(RunEnded.Cause.REFUSED);
        assertThat(probe.heard(poolId, SeatEmptied.getDefaultInstance())).isEmpty();

        agent.report(end(run, RunEnd.Cause.EXITED, 0));
        eventually(() -> assertThat(probe.heard(poolId, SeatEmptied.getDefaultInstance()))
                .hasSize(1));
        assertThat(machine().getState()).isEqualTo(Machine.State.SPARE);
    }

    @Test
    void aForcedRemovalInterruptsARunEvenIfItExitsWithZero() {
        ScriptedAgent agent = availableNode();
        String run = startRun(agent);
        seat(Seat.State.CLOSING, true);
        agent.expect(message -> message.getWork().getStopList().contains(run));
        agent.report(end(run, RunEnd.Cause.STOPPED, 0));

        assertThat(awaitEnds()).map(RunEnded::getCause).containsExactly(RunEnded.Cause.INTERRUPTED);
    }

    @Test
    void anInterruptedRunEndsAsThatEvenIfItIsThenAskedToStop() {
        ScriptedAgent agent = availableNode();
        String run = startRun(agent);
        seat(Seat.State.CLOSING, true);
        agent.expect(message -> message.getWork().getStopList().contains(run));
        probe.tell(poolId, StopAsked.newBuilder().setPoolId(poolId).setRunId(run));
        // Once this has been refused, the stop before it has been read.
        assign();
        awaitEnds();
        agent.report(end(run, RunEnd.Cause.STOPPED, 143));

        assertThat(until(this::awaitEnds, ends -> ends.size() == 2))
                .map(RunEnded::getCause)
                .containsExactly(RunEnded.Cause.REFUSED, RunEnded.Cause.INTERRUPTED);
    }

    @Test
    void aFrozenSeatsNodeGivesItsRunsBackAndTakesNoneUntilItThaws() {
        ScriptedAgent agent = availableNode();
        String run = startRun(agent);

        seat(Seat.newBuilder().setState(Seat.State.FILLED).setFrozen(true), false);
        agent.expect(message -> message.getWork().getStopList().contains(run));
        agent.report(end(run, RunEnd.Cause.STOPPED, 0));
        awaitNode(Node.State.FROZEN);
        assign();

        assertThat(until(this::awaitEnds, ends -> ends.size() == 2))
                .map(RunEnded::getCause)
                .containsExactly(RunEnded.Cause.INTERRUPTED, RunEnded.Cause.REFUSED);
        seat(Seat.newBuilder().setState(Seat.State.FILLED).setLocked(true), false);
        assertThat(awaitNode(Node.State.AVAILABLE).getLocked()).isTrue();
    }

    @Test
    void aStartedRunThatTheAgentHasForgottenIsLostAndNotStartedAgain() {
        ScriptedAgent agent = availableNode();
        startRun(agent);
        agent.close();
        connect(hello());
        assertThat(awaitEnds()).map(RunEnded::getCause).containsExactly(RunEnded.Cause.LOST);
    }

    @Test
    void silenceCountsOnlyWhileTheGatewayIsHeard() {
        ScriptedAgent agent = availableNode();
        String run = startRun(agent);
        agent.close();
        var watch = NodeWatchServiceGrpc.newBlockingStub(
                probe.as(TestServers.shared().gatewayToken()));
        Consumer<Duration> pulseAfter = time -> {
            clock.skip(time);
            watch.pulse(PulseRequest.getDefaultInstance());
        };

        pulseAfter.accept(Duration.ZERO);
        pulseAfter.accept(Duration.ofSeconds(70));
        assertThat(nodes()).map(Node::getState).containsExactly(Node.State.AVAILABLE);
        IntStream.range(0, 7).forEach(i -> pulseAfter.accept(Duration.ofSeconds(5)));
        assertThat(nodes()).map(Node::getState, Node::getJobIdsCount).containsExactly(tuple(Node.State.ABNORMAL, 1));
        IntStream.range(0, 6).forEach(i -> pulseAfter.accept(Duration.ofSeconds(5)));
        assertThat(awaitEnds()).map(RunEnded::getCause).containsExactly(RunEnded.Cause.LOST);

        ScriptedAgent back = connect(hello().addRunIds(run));
        back.expect(message -> message.getWork().getStopList().contains(run));
        assertThat(nodes()).map(Node::getState).containsExactly(Node.State.CREATING);
        back.prepare();
        awaitNode(Node.State.AVAILABLE);
    }

    @Test
    void aRunIdThatNoDatabaseCouldHoldSpoilsNoReport() {
        ScriptedAgent agent = availableNode();
        agent.report(end(startRun(agent), RunEnd.Cause.EXITED, 3)
                .addStarted(RunStart.newBuilder().setRunId("a\0b")));
        assertThat(awaitEnds()).map(RunEnded::getExitCode).containsExactly(3);
    }

    private void seat(Seat.State state, boolean force) {
        seat(Seat.newBuilder().setState(state), force);
    }

    private void seat(Seat.Builder seat, boolean force) {
        probe.tell(
                poolId,
                SeatChanged.newBuilder()
                        .setPoolId(poolId)
                        .setProject(project)
                        .setPool("train")
                        .setForce(force)
                        .setSeat(seat.setId(poolId + "-seat").setFlavor(flavor)));
    }

    private String token(boolean approve) {
        return machines.createJoinToken(
                        CreateJoinTokenRequest.newBuilder().setApprove(approve).build())
                .getToken();
    }

    private EnrolResponse enrol(String secret, String token) {
        return AgentServiceGrpc.newBlockingStub(probe.anonymous())
                .enrol(EnrolRequest.newBuilder()
                        .setJoinToken(token)
                        .setCredential(secret)
                        .setHost(host)
                        .setFlavor(flavor)
                        .build());
    }

    @Test
    void anAgentThatHasNotSaidThatItCanIsGivenNoRunWithSecrets() {
        ScriptedAgent agent = availableNode();
        String run = assign(RunSpec.newBuilder().setProject(project).addSecretNames("TOKEN"));

        assertThat(agent.expect(ServerMessage::hasWork).getWork())
                .isEqualTo(Work.newBuilder().addStop(run).build());
        agent.report(end(run, RunEnd.Cause.STOPPED, 0));

        assertThat(awaitEnds().get(0).getCause()).isEqualTo(RunEnded.Cause.START_FAILED);
        assertThat(awaitEnds().get(0).getMessage()).contains("cannot give a job secrets");
    }

    private Hello.Builder hello() {
        return Hello.newBuilder().setCredential(credential).setInstance("first").setHost(host);
    }

    private ScriptedAgent connect(Hello.Builder hello) {
        ScriptedAgent agent = new ScriptedAgent(probe.anonymous(), hello);
        agents.add(agent);
        return agent;
    }

    private ScriptedAgent availableNode() {
        enrol(credential, token(true));
        ScriptedAgent agent = connect(hello());
        agent.prepare();
        awaitNode(Node.State.AVAILABLE);
        return agent;
    }

    private Host.Builder withAccelerator(String uuid) {
        return host.toBuilder()
                .setSize(host.getSize().toBuilder().setAccelerators(1))
                .addAccelerators(Accelerator.newBuilder().setUuid(uuid).setModel("A100"));
    }

    private NodeChanged awaitTold(String uuid) {
        return until(
                        () -> probe.heard(poolId, NodeChanged.getDefaultInstance()).stream()
                                .filter(node -> node.getAcceleratorsCount() == 1
                                        && node.getAccelerators(0).getUuid().equals(uuid))
                                .toList(),
                        told -> !told.isEmpty())
                .get(0);
    }

    private String assign() {
        return assign(RunSpec.newBuilder());
    }

    private String assign(RunSpec.Builder spec) {
        return assign(spec, Secrets.random(12));
    }

    private String nodeId() {
        return until(() -> probe.heard(poolId, NodeChanged.getDefaultInstance()), heard -> !heard.isEmpty())
                .get(0)
                .getNodeId();
    }

    private String assign(RunSpec.Builder spec, String job) {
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

    private String startRun(ScriptedAgent agent) {
        String run = assign();
        assertThat(agent.expect(ServerMessage::hasWork).getWork().getStartList())
                .map(RunSpec::getRunId)
                .containsExactly(run);
        agent.report(Report.newBuilder().addStarted(RunStart.newBuilder().setRunId(run)));
        return run;
    }

    private static Report.Builder end(String run, RunEnd.Cause cause, int exitCode) {
        return Report.newBuilder()
                .addEnded(RunEnd.newBuilder().setRunId(run).setCause(cause).setExitCode(exitCode));
    }

    private List<RunEnded> awaitEnds() {
        return until(() -> probe.heard(poolId, RunEnded.getDefaultInstance()), ends -> !ends.isEmpty());
    }

    private Machine machine() {
        return machines.getMachine(
                GetMachineRequest.newBuilder().setMachine(host.getName()).build());
    }

    private List<Node> nodes() {
        return NodeServiceGrpc.newBlockingStub(admin)
                .listNodes(ListNodesRequest.newBuilder()
                        .setProject(project)
                        .setPool("train")
                        .build())
                .getNodesList();
    }

    private Node awaitNode(Node.State state) {
        return until(this::nodes, nodes -> nodes.size() == 1 && nodes.get(0).getState() == state)
                .get(0);
    }
}
