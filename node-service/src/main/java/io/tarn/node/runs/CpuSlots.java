package io.tarn.node.runs;

import io.tarn.kit.rules.Rule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/**
 * A node's CPU slots, one for each CPU, numbered from 0. A run keeps its slots to its end. They are accounts, and no
 * process is pinned to them.
 */
@Rule
public final class CpuSlots {
    private static final int SLOT = 1000;

    private final int nodesSlots;

    /** A run may have asked for more than the node has now. */
    private int[] used;

    CpuSlots(int nodesCpuMillis) {
        nodesSlots = slotsFor(nodesCpuMillis);
        used = new int[nodesSlots];
    }

    /** Counts a run that has its slots already. */
    void add(int cpuMillis, List<Integer> slots) {
        for (int i = 0; i < slots.size(); i++) {
            makeRoom(slots.get(i) + 1);
            used[slots.get(i)] += Math.min(SLOT, cpuMillis - i * SLOT);
        }
    }

    /** The lowest slots that have room, or failing that the emptiest. A part of a CPU is in the last one named. */
    List<Integer> take(int cpuMillis) {
        int slots = Math.max(nodesSlots, slotsFor(cpuMillis));
        makeRoom(slots);
        BitSet mine = new BitSet();
        List<Integer> taken = new ArrayList<>();
        for (int left = cpuMillis; left > 0; left -= SLOT) {
            int wanted = Math.min(SLOT, left);
            int best = mine.nextClearBit(0);
            for (int slot = best; slot < slots && used[best] + wanted > SLOT; slot = mine.nextClearBit(slot + 1)) {
                best = used[slot] < used[best] ? slot : best;
            }
            mine.set(best);
            taken.add(best);
        }
        add(cpuMillis, taken);
        return taken;
    }

    private void makeRoom(int slots) {
        used = slots <= used.length ? used : Arrays.copyOf(used, slots);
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
