package io.tarn.system.harness;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real Prometheus on loopback, which scrapes an installation every second as one of the example files says. */
public final class Prometheus implements AutoCloseable {
    static final Path EXAMPLES = Installation.CHECKOUT.resolve("deploy/grafana");

    private final Command server;
    private final Rest api;

    /** Skips the test where the programs are missing, except in CI. */
    public static void require() {
        boolean found = Stream.of("prometheus", "promtool")
                .allMatch(program -> Stream.of(System.getenv("PATH").split(":", -1))
                        .anyMatch(folder -> Files.isExecutable(Path.of(folder, program))));
        String problem = "prometheus and promtool are not on the PATH: .ci/run fetches them";
        if (System.getProperty("prometheus.required") != null) {
            assertThat(found).as(problem).isTrue();
        }
        assumeTrue(found, problem);
    }

    public static Prometheus ofInstallation(Installation tarn) throws IOException {
        return new Prometheus(tarn, example("prometheus.yml"), "metrics-token", tarn.metricsToken() + "\n");
    }

    public static Prometheus ofProject(Installation tarn, String project, Account account) throws IOException {
        String settings = example("prometheus-project.yml")
                .replace("PROJECT", project)
                .replace("CLIENT_ID", account.clientId())
                .replace("TOKEN_ENDPOINT", account.tokenEndpoint());
        return new Prometheus(tarn, settings, "client-secret", account.secret() + "\n");
    }

    private static String example(String file) throws IOException {
        String settings = Files.readString(EXAMPLES.resolve(file));
        assertThat(settings).contains("127.0.0.1:8080", "scrape_interval: 15s");
        return settings;
    }

    private Prometheus(Installation tarn, String settings, String secretFile, String secret) throws IOException {
        Path folder = Files.createTempDirectory(tarn.folder, "prometheus");
        Files.writeString(folder.resolve(secretFile), secret);
        Files.writeString(
                folder.resolve("prometheus.yml"),
                settings.replace("127.0.0.1:8080", "127.0.0.1:" + tarn.port)
                        .replace("scrape_interval: 15s", "scrape_interval: 1s"));
        String address = "127.0.0.1:" + Installation.freePort();
        server = new Command(
                List.of(
                        "prometheus",
                        "--config.file=prometheus.yml",
                        "--storage.tsdb.path=data",
                        "--web.listen-address=" + address),
                Map.of(),
                folder);
        api = new Rest(URI.create("http://" + address + "/api/v1"), Map.of());
    }

    /** The series that an expression gives now, each with its labels as {@code metric}. */
    public List<JsonNode> query(String expression) {
        return Rest.items(api.get("/query?query=" + encode(expression)).ok().at("/data/result"));
    }

    /** Waits until the expression gives something, which must be one series. */
    public JsonNode await(String expression) {
        return until(() -> query(expression), series -> series.size() == 1).get(0);
    }

    /** Waits for the first scrape that succeeds. */
    public void awaitScrape() {
        eventually(() -> {
            JsonNode target = api.get("/targets").ok().at("/data/activeTargets/0");
            assertThat(target.path("health").asText()).as(target.toString()).isEqualTo("up");
        });
    }

    /** As Grafana's {@code label_values}. */
    public List<String> labelValues(String selector, String label) {
        return api.get("/label/" + label + "/values?" + encode("match[]") + "=" + encode(selector))
                .ok()
                .path("data")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8);
    }

    @Override
    public void close() {
        server.close();
    }
}
