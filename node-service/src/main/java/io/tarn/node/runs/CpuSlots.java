package io.tarn.node.runs;

import io.tarn.kit.rules.Rule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A node's CPU slots, one for each CPU, numbered from 0. A run keeps its slots to its end. They are accounts, and no
 * process is pinned to them.
 */
@Rule
public final class CpuSlots {
    private static final int SLOT = 1000;

    private CpuSlots() {}

    /** The lowest slots that have room, or failing that the emptiest. A part of a CPU is in the last one named. */
    static List<Integer> take(int cpuMillis, int nodesCpuMillis, List<Holding> others) {
        int[] used = new int[Math.max(slotsFor(nodesCpuMillis), slotsFor(cpuMillis))];
        for (Holding other : others) {
            for (int i = 0; i < other.cpuSlots().size(); i++) {
                int slot = other.cpuSlots().get(i);
                if (slot < used.length) {
                    used[slot] += Math.min(SLOT, other.cpuMillis() - i * SLOT);
                }
            }
        }
        List<Integer> free =
                new ArrayList<>(IntStream.range(0, used.length).boxed().toList());
        List<Integer> taken = new ArrayList<>();
        for (int left = cpuMillis; left > 0; left -= SLOT) {
            int wanted = Math.min(SLOT, left);
            Integer slot = Collections.min(free, Comparator.comparingInt(each -> Math.max(SLOT, used[each] + wanted)));
            free.remove(slot);
            taken.add(slot);
        }
        return taken;
    }

    /** As {@code jobid/cpu_no}, in the order of the slots. */
    public static List<String> list(List<Holding> holdings) {
        return holdings.stream()
                .flatMap(holding -> holding.cpuSlots().stream().map(slot -> Map.entry(slot, holding.jobId())))
                .sorted(Map.Entry.comparingByKey())
                .map(held -> held.getValue() + "/" + held.getKey())
                .toList();
    }

    private static int slotsFor(int cpuMillis) {
        return (cpuMillis + SLOT - 1) / SLOT;
    }
}
