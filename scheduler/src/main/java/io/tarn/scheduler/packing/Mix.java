package io.tarn.scheduler.packing;

import io.tarn.scheduler.model.Models;
import io.tarn.scheduler.nodes.Hardware;
import io.tarn.scheduler.packing.History.Submission;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What a sample of jobs asks of a pool's accelerators.
 *
 * @param shares of the jobs that ask for a share of one accelerator, the part that asks for each size
 * @param counts of all accelerator capacity asked for, the part asked for in each count from 2
 * @param scarcity for each model, the part of it that jobs which name models would take if this mix filled the pool
 */
record Mix(
        SortedMap<Integer, Double> shares,
        SortedMap<Integer, Double> counts,
        Appetite cpu,
        Appetite memory,
        Map<String, Double> scarcity) {
    static final Mix NONE =
            new Mix(Collections.emptySortedMap(), Collections.emptySortedMap(), Appetite.NONE, Appetite.NONE, Map.of());

    static Mix of(List<Submission> sample, Hardware hardware) {
        SortedMap<Integer, Double> shares = new TreeMap<>();
        SortedMap<Integer, Double> counts = new TreeMap<>();
        Map<Set<String>, Double> named = new LinkedHashMap<>();
        double asked = 0;
        double sharing = 0;
        for (Submission job : sample) {
            int each = job.acceleratorMillis();
            double whole = (double) each * job.nodeCount();
            asked += whole;
            if (each > 1000) {
                counts.merge(each / 1000, whole, Double::sum);
            } else if (each > 0 && each < 1000) {
                shares.merge(each, (double) job.nodeCount(), Double::sum);
                sharing += job.nodeCount();
            }
            if (each > 0 && !job.models().isEmpty()) {
                named.merge(job.models(), whole, Double::sum);
            }
        }
        if (asked == 0) {
            return NONE;
        }
        divide(shares, sharing);
        divide(counts, asked);
        divide(named, asked);
        double pool = Math.max(1, hardware.accelerated().acceleratorMillis());
        Appetite cpu = Appetite.of(
                sample,
                Submission::cpuMillis,
                hardware.accelerated().cpuMillis() / pool,
                hardware.plain().cpuMillis() / pool);
        Appetite memory = Appetite.of(
                sample,
                Submission::memoryBytes,
                hardware.accelerated().memoryBytes() / pool,
                hardware.plain().memoryBytes() / pool);
        return new Mix(shares, counts, cpu, memory, scarcity(named, hardware));
    }

    private static <K> void divide(Map<K, Double> amounts, double total) {
        amounts.replaceAll((key, amount) -> amount / total);
    }

    /** Jobs that name several models are taken to spread evenly over all accelerators of those. */
    private static Map<String, Double> scarcity(Map<Set<String>, Double> named, Hardware hardware) {
        Map<String, Double> scarcity = new HashMap<>();
        double accelerators = hardware.accelerated().acceleratorMillis() / 1000.0;
        named.forEach((asked, part) -> {
            Map<String, Integer> suitable = new HashMap<>(hardware.models());
            suitable.keySet().removeIf(model -> asked.stream().noneMatch(one -> Models.matches(one, model)));
            int count = suitable.values().stream().mapToInt(Integer::intValue).sum();
            suitable.keySet()
                    .forEach(model -> scarcity.merge(model.intern(), part * accelerators / count, Double::sum));
        });
        scarcity.replaceAll((model, part) -> Math.min(1, part));
        return scarcity;
    }
}
