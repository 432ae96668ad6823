package io.tarn.cli.jobs;

import io.tarn.api.v1.JobResources;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.cli.options.Converters;
import io.tarn.contracts.Quantities;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what a job holds, and where. Each that is given replaces what a job file says. */
final class JobSize {
    @Option(
            names = "--cpus",
            paramLabel = "N",
            converter = Converters.Millis.class,
            description = "Cores on each node, such as 4 or 0.5 (default 1).")
    private @Nullable Integer cpuMillis;

    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            converter = Converters.Memory.class,
            description = "Memory on each node, such as 512Mi or 16Gi (default 256Mi). A job that uses more is killed.")
    private @Nullable Long memoryBytes;

    @Option(
            names = "--gpus",
            paramLabel = "N",
            converter = Converters.Millis.class,
            description = "Accelerators on each node (default 0). A share of one, such as 0.5, is accounted but not"
                    + " enforced.")
    private @Nullable Integer gpuMillis;

    @Option(
            names = "--gpu-model",
            paramLabel = "MODEL",
            split = ",",
            description = "Only accelerators of one of these models, each some words of its name: a100, 'a100 80gb'.")
    private @Nullable List<String> models;

    @Option(
            names = "--node-count",
            paramLabel = "N",
            converter = Converters.Positive.class,
            description = "Run once on each of N nodes, which start together (default 1).")
    private @Nullable Integer nodeCount;

    @Option(
            names = "--nodes",
            paramLabel = "NODE",
            split = ",",
            description = "Choose only among the nodes with these names.")
    private @Nullable List<String> nodes;

    @Option(names = "--exclusive", negatable = true, description = "Share its nodes with no other job.")
    private @Nullable Boolean exclusive;

    OptionalInt nodeCount() {
        return nodeCount == null ? OptionalInt.empty() : OptionalInt.of(nodeCount);
    }

    OptionalInt wholeCpus() {
        return roundedUp(cpuMillis);
    }

    OptionalInt wholeGpus() {
        return roundedUp(gpuMillis);
    }

    void applyTo(SubmitJobRequest.Builder request) {
        JobResources.Builder resources = request.getResources().toBuilder();
        if (cpuMillis != null) {
            resources.setCpu(Quantities.formatMillis(cpuMillis));
        }
        if (memoryBytes != null) {
            resources.setMemory(Quantities.formatBytes(memoryBytes));
        }
        if (gpuMillis != null) {
            resources.setGpu(Quantities.formatMillis(gpuMillis));
            if (gpuMillis == 0) {
                resources.clearGpuModels();
            }
        }
        if (models != null) {
            resources.clearGpuModels().addAllGpuModels(stripped(models));
        }
        request.setResources(resources);
        if (nodeCount != null) {
            request.setNodeCount(nodeCount);
        }
        if (nodes != null) {
            request.clearAskedNodes().addAllAskedNodes(stripped(nodes));
        }
        if (exclusive != null) {
            request.setExclusive(exclusive);
        }
    }

    private static List<String> stripped(List<String> names) {
        return names.stream().map(String::strip).toList();
    }

    private static OptionalInt roundedUp(@Nullable Integer millis) {
        return millis == null ? OptionalInt.empty() : OptionalInt.of((millis + 999) / 1000);
    }
}
