package io.tarn.event.consumption;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.tarn.api.v1.Consumption;
import io.tarn.api.v1.Held;
import io.tarn.api.v1.JobConsumption;
import io.tarn.api.v1.NodeReading;
import io.tarn.api.v1.ProjectConsumption;
import io.tarn.api.v1.Reading;
import io.tarn.api.v1.RunReading;
import io.tarn.kit.rules.Rule;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Sums nodes' readings by project and by job. */
@Rule
final class Consumers {
    private static final long WHOLE_ACCELERATOR = 1_000;

    private Consumers() {}

    private record Job(String pool, String id) {}

    private record Run(Job job, String node, RunReading uses, Held holds) {}

    /** In the order of their names. */
    static List<ProjectConsumption> projects(List<NodeReading> nodes) {
        return nodes.stream().collect(groupingBy(NodeReading::getProject, TreeMap::new, toList())).values().stream()
                .map(Consumers::project)
                .toList();
    }

    /** Of one project's nodes, in no order. */
    static List<JobConsumption> jobs(List<NodeReading> nodes) {
        return runsOn(nodes).stream().collect(groupingBy(Run::job)).values().stream()
                .map(Consumers::job)
                .toList();
    }

    private static ProjectConsumption project(List<NodeReading> nodes) {
        List<Run> runs = runsOn(nodes);
        List<Reading> readings = nodes.stream().map(NodeReading::getReading).toList();
        return ProjectConsumption.newBuilder()
                .setProject(nodes.get(0).getProject())
                .setConsumption(sum(runs))
                .setJobs((int) runs.stream().map(Run::job).distinct().count())
                .setNodes(nodes.size())
                .setCpuTotalMillis(
                        readings.stream().mapToLong(Reading::getCpuTotalMillis).sum())
                .setMemoryTotalBytes(readings.stream()
                        .mapToLong(Reading::getMemoryTotalBytes)
                        .sum())
                .setAcceleratorTotalMillis(WHOLE_ACCELERATOR
                        * readings.stream()
                                .mapToLong(Reading::getAcceleratorsCount)
                                .sum())
                .build();
    }

    private static JobConsumption job(List<Run> runs) {
        Run first = runs.get(0);
        return JobConsumption.newBuilder()
                .setPool(first.job().pool())
                .setJob(first.job().id())
                .setUser(first.uses().getUser())
                .setConsumption(sum(runs))
                .setNodes((int) runs.stream().map(Run::node).distinct().count())
                .build();
    }

    private static List<Run> runsOn(List<NodeReading> nodes) {
        return nodes.stream()
                .flatMap(node -> IntStream.range(0, Math.min(node.getReading().getRunsCount(), node.getHeldCount()))
                        .mapToObj(index -> run(node, index)))
                .toList();
    }

    private static Run run(NodeReading node, int index) {
        RunReading uses = node.getReading().getRuns(index);
        return new Run(new Job(node.getPool(), uses.getJob()), node.getNode(), uses, node.getHeld(index));
    }

    private static Consumption sum(List<Run> runs) {
        Consumption.Builder sum = Consumption.newBuilder();
        double weightedPercent = 0;
        long weight = 0;
        for (Run run : runs) {
            RunReading uses = run.uses();
            Held holds = run.holds();
            sum.setCpuHeldMillis(sum.getCpuHeldMillis() + holds.getCpuMillis())
                    .setMemoryHeldBytes(sum.getMemoryHeldBytes() + holds.getMemoryBytes())
                    .setAcceleratorHeldMillis(sum.getAcceleratorHeldMillis() + holds.getAcceleratorMillis());
            if (uses.hasCpuMillis()) {
                sum.setCpuUsedMillis(sum.getCpuUsedMillis() + uses.getCpuMillis());
            }
            if (uses.hasMemoryBytes()) {
                sum.setMemoryUsedBytes(sum.getMemoryUsedBytes() + uses.getMemoryBytes());
            }
            if (uses.hasAcceleratorUtilizationPercent()) {
                // At least 1, as in the usage history.
                int share = Math.max(1, holds.getAcceleratorMillis());
                weightedPercent += uses.getAcceleratorUtilizationPercent() * share;
                weight += share;
            }
        }
        return (weight == 0 ? sum : sum.setAcceleratorUtilizationPercent(weightedPercent / (double) weight)).build();
    }
}
