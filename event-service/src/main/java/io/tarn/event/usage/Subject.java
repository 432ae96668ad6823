package io.tarn.event.usage;

import io.tarn.kit.rules.Rule;

/**
 * What a history is of, within a project.
 *
 * @param poolId empty for all of the project's pools
 * @param key empty for the whole pool or project; otherwise a letter for the kind, and a name
 */
@Rule
record Subject(String poolId, String key) {
    static Subject whole(String poolId) {
        return new Subject(poolId, "");
    }

    static Subject node(String poolId, String name) {
        return new Subject(poolId, "n" + name);
    }

    static Subject user(String poolId, String name) {
        return new Subject(poolId, "u" + name);
    }

    static Subject job(String poolId, String id) {
        return new Subject(poolId, "j" + id);
    }

    boolean isNode() {
        return key.startsWith("n");
    }

    boolean isJob() {
        return key.startsWith("j");
    }

    boolean isOfRuns() {
        return isJob() || key.startsWith("u");
    }

    String name() {
        return key.substring(1);
    }
}
