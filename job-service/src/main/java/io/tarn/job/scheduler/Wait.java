package io.tarn.job.scheduler;

import static java.util.stream.Collectors.groupingBy;

import io.tarn.api.v1.Job;
import io.tarn.contracts.Quantities;
import io.tarn.kit.rules.Rule;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** Why a queued job has not started. */
@Rule
public record Wait(Job.WaitCause cause, String reason) {
    /** The order in which {@link NodeUse#lack} looks. The node that gets furthest comes closest to fitting. */
    private static final List<Job.WaitCause> CHECKS = List.of(
            Job.WaitCause.EXCLUSIVE,
            Job.WaitCause.JOB_COUNT,
            Job.WaitCause.ACCELERATORS,
            Job.WaitCause.CPU,
            Job.WaitCause.MEMORY);

    static Wait of(Demand demand, List<NodeUse> open) {
        if (open.isEmpty()) {
            return new Wait(
                    Job.WaitCause.NO_NODE,
                    demand.askedNodes().isEmpty()
                            ? "no node that it can use is available"
                            : "none of the nodes that it asked for is available");
        }
        Map<Job.WaitCause, List<NodeUse>> lacking = open.stream()
                .collect(groupingBy(node -> node.lack(demand).orElse(Job.WaitCause.WAIT_CAUSE_UNSPECIFIED)));
        Job.WaitCause cause = Collections.max(lacking.keySet(), Comparator.comparing(CHECKS::indexOf));
        List<NodeUse> closest = lacking.getOrDefault(cause, List.of());
        return new Wait(
                cause,
                switch (cause) {
                    case EXCLUSIVE ->
                        demand.exclusive()
                                ? "needs a node to itself, and none is empty"
                                : "every node that it can use is held by an exclusive job";
                    case JOB_COUNT ->
                        "every node that it can use runs " + NodeUse.MOST_JOBS + " jobs, which is the limit";
                    case ACCELERATORS ->
                        shortOf(
                                        Amounts.accelerators(demand.acceleratorMillis()),
                                        Quantities.formatMillis(most(closest, NodeUse::freeAcceleratorMillis)))
                                + outOfService(closest);
                    case CPU ->
                        shortOf(
                                Amounts.cpus(demand.cpuMillis()),
                                Quantities.formatMillis(most(closest, NodeUse::freeCpuMillis)));
                    case MEMORY ->
                        shortOf(
                                Amounts.memory(demand.memoryBytes()),
                                Quantities.describeBytes(most(closest, NodeUse::freeMemoryBytes)));
                    default -> "room for it has just come free";
                });
    }

    private static String shortOf(String needed, String free) {
        return "needs " + needed + "; the most free on one node is " + free;
    }

    private static String outOfService(List<NodeUse> nodes) {
        int disabled = nodes.stream()
                .mapToInt(node -> node.offer().disabledAccelerators().size())
                .sum();
        return disabled == 0 ? "" : ", with " + Amounts.accelerators(disabled * 1000L) + " out of service";
    }

    private static long most(List<NodeUse> nodes, ToLongFunction<NodeUse> amount) {
        return nodes.stream().mapToLong(amount).max().orElse(0);
    }
}
