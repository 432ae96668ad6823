package io.tarn.pool.seats;

import static java.util.stream.Collectors.toMap;

import io.tarn.contracts.Refusal;
import io.tarn.internal.v1.BusyNode;
import io.tarn.internal.v1.BusyNodes;
import io.tarn.kit.rules.Rule;
import java.util.List;
import java.util.Map;

/** The jobs on a pool's nodes, and what the caller wants done about those on nodes that leave. */
@Rule
public record RunningJobs(Map<String, List<String>> byNode, Treatment treatment) {
    public static final RunningJobs NONE = new RunningJobs(Map.of(), Treatment.REFUSE);

public enum Treatment {
        REFUSE,
        DRAIN,
        FORCE
    }

    public static RunningJobs of(BusyNodes busy, boolean drain, boolean force) {
        if (drain && force) {
            throw Refusal.invalid("drain", "waits for jobs and force interrupts them: choose one.");
        }
        Treatment patient = drain ? Treatment.DRAIN : Treatment.REFUSE;
        return new RunningJobs(
                busy.getNodesList().stream()
                        .collect(toMap(BusyNode::getName, node -> List.copyOf(node.getJobIdsList()))),
                force ? Treatment.FORCE : patient);
    }

    List<String> on(SeatFacts seat) {
        return seat.node().map(byNode::get).orElse(List.of());
    }
}
