package io.tarn.agent.kubernetes;

import java.util.List;

/** One thing that the agent must be allowed, as deploy/kubernetes/agent-rights.yaml grants it. */
record Right(String verb, String resource, String subresource, boolean everywhere) {
    static final List<Right> NEEDED = List.of(
            new Right("list", "nodes", "", true),
            new Right("watch", "nodes", "", true),
            new Right("list", "pods", "", true),
            new Right("watch", "pods", "", true),
            new Right("create", "pods", "", false),
            new Right("get", "pods", "", false),
            new Right("delete", "pods", "", false),
            new Right("get", "pods", "log", false));

    String describe(String namespace) {
        return verb + " " + resource + (subresource.isEmpty() ? "" : "/" + subresource)
                + (everywhere ? "" : " in " + namespace);
    }
}
