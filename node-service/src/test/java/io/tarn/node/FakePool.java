package io.tarn.node;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Message;
import com.google.protobuf.util.Durations;
import io.grpc.Channel;
import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.RunSpec;
import io.tarn.api.v1.CancelOperationRequest;
import io.tarn.api.v1.CreateJoinTokenRequest;
import io.tarn.api.v1.DrainNodesRequest;
import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.GetHealingRequest;
import io.tarn.api.v1.GetMachineRequest;
import io.tarn.api.v1.GetNodeRequest;
import io.tarn.api.v1.GetOperationRequest;
import io.tarn.api.v1.Healing;
import io.tarn.api.v1.HealingServiceGrpc;
import io.tarn.api.v1.ListNodesRequest;
import io.tarn.api.v1.ListOperationsRequest;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.MachineServiceGrpc;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeProgress;
import io.tarn.api.v1.NodeServiceGrpc;
import io.tarn.api.v1.Operation;
import io.tarn.api.v1.OperationServiceGrpc;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.RebootNodesRequest;
import io.tarn.api.v1.ReplaceNodesRequest;
import io.tarn.api.v1.ResetNodesRequest;
import io.tarn.api.v1.ResumeNodesRequest;
import io.tarn.api.v1.ReturnMachineRequest;
import io.tarn.api.v1.Seat;
import io.tarn.api.v1.Size;
import io.tarn.api.v1.UpdateHealingRequest;
import io.tarn.api.v1.UpgradeDriverRequest;
import io.tarn.events.v1.FlavorChanged;
import io.tarn.events.v1.NodeChanged;
import io.tarn.events.v1.PoolChanged;
import io.tarn.events.v1.RunAssigned;
import io.tarn.events.v1.RunEnded;
import io.tarn.events.v1.RunStarted;
import io.tarn.events.v1.SeatChanged;
import io.tarn.internal.v1.NodeWatchServiceGrpc;
import io.tarn.internal.v1.PulseRequest;
import io.tarn.kit.Secrets;
import io.tarn.kit.testing.ServiceProbe;
import io.tarn.kit.testing.TestClock;
import io.tarn.kit.testing.TestServers;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;

/** A pool of {@link FakeMachine}s, for which the test plays pool-service, job-service and the gateway. */
final class FakePool implements AutoCloseable {
    static final String NAME = "train";

    final String id = UUID.randomUUID().toString();
    final String project = TestServers.uniqueName("lab");
    final String flavor = TestServers.uniqueName("gpu");
    final Map<String, FakeMachine> machines = new LinkedHashMap<>();
    final OperationServiceGrpc.OperationServiceBlockingStub operations;
    final NodeServiceGrpc.NodeServiceBlockingStub nodeService;
    final MachineServiceGrpc.MachineServiceBlockingStub machineService;
    final String joinToken;

    /** What the next machines are like. */
    final Host.Builder host = Host.newBuilder()
            .setFingerprint("print")
            .setBootId("first")
            .setSimulated(true)
            .setOperatingSystem("Debian GNU/Linux 12 (bookworm)")
            .setDriverVersion("550.1")
            .setSize(Size.newBuilder()
                    .setArchitecture("x86_64")
                    .setCpuMillis(4000)
                    .setMemoryBytes(8L << 30)
                    .setAccelerators(2));

    String cidr = "";

    private final ServiceProbe probe;
    private final TestClock clock;
    private final Channel admin;

    private int version;

    FakePool(ServiceProbe probe, TestClock clock) {
        this.probe = probe;
        this.clock = clock;
        admin = probe.as(TestServers.shared().platformAdminToken());
        operations = OperationServiceGrpc.newBlockingStub(admin);
        nodeService = NodeServiceGrpc.newBlockingStub(admin);
        machineService = MachineServiceGrpc.newBlockingStub(admin);
        joinToken = machineService
                .createJoinToken(CreateJoinTokenRequest.newBuilder()
                        .setApprove(true)
                        .setTtl(Durations.fromDays(30))
                        .build())
                .getToken();
    }

