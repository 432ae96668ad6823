package io.tarn.job.scheduler;

import io.tarn.api.v1.Node;
import io.tarn.api.v1.Size;
import io.tarn.events.v1.NodeChanged;
import io.tarn.scheduler.model.Demand;
import java.util.List;
import java.util.Set;

/** Nodes and jobs for the tests of admission. */
final class Examples {
    static final long GIB = 1L << 30;

    private Examples() {}

    static Size size(int cpus, int gpus) {
        return Size.newBuilder()
                .setCpuMillis(cpus * 1000)
                .setMemoryBytes(16 * GIB)
                .setAccelerators(gpus)
                .setAcceleratorModel(gpus == 0 ? "" : "NVIDIA A100")
                .build();
    }

    static NodeChanged node(String name, int cpus, int gpus) {
        return NodeChanged.newBuilder()
                .setNodeId("id-" + name)
                .setName(name)
                .setFlavor("small")
                .setState(Node.State.AVAILABLE)
                .setCapacity(size(cpus, gpus))
                .addSharedPaths("/data")
                .build();
    }

    static NodeChanged nodeWithDisabled(String name, int gpus, Integer... disabled) {
        return node(name, 8, gpus).toBuilder()
                .addAllDisabledAccelerators(List.of(disabled))
                .build();
    }

    static Demand demand(int cpus, int gpuMillis, String... askedNodes) {
        return new Demand(cpus * 1000, GIB, gpuMillis, Set.of(), 1, false, Set.of(askedNodes), false, "", false);
    }
}
