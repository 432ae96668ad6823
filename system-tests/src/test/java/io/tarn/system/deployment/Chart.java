package io.tarn.system.deployment;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.collect.Maps;
import io.tarn.system.harness.Command;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.Rest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The Helm chart, with the example's values and these over them. */
record Chart(Path folder, Map<String, ?> values) {
    static final Path PATH = Installation.CHECKOUT.resolve("deploy/helm");

    Chart {
        Tools.require("helm");
    }

    /** The chart's path and its values follow the words. Helm knows no cluster but one that they name. */
    Command helm(String... words) throws IOException {
        Path file = Files.createTempFile(folder, "values", ".json");
        Rest.JSON.writeValue(file.toFile(), values);
        List<String> command = new ArrayList<>(List.of("helm"));
        command.addAll(List.of(words));
        command.addAll(List.of(PATH.toString(), "-f", PATH + "/example-values.yaml", "-f", file.toString()));
        return new Command(command, Map.of("HOME", folder.toString(), "KUBECONFIG", folder + "/none"), folder);
    }

    List<JsonNode> objects() throws IOException {
        return new YAMLMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(
                        helm("template", "tarn", "--namespace", "tarn").succeeds())
                .readAll();
    }

    /** By the process's name. */
    Map<String, JsonNode> containers() throws IOException {
        return Maps.transformValues(pods(), pod -> pod.at("/containers/0"));
    }

    /** Each pod's specification, by the process's name. */
    Map<String, JsonNode> pods() throws IOException {
        return objects().stream()
                .map(object -> object.at("/spec/template/spec"))
                .filter(JsonNode::isObject)
                .collect(toMap(pod -> pod.at("/containers/0/name").asText(), pod -> pod));
    }
}
