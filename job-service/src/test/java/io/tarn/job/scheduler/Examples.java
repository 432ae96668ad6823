package io.tarn.job.scheduler;

import io.tarn.api.v1.Node;
import io.tarn.api.v1.Size;
import java.util.List;
import java.util.Set;

/** Nodes and jobs for the scheduler's tests. */
final class Examples {
    static final long GIB = 1L << 30;

    private Examples() {}

    static Size size(int cpus, int gpus) {
        return Size.newBuilder()
                .setCpuMillis(cpus * 1000)
                .setMemoryBytes(16 * GIB)
                .setAccelerators(gpus)
                .build();
    }

    static Offer node(String name, int cpus, int gpus) {
        return new Offer(
                "id-" + name, name, "small", Node.State.AVAILABLE, size(cpus, gpus), Set.of(), false, List.of("/data"));
    }

    static Offer nodeWithDisabled(String name, int gpus, Integer... disabled) {
        return new Offer(
                "id-" + name, name, "small", Node.State.AVAILABLE, size(8, gpus), Set.of(disabled), false, List.of());
    }

    static Demand demand(int cpus, int gpuMillis, String... askedNodes) {
        return new Demand(cpus * 1000, GIB, gpuMillis, false, Set.of(askedNodes), false, "");
    }
}