    /** Adds nodes, and returns the names of all. */
    List<String> grow(int count) {
        int before = version == 0 ? 0 : nodes().size();
        IntStream.range(0, count).forEach(i -> openSeat());
        IntStream.range(0, count).forEach(i -> addMachine());
        return until(
                        this::nodes,
                        nodes -> nodes.size() == before + count
                                && nodes.stream().noneMatch(node -> node.getState() == Node.State.CREATING))
                .stream()
                .map(Node::getName)
                .toList();
    }

    void openSeat() {
        tellSeat(UUID.randomUUID().toString(), Seat.State.WAITING);
        probe.tell(
                id,
                PoolChanged.newBuilder()
                        .setPool(Pool.newBuilder()
                                .setId(id)
                                .setProject(project)
                                .setName(NAME)
                                .setVersion(++version)));
    }

    void remove(Node node) {
        tellSeat(node.getSeat(), Seat.State.CLOSING);
    }

    private void tellSeat(String seat, Seat.State state) {
        probe.tell(
                id,
                SeatChanged.newBuilder()
                        .setPoolId(id)
                        .setProject(project)
                        .setPool(NAME)
                        .setCidr(cidr)
                        .setUser("remover")
                        .setSeat(Seat.newBuilder().setId(seat).setFlavor(flavor).setState(state)));
    }

    /** Once the pool has a node. */
    void offer(String system) {
        probe.tell(
                flavor,
                FlavorChanged.newBuilder()
                        .setFlavor(Flavor.newBuilder()
                                .setName(flavor)
                                .setSize(host.getSize())
                                .setSimulated(host.getSimulated())
                                .addOperatingSystems(system)));
        eventually(() -> assertThat(nodes().get(0).getOfferedSystemsList()).contains(system));
    }

    FakeMachine addMachine() {
        FakeMachine machine = new FakeMachine(
                probe.anonymous(),
                host.setName("%s-%03d".formatted(flavor, machines.size())).build(),
                flavor,
                joinToken);
        machines.put(machine.name, machine);
        return machine;
    }

    /** Returns the job's id, which is its run's too. */
    String assign(String node, int cpuMillis, Integer... accelerators) {
        String job = Secrets.random(12);
        String nodeId = until(
                        () -> heard(NodeChanged.getDefaultInstance()).stream()
                                .filter(event -> event.getName().equals(node))
                                .reduce((earlier, later) -> later),
                        Optional::isPresent)
                .orElseThrow()
                .getNodeId();
        probe.tell(
                id,
                RunAssigned.newBuilder()
                        .setPoolId(id)
                        .setNodeId(nodeId)
                        .setSpec(RunSpec.newBuilder()
                                .setJobId(job)
                                .setRunId(job)
                                .setNumber(1)
                                .setCpuMillis(cpuMillis)
                                .addAllAcceleratorIndexes(List.of(accelerators))
                                .setAcceleratorShare(1000)));
        return job;
    }

    String run(String node, int cpuMillis, Integer... accelerators) {
        String job = assign(node, cpuMillis, accelerators);
        eventually(() -> assertThat(heard(RunStarted.getDefaultInstance()))
                .map(RunStarted::getJobId)
                .contains(job));
        return job;
    }

