package io.tarn.event.prometheus;

import static io.tarn.event.prometheus.Family.gauge;

import com.google.protobuf.util.Timestamps;
import io.tarn.api.v1.Held;
import io.tarn.api.v1.NodeReading;
import io.tarn.event.prometheus.Family.Subject;
import io.tarn.kit.rules.Rule;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The series of a whole node. */
@Rule
final class NodeSeries {
    static final Group<NodeReading> NODES = new Group<>(
            node -> Stream.of(new Subject<>(Labels.of(node), node)),
            List.of(
                    gauge(
                            "tarn_node_reading_timestamp_seconds",
                            "When the latest reading was taken.",
                            node -> Timestamps.toMillis(node.getReading().getTime()) / 1000.0),
                    gauge(
                            "tarn_node_cpu_used_cores",
                            "Busy CPUs, as an average since the reading before.",
                            node -> node.getReading().hasCpuMillis(),
                            node -> node.getReading().getCpuMillis() / 1000.0),
                    gauge(
                            "tarn_node_cpu_held_cores",
                            "CPUs that runs hold.",
                            node -> held(node, Held::getCpuMillis) / 1000.0),
                    gauge(
                            "tarn_node_cpu_capacity_cores",
                            "All of its CPUs.",
                            node -> node.getReading().hasCpuTotalMillis(),
                            node -> node.getReading().getCpuTotalMillis() / 1000.0),
                    gauge(
                            "tarn_node_memory_used_bytes",
                            "Memory in use, less caches.",
                            node -> node.getReading().hasMemoryUsedBytes(),
                            node -> node.getReading().getMemoryUsedBytes()),
                    gauge("tarn_node_memory_held_bytes", "Memory that runs hold.", node ->
                            (double) held(node, Held::getMemoryBytes)),
                    gauge(
                            "tarn_node_memory_capacity_bytes",
                            "All of its memory.",
                            node -> node.getReading().hasMemoryTotalBytes(),
                            node -> node.getReading().getMemoryTotalBytes()),
                    gauge(
                            "tarn_node_disk_used_bytes",
                            "Space in use on the disk of the jobs' folders.",
                            node -> node.getReading().hasDiskUsedBytes(),
                            node -> node.getReading().getDiskUsedBytes()),
                    gauge(
                            "tarn_node_disk_capacity_bytes",
                            "The size of the disk of the jobs' folders.",
                            node -> node.getReading().hasDiskTotalBytes(),
                            node -> node.getReading().getDiskTotalBytes()),
                    gauge(
                            "tarn_node_accelerators_held",
                            "Accelerators that runs hold, with shares as fractions.",
                            node -> held(node, Held::getAcceleratorMillis) / 1000.0),
                    gauge(
                            "tarn_node_runs",
                            "Runs on it.",
                            node -> node.getReading().getRunsCount())));

    private NodeSeries() {}

    private static long held(NodeReading node, ToLongFunction<Held> amount) {
        return node.getHeldList().stream().mapToLong(amount).sum();
    }
}
