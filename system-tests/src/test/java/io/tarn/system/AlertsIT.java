package io.tarn.system;

import static io.tarn.kit.testing.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.tarn.system.harness.GpuMachine;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.Prometheus;
import io.tarn.system.harness.Rest;
import io.tarn.system.harness.SharedInstallation;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedInstallation.class)
class AlertsIT {
    private static final Path EXAMPLES = Installation.CHECKOUT.resolve("deploy/grafana");

    @Test
    void theRulesPassTheirOwnTests(Installation tarn) throws IOException {
        Prometheus.require();

        tarn.shell(
                "promtool check rules \"$1/alerts.yml\" && promtool test rules \"$1/alerts-test.yml\"",
                EXAMPLES.toString());
        tarn.shell(
                "mkdir alerts && cd alerts && cp \"$1\"/*alerts.yml . && touch metrics-token"
                        + " && promtool check config prometheus-alerts.yml",
                EXAMPLES.toString());

        assertThat(read("alerts-test.yml").findValues("alertname").stream().map(JsonNode::asText))
                .containsAll(read("alerts.yml").findValuesAsText("alert"));
    }

    @Test
    void everyMetricThatARuleNamesIsExportedWithAValue(Installation tarn) throws IOException {
        Set<String> named = Pattern.compile("tarn_\\w+")
                .matcher(String.join(" ", read("alerts.yml").findValuesAsText("expr")))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toSet());
        List<Rest> processes = Stream.of("gateway", "pool-service", "node-service", "job-service", "event-service")
                .map(tarn.processes()::get)
                .map(process -> new Rest(URI.create("http://127.0.0.1:" + process.path("port")), Map.of())
                        .as(tarn.metricsToken()))
                .toList();
        try (GpuMachine machine = new GpuMachine(tarn)) {
            machine.rent();

            eventually(() -> assertThat(Stream.concat(
                                    Stream.of(tarn.admin().get("/v1/metrics")),
                                    processes.stream().map(process -> process.get("/q/metrics")))
                            .flatMap(scrape -> scrape.text().lines())
                            .filter(line -> !line.startsWith("#") && !line.endsWith("NaN"))
                            .map(line -> line.replaceFirst("[{ ].*", ""))
                            .collect(Collectors.toSet()))
                    .containsAll(named));
        }
    }

    private static JsonNode read(String file) throws IOException {
        return new YAMLMapper().readTree(EXAMPLES.resolve(file).toFile());
    }
}
