package io.tarn.agent.kubernetes;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;

final class Yaml {
    private static final KubernetesSerialization READER = new KubernetesSerialization();

    private Yaml() {}

    static Pod pod(String fields) {
        return READER.unmarshal("apiVersion: v1\nkind: Pod\n" + fields, Pod.class);
    }

    static Node node(String fields) {
        return READER.unmarshal("apiVersion: v1\nkind: Node\n" + fields, Node.class);
    }
}
