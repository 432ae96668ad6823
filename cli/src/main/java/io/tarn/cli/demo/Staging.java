package io.tarn.cli.demo;

import io.tarn.agent.simulation.Order;
import io.tarn.agent.simulation.Simulator;
import io.tarn.api.v1.CreateQueueRequest;
import io.tarn.api.v1.DrainNodesRequest;
import io.tarn.api.v1.Fault;
import io.tarn.api.v1.GetOperationRequest;
import io.tarn.api.v1.GetPoolRequest;
import io.tarn.api.v1.ListNodesRequest;
import io.tarn.api.v1.ListOperationsRequest;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeServiceGrpc;
import io.tarn.api.v1.Operation;
import io.tarn.api.v1.OperationServiceGrpc;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.QueueServiceGrpc;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.ResetNodesRequest;
import io.tarn.api.v1.UpgradeDriverRequest;
import io.tarn.cli.Failure;
import io.tarn.cli.api.Api;
import io.tarn.cli.api.Refusals;
import io.tarn.cli.local.Startup;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/**
 * Gives the training pool its records, its queues, a broken node and a drained one. The drain comes last and its record
 * says that all this has been done, so what a newcomer mends stays mended.
 */
record Staging(Api api, Startup startup, Path simulator) {
    private static final DemoPool POOL = Fleet.TRAINING;

    /** Returns whether the pool was staged now. One that has been resized or given jobs is left as it is. */
    boolean run() throws InterruptedException {
        if (hasRecordOf(Operation.Type.DRAIN)) {
            return false;
        }
        startup.within(Startup.FOR_A_STEP, this::isAtRest);
        List<Node> nodes = nodes();
        if (nodes.size() != POOL.seats() || nodes.stream().anyMatch(node -> node.getJobIdsCount() > 0)) {
            return false;
        }
        List<String> names = nodes.stream().map(Node::getName).toList();
        if (!hasRecordOf(Operation.Type.RESET)) {
            installSystem(names);
        }
        if (!hasRecordOf(Operation.Type.DRIVER_UPGRADE)) {
            installDriver();
        }
        for (DemoQueue queue : Fleet.QUEUES) {
            createQueue(queue, names);
        }
        breakNode(names.get(Fleet.FAULTY_PLACE));
        drain(names.get(Fleet.DRAINED_PLACE));
        return true;
    }

    /** An earlier attempt may have been interrupted with nodes on their way. */
    private boolean isAtRest() {
        Pool pool = api.read(
                PoolServiceGrpc.getGetPoolMethod(),
                GetPoolRequest.newBuilder()
                        .setProject(POOL.project())
                        .setPool(POOL.name())
                        .build());
        return pool.getNodeCounts().getCreating() == 0
                && operations().stream().noneMatch(operation -> operation.getState() == Operation.State.RUNNING);
    }

    private void installSystem(List<String> names) throws InterruptedException {
        await(api.change(
                OperationServiceGrpc.getResetNodesMethod(),
                ResetNodesRequest.newBuilder()
                        .setProject(POOL.project())
                        .setPool(POOL.name())
                        .addAllNodes(names)
                        .setOs(DemoFlavor.SYSTEMS.get(0))
                        .setMaxPercent(100)
                        .build()));
    }

    private void installDriver() throws InterruptedException {
        await(api.change(
                OperationServiceGrpc.getUpgradeDriverMethod(),
                UpgradeDriverRequest.newBuilder()
                        .setProject(POOL.project())
                        .setPool(POOL.name())
                        .setDriverVersion(Fleet.DRIVER_VERSION)
                        .setMaxPercent(100)
                        .build()));
    }

    private void createQueue(DemoQueue queue, List<String> names) throws InterruptedException {
        CreateQueueRequest request = CreateQueueRequest.newBuilder()
                .setProject(POOL.project())
                .setPool(POOL.name())
                .setName(queue.name())
                .setSettings(queue.settings(names))
                .build();
        startup.patiently(
                () -> Refusals.unless(
                        Reason.ALREADY_EXISTS, () -> api.change(QueueServiceGrpc.getCreateQueueMethod(), request)),
                Reason.UNKNOWN_NODE);
    }

    private void breakNode(String name) throws InterruptedException {
        Order fault = new Order.Fault(Fault.Kind.DEVICE_FAULT, Fleet.FAULTY_ACCELERATOR, true);
        Simulator.order(simulator, fault, List.of(name), Startup.FOR_A_STEP);
        if (!startup.within(
                Startup.FOR_A_STEP,
                () -> nodes().stream().anyMatch(node -> node.getName().equals(name) && node.getFaultsCount() > 0))) {
            throw new Failure("Node " + name + " did not report the fault that the demo gave it.");
        }
    }

    private void drain(String name) throws InterruptedException {
        await(api.change(
                OperationServiceGrpc.getDrainNodesMethod(),
                DrainNodesRequest.newBuilder()
                        .setProject(POOL.project())
                        .setPool(POOL.name())
                        .addNodes(name)
                        .setComment(Fleet.DRAIN_COMMENT)
                        .build()));
    }

    private void await(Operation begun) throws InterruptedException {
        GetOperationRequest request = GetOperationRequest.newBuilder()
                .setProject(POOL.project())
                .setPool(POOL.name())
                .setOperation(begun.getId())
                .build();
        Supplier<Operation> current = () -> api.read(OperationServiceGrpc.getGetOperationMethod(), request);
        startup.within(Startup.FOR_A_STEP, () -> current.get().getState() != Operation.State.RUNNING);
        Operation ended = current.get();
        if (ended.getState() != Operation.State.SUCCEEDED) {
            throw new Failure("The demo's operation %s in pool %s is %s. %s"
                    .formatted(ended.getId(), POOL.name(), ended.getState(), ended.getFailureCause())
                    .strip());
        }
    }

    private boolean hasRecordOf(Operation.Type type) {
        return operations().stream().anyMatch(operation -> operation.getType() == type);
    }

    private List<Operation> operations() {
        return api.list(
                        OperationServiceGrpc.getListOperationsMethod(),
                        ListOperationsRequest.newBuilder()
                                .setProject(POOL.project())
                                .setPool(POOL.name())
                                .build())
                .getOperationsList();
    }

    private List<Node> nodes() {
        return api.list(
                        NodeServiceGrpc.getListNodesMethod(),
                        ListNodesRequest.newBuilder()
                                .setProject(POOL.project())
                                .setPool(POOL.name())
                                .build())
                .getNodesList();
    }
}
