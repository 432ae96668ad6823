package io.tarn.pool.seats;

import io.tarn.contracts.Refusal;
import io.tarn.internal.v1.BusyNode;
import io.tarn.internal.v1.BusyNodes;
import io.tarn.kit.rules.Rule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The jobs on a pool's nodes, by node name and by seat id, and what the caller wants done about those on nodes that leave. */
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
        Map<String, List<String>> byNode = new HashMap<>();
        for (BusyNode node : busy.getNodesList()) {
            byNode.put(node.getName(), node.getJobIdsList());
            byNode.put(node.getSeat(), node.getJobIdsList());
        }
        return new RunningJobs(byNode, force ? Treatment.FORCE : patient);
    }

    List<String> on(SeatFacts seat) {
        return byNode.getOrDefault(seat.label(), List.of());
    }
}
