package io.tarn.event.usage;

import io.tarn.kit.rules.Rule;

/** One of a node's accelerators. */
@Rule
record Device(int index, String uuid) {
    /** Stands for the subject itself. */
    static final Device NONE = new Device(-1, "");

    String name() {
        return equals(NONE) || !uuid.isEmpty() ? uuid : Integer.toString(index);
    }
}
