package io.tarn.scheduler.nodes;

import java.util.List;
import java.util.function.IntConsumer;

/** A fixed list of nodes, and the latest changes to them: as many as there are nodes. */
final class ChangeLog {
    final List<NodeUse> nodes;

    private final int[] slots;
    private final long[] lastChanges;
    /** Copied here so that a ranking can pass over a full node without fetching it from memory. */
    private final int[] freeAcceleratorMillis;

    private long count;

    ChangeLog(List<NodeUse> nodes) {
        this.nodes = nodes;
        slots = new int[nodes.size()];
        lastChanges = new long[nodes.size()];
        freeAcceleratorMillis =
                nodes.stream().mapToInt(NodeUse::freeAcceleratorMillis).toArray();
    }

    void add(int slot) {
        freeAcceleratorMillis[slot] = nodes.get(slot).freeAcceleratorMillis();
        lastChanges[slot] = count;
        slots[(int) (count++ % slots.length)] = slot;
    }

    int freeAcceleratorMillis(int slot) {
        return freeAcceleratorMillis[slot];
    }

    long count() {
        return count;
    }

    /** Visits once each node that has changed since the count was {@code seen}. */
    void forEachSince(long seen, IntConsumer visit) {
        if (count - seen > slots.length) {
            for (int slot = 0; slot < slots.length; slot++) {
                if (lastChanges[slot] >= seen) {
                    visit.accept(slot);
                }
            }
        } else if (seen < count) {
            int at = (int) (seen % slots.length);
            for (long change = seen; change < count; change++) {
                if (lastChanges[slots[at]] == change) {
                    visit.accept(slots[at]);
                }
                at = at + 1 == slots.length ? 0 : at + 1;
            }
        }
    }
}
