package io.tarn.system.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One of the Grafana dashboards, asking Prometheus what Grafana would. */
public record Dashboard(String file, JsonNode model) {
    private static final Pattern LABEL_VALUES = Pattern.compile("label_values\\((.+), (\\w+)\\)");
    private static final Pattern VARIABLE = Pattern.compile("\\$(\\w+)");

    public static List<Dashboard> all() throws IOException {
        List<Dashboard> dashboards = new ArrayList<>();
        try (Stream<Path> files = Files.list(Prometheus.EXAMPLES)) {
            for (Path file :
                    files.filter(file -> file.toString().endsWith(".json")).toList()) {
                dashboards.add(new Dashboard(file.getFileName().toString(), Rest.parse(Files.readString(file))));
            }
        }
        return dashboards;
    }

    /** Every panel's queries for a project, with each other variable at its first value, or at All where it has that. */
    public List<String> queries(Prometheus prometheus, String project, boolean all) {
        Map<String, String> chosen = new HashMap<>();
        for (JsonNode variable : model.at("/templating/list")) {
            if (variable.path("type").asText().equals("datasource")) {
                continue;
            }
            String name = variable.path("name").asText();
            Matcher query = LABEL_VALUES.matcher(fill(variable.path("query").asText(), chosen));
            assertThat(query.matches()).as(variable.toString()).isTrue();
            List<String> offered = prometheus.labelValues(query.group(1), query.group(2));
            assertThat(offered).as(file + ": " + query.group()).isNotEmpty();
            String value = name.equals("project") ? project : offered.get(0);
            assertThat(offered).contains(value);
            chosen.put(name, all ? variable.path("allValue").asText(value) : value);
        }
        return model.path("panels").findValuesAsText("expr").stream()
                .map(expression -> fill(expression, chosen))
                .toList();
    }

    private String fill(String text, Map<String, String> chosen) {
        return VARIABLE.matcher(text).replaceAll(use -> {
            assertThat(chosen).as(file + ": " + text).containsKey(use.group(1));
            return Matcher.quoteReplacement(chosen.get(use.group(1)));
        });
    }
}
