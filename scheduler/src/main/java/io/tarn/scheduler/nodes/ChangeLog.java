package io.tarn.scheduler.nodes;

import java.util.List;

/** Which of a fixed list of nodes changed lately: as many changes as there are nodes. */
final class ChangeLog {
    final List<NodeUse> nodes;

    private final int[] slots;
    private long count;

    ChangeLog(List<NodeUse> nodes) {
        this.nodes = nodes;
        slots = new int[nodes.size()];
    }

    void add(int slot) {
        slots[(int) (count++ % slots.length)] = slot;
    }

    long count() {
        return count;
    }

    boolean remembers(long change) {
        return count - change <= slots.length;
    }

    int slotOf(long change) {
        return slots[(int) (change % slots.length)];
    }
}
