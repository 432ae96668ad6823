package io.tarn.event.prometheus;

import io.tarn.api.v1.NodeReading;
import io.tarn.kit.rules.Rule;

/** Labels as they stand between a sample's braces. */
@Rule
record Labels(String text) {
    static final Labels NONE = new Labels("");

    /** To Prometheus an empty label is no label, so one is left out. */
    Labels with(String name, String value) {
        if (value.isEmpty()) {
            return this;
        }
        String escaped = value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
        return new Labels((text.isEmpty() ? "" : text + ",") + name + "=\"" + escaped + "\"");
    }

    Labels with(String name, int value) {
        return with(name, Integer.toString(value));
    }

    /** Adds those that every series has. */
    Labels withPoolOf(NodeReading node) {
        return with("project", node.getProject())
                .with("pool", node.getPool())
                .with("simulated", node.getSimulated() ? "true" : "");
    }

    static Labels of(NodeReading node) {
        return NONE.withPoolOf(node).with("node", node.getNode());
    }
}