    RunEnded.Cause awaitEnd(String job) {
        return until(
                        () -> heard(RunEnded.getDefaultInstance()).stream()
                                .filter(end -> end.getJobId().equals(job))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow()
                .getCause();
    }

    <T extends Message> List<T> heard(T type) {
        return probe.heard(id, type);
    }

    /** Lets time pass with the gateway heard throughout, and with it the machines that are connected. */
    void pass(Duration time) {
        outage(Duration.ofSeconds(11));
        for (long second = 0; second < time.toSeconds(); second += 8) {
            pulseAfter(Duration.ofSeconds(8));
        }
    }

    /** With the gateway heard before and after it. */
    void outage(Duration time) {
        pulseAfter(Duration.ZERO);
        pulseAfter(time);
    }

    private void pulseAfter(Duration time) {
        clock.skip(time);
        machines.values().stream().filter(FakeMachine::isConnected).forEach(FakeMachine::connect);
        NodeWatchServiceGrpc.newBlockingStub(probe.as(TestServers.shared().gatewayToken()))
                .pulse(PulseRequest.getDefaultInstance());
    }

    /** A request about this pool, and about these nodes if any are named. */
    @SuppressWarnings("unchecked")
    <B extends Message.Builder> B about(B request, String... nodes) {
        var fields = request.getDescriptorForType();
        request.setField(fields.findFieldByName("project"), project).setField(fields.findFieldByName("pool"), NAME);
        return nodes.length == 0 ? request : (B) request.setField(fields.findFieldByName("nodes"), List.of(nodes));
    }

    Operation replace(String... nodes) {
        return operations.replaceNodes(
                about(ReplaceNodesRequest.newBuilder(), nodes).build());
    }

    Operation reset(String... nodes) {
        return operations.resetNodes(
                about(ResetNodesRequest.newBuilder(), nodes).build());
    }

    Operation reboot(String... nodes) {
        return operations.rebootNodes(
                about(RebootNodesRequest.newBuilder(), nodes).build());
    }

    Operation drain(String... nodes) {
        return operations.drainNodes(
                about(DrainNodesRequest.newBuilder(), nodes).build());
    }

    Operation resume(String... nodes) {
        return operations.resumeNodes(
                about(ResumeNodesRequest.newBuilder(), nodes).build());
    }

    Operation upgrade(String version, String... nodes) {
        return operations.upgradeDriver(about(UpgradeDriverRequest.newBuilder(), nodes)
                .setDriverVersion(version)
                .build());
    }

    Operation cancel(Operation operation) {
        return operations.cancelOperation(about(CancelOperationRequest.newBuilder())
                .setOperation(operation.getId())
                .build());
    }

    Operation get(Operation operation) {
        return operations.getOperation(about(GetOperationRequest.newBuilder())
                .setOperation(operation.getId())
                .build());
    }

    Operation awaitEnd(Operation operation) {
        return until(() -> get(operation), now -> now.getState() != Operation.State.RUNNING);
    }

    void awaitStep(Operation operation, NodeProgress.Step step) {
        until(() -> get(operation), now -> now.getNodes(0).getStep() == step);
    }

    List<Operation> listOperations(Operation.State... states) {
        return operations
                .listOperations(about(ListOperationsRequest.newBuilder())
                        .setPageSize(1000)
                        .addAllState(List.of(states))
                        .build())
                .getOperationsList();
    }

    Healing heal(boolean enabled, int standbyNodes) {
        return HealingServiceGrpc.newBlockingStub(admin)
                .updateHealing(about(UpdateHealingRequest.newBuilder())
                        .setEnabled(enabled)
                        .setStandbyNodes(standbyNodes)
                        .build());
    }

    boolean isBreakerTripped() {
        return HealingServiceGrpc.newBlockingStub(admin)
                .getHealing(about(GetHealingRequest.newBuilder()).build())
                .getBreakerTripped();
    }

    List<Node> nodes() {
        return nodeService
                .listNodes(
                        about(ListNodesRequest.newBuilder()).setPageSize(1000).build())
                .getNodesList();
    }

    Node node(String name) {
        return nodeService.getNode(
                about(GetNodeRequest.newBuilder()).setNode(name).build());
    }

    Node awaitNode(String name, Node.State state) {
        return until(() -> node(name), node -> node.getState() == state);
    }

    Machine machine(String name) {
        return machineService.getMachine(
                GetMachineRequest.newBuilder().setMachine(name).build());
    }

    Machine giveBack(String name) {
        return machineService.returnMachine(
                ReturnMachineRequest.newBuilder().setMachine(name).build());
    }

    /** Leaves nothing that would be looked at in later tests. */
    @Override
    public void close() {
        if (version > 0) {
            heal(false, 0);
            listOperations(Operation.State.RUNNING).stream()
                    .filter(each -> each.getType() != Operation.Type.REMOVAL)
                    .forEach(this::cancel);
            nodes().forEach(this::remove);
        }
        machines.values().forEach(FakeMachine::disconnect);
    }
}
