package io.tarn.system.deployment;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.KubernetesApi;
import io.tarn.system.harness.Rest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChartIT {
    private static final Pattern SETTING = Pattern.compile("(?:@ConfigProperty\\(name = \"|\\$\\{)(tarn\\.[a-z.-]+)");
    private static final Map<String, ?> OTHER_CHOICES = Map.of(
            "service", Map.of("tlsSecret", "", "type", "NodePort"),
            "postgres", Map.of("caSecret", ""),
            "kafka", Map.of("securityProtocol", "PLAINTEXT", "secret", "", "caSecret", ""),
            "keycloak", Map.of("trustStoreSecret", "authorities"),
            "networkPolicy", Map.of("egress", List.of(), "gatewayFrom", List.of(Map.of("podSelector", Map.of()))),
            "processes",
                    Map.of(
                            "node-service",
                            Map.of(
                                    "replicas", 3,
                                    "env", List.of(Map.of("name", "TARN_PROVISIONER_REBOOT", "value", "/own/reboot")),
                                    "volumes", List.of(Map.of("name", "own", "configMap", Map.of("name", "own"))),
                                    "volumeMounts", List.of(Map.of("name", "own", "mountPath", "/own")))));

    @TempDir
    Path folder;

    @Test
    void itPassesTheLinter() throws IOException {
        assertThat(new Chart(folder, Map.of()).helm("lint", "--strict").succeeds())
                .contains("0 chart(s) failed");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgres.secret=                  | Set postgres.secret
            kafka.secret=                     | Set kafka.secret
            kafka.securityProtocol=PLAINTEXT  | has no TLS
            postgres.password=text            | password
            processes.job-service.replicas=0  | replicas
            publicUrl=tarn.example.com        | publicUrl
            """)
    void aBadValueIsNamed(String value, String said) throws IOException {
        assertThat(new Chart(folder, Map.of()).helm("template", "--set", value).fails())
                .contains(said);
    }

    /** The services' addresses, whose names the gateway puts together, are left to ChartSettingsIT. */
    @Test
    void eachVariableOfTarnsThatItSetsIsOneThatTheProcessReads() throws IOException {
        Map<String, JsonNode> pods = new Chart(folder, Collections.singletonMap("settings", null)).pods();

        assertThat(pods).hasSize(5);
        for (String process : pods.keySet()) {
            assertThat(Rest.texts(pods.get(process).at("/containers/0/env"), "name"))
                    .as(process)
                    .filteredOn(name -> name.startsWith("TARN_") && !name.endsWith("_SERVICE"))
                    .isNotEmpty()
                    .isSubsetOf(variablesReadIn(process, "service-kit/core", "service-kit/store"));
        }
    }

    private static Set<String> variablesReadIn(String... modules) throws IOException {
        Set<String> variables = new HashSet<>();
        for (String module : modules) {
            try (Stream<Path> files = Files.walk(Installation.CHECKOUT.resolve(module + "/src/main"))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    SETTING.matcher(Files.readString(file, ISO_8859_1))
                            .results()
                            .map(found -> found.group(1).toUpperCase(Locale.ROOT))
                            .forEach(name -> variables.add(name.replaceAll("\\W", "_")));
                }
            }
        }
        return variables;
    }

    @Test
    void aRealServerTakesItAndItsUpgradeAndAdmitsItsPodsAsRestricted() throws Exception {
        KubernetesApi.require("helm");
        try (KubernetesApi cluster = new KubernetesApi(folder)) {
            cluster.create(
                    "/api/v1/namespaces",
                    "metadata: {name: tarn, labels: {pod-security.kubernetes.io/enforce: restricted}}");
            cluster.create("/api/v1/namespaces/tarn/serviceaccounts", "metadata: {name: default}");

            install(cluster, Map.of(), 2);
            install(cluster, OTHER_CHOICES, 3);
        }
    }

    private void install(KubernetesApi cluster, Map<String, ?> values, int nodeServices) throws IOException {
        Chart chart = new Chart(folder, values);
        String kubeconfig = "--kubeconfig=" + cluster.adminKubeconfig();
        chart.helm("upgrade", "--install", kubeconfig, "--namespace=tarn", "tarn")
                .succeeds();

        List<JsonNode> workloads = chart.objects().stream()
                .filter(object -> object.path("spec").has("template"))
                .toList();
        assertThat(workloads).hasSize(5).allSatisfy(workload -> {
            // No controller runs, and it is pods that the security standard judges.
            ObjectNode pod = workload.at("/spec/template").deepCopy();
            pod.withObjectProperty("metadata").put("generateName", "trial-");
            cluster.create("/api/v1/namespaces/tarn/pods?dryRun=All&fieldValidation=Strict", pod.toString());

            String name = workload.at("/metadata/name").asText();
            JsonNode labels = pod.at("/metadata/labels");
            assertThat(stored(cluster, "/api/v1", "services/" + name).at("/spec/selector"))
                    .isEqualTo(labels);
            assertThat(stored(cluster, "/apis/policy/v1", "poddisruptionbudgets/" + name)
                            .at("/spec/selector/matchLabels"))
                    .isEqualTo(labels);
            assertThat(stored(cluster, "/apis/networking.k8s.io/v1", "networkpolicies/" + name)
                            .at("/spec/podSelector/matchLabels"))
                    .isEqualTo(labels);
        });
        JsonNode gateway =
                stored(cluster, "/apis/apps/v1", "deployments/tarn-gateway").at("/spec/template");
        assertThat(stored(cluster, "/apis/networking.k8s.io/v1", "networkpolicies/tarn-job-service")
                        .at("/spec/ingress/0/from/0/podSelector/matchLabels"))
                .isEqualTo(gateway.at("/metadata/labels"));
        assertThat(Rest.items(gateway.at("/spec/containers/0/env")))
                .filteredOn(variable -> variable.path("name").asText().equals("TARN_NODE_SERVICE"))
                .flatMap(variable -> List.of(variable.path("value").asText().split(",")))
                .hasSize(nodeServices)
                .contains("tarn-node-service-1.tarn-node-service.tarn.svc.cluster.local:8080");
    }

    private static JsonNode stored(KubernetesApi cluster, String group, String object) {
        return cluster.get(group + "/namespaces/tarn/" + object).ok();
    }
}
