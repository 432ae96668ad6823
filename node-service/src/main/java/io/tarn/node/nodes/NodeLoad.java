package io.tarn.node.nodes;

import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeOrBuilder;
import io.tarn.api.v1.Size;
import io.tarn.kit.rules.Conditions;
import io.tarn.kit.rules.Rule;
import io.tarn.node.runs.CpuSlots;
import io.tarn.node.runs.Holding;
import java.util.List;

/** What a node offers, what its runs hold, and the condition that follows. */
@Rule
final class NodeLoad {
    private NodeLoad() {}

    /** What jobs can get of a machine: its measured size less the reserve. */
    static Size capacity(Size physical, int reservedCpuMillis, long reservedMemoryBytes) {
        return physical.toBuilder()
                .setCpuMillis(Math.max(0, physical.getCpuMillis() - reservedCpuMillis))
                .setMemoryBytes(Math.max(0, physical.getMemoryBytes() - reservedMemoryBytes))
                .build();
    }

    /** A node's state, condition, amounts and jobs. */
    static Node.Builder describe(
            Node.State state, Size physical, Size capacity, List<Integer> disabled, List<Holding> holdings) {
        boolean exclusive = holdings.stream().anyMatch(Holding::exclusive);
        boolean open = state == Node.State.AVAILABLE && !exclusive;
        long memoryUsed = holdings.stream().mapToLong(Holding::memoryBytes).sum();
        Node.Builder node = Node.newBuilder()
                .setState(state)
                .setCpuMillis(millis(
                        open,
                        physical.getCpuMillis(),
                        capacity.getCpuMillis(),
                        holdings.stream().mapToInt(Holding::cpuMillis).sum()))
                .setAcceleratorMillis(accelerators(open, physical.getAccelerators(), disabled, holdings))
                .setMemoryBytes(Node.Bytes.newBuilder()
                        .setPhysical(physical.getMemoryBytes())
                        .setTotal(capacity.getMemoryBytes())
                        .setUsed(memoryUsed)
                        .setAvailable(open ? Math.max(0, capacity.getMemoryBytes() - memoryUsed) : 0))
                .addAllJobs(CpuSlots.list(holdings))
                .addAllJobIds(holdings.stream().map(Holding::jobId).toList());
        return node.setCondition(condition(node));
    }

    /** A run that is finishing on an accelerator which is out of service takes nothing from the others. */
    private static Node.Millis accelerators(
            boolean open, int physical, List<Integer> disabled, List<Holding> holdings) {
        int total = (physical - disabled.size()) * 1000;
        int used = holdings.stream().mapToInt(Holding::acceleratorMillis).sum();
        int usedOfDisabled = holdings.stream()
                .mapToInt(holding -> holding.millisOf(disabled))
                .sum();
        return millis(open, physical * 1000, total, used - usedOfDisabled).toBuilder()
                .setUsed(used)
                .build();
    }

    private static Node.Millis millis(boolean open, int physical, int total, int used) {
        return Node.Millis.newBuilder()
                .setPhysical(physical)
                .setTotal(total)
                .setUsed(used)
                .setAvailable(open ? Math.max(0, total - used) : 0)
                .build();
    }

    private static Node.Condition condition(NodeOrBuilder node) {
        Conditions.Room room = new Conditions.Room(
                node.getCpuMillis().getAvailable(),
                node.getMemoryBytes().getAvailable(),
                node.getAcceleratorMillis().getTotal() > 0,
                node.getAcceleratorMillis().getAvailable());
        return Conditions.of(node.getState(), room, node.getJobIdsCount() > 0);
    }
}
