package io.tarn.system;

import static io.tarn.kit.testing.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.system.harness.Account;
import io.tarn.system.harness.Dashboard;
import io.tarn.system.harness.GpuMachine;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.Prometheus;
import io.tarn.system.harness.Rest;
import io.tarn.system.harness.SharedInstallation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Real Prometheus servers, set up from the example files, scrape a real agent's readings of a real job. */
@ExtendWith(SharedInstallation.class)
class PrometheusIT {
    @BeforeAll
    static void requirePrometheus() {
        Prometheus.require();
    }

    @Test
    void aJobAndItsGpuReachEveryDashboard(Installation tarn) throws IOException {
        try (Prometheus operators = Prometheus.ofInstallation(tarn);
                GpuMachine machine = new GpuMachine(tarn)) {
            machine.rent();
            String project = machine.name;
            try (Prometheus projects =
                    Prometheus.ofProject(tarn, project, Account.in(tarn.admin(), project, "viewer"))) {
                String job = machine.pool.submit(Map.of(
                        "command", List.of("sleep", "600"),
                        "resources", Map.of("cpu", "500m", "memory", "64Mi", "gpu", "1")));

                for (Prometheus prometheus : List.of(operators, projects)) {
                    prometheus.awaitScrape();
                    prometheus.await("tarn_run_cpu_held_cores{job='tarn', job_id='" + job + "', user!=''} == 0.5");
                    showsTheGpuAsDcgmExporterWould(prometheus, machine.name);
                    answersEveryDashboard(prometheus, project);
                }
                assertThat(operators.labelValues("tarn_node_runs", "project")).contains("default", project);
                assertThat(projects.labelValues("{project!=''}", "project")).containsExactly(project);
                passesPromtool(tarn);

                machine.pool.cancel(job);
                eventually(() ->
                        assertThat(projects.query("{job_id='" + job + "'}")).isEmpty());
            }
        }
    }

    private static void showsTheGpuAsDcgmExporterWould(Prometheus prometheus, String node) {
        String gpu = "{instance=~'" + node + "', gpu=~'0'}";
        Map.of("GPU_UTIL", "75", "FB_USED", "2048", "GPU_TEMP", "61", "POWER_USAGE", "66.5", "SM_CLOCK", "1590")
                .forEach((field, value) -> {
                    JsonNode series = prometheus.await("DCGM_FI_DEV_" + field + gpu);
                    assertThat(series.at("/value/1").asText()).as(field).isEqualTo(value);
                    assertThat(List.of("UUID", "device", "modelName", "Hostname"))
                            .map(label -> series.path("metric").path(label).asText())
                            .containsExactly("GPU-" + node, "nvidia0", "Tesla T4", node);
                });
        assertThat(prometheus.query("DCGM_FI_DEV_MEM_COPY_UTIL" + gpu))
                .as("what nvidia-smi gives as N/A")
                .isEmpty();
    }

    private static void answersEveryDashboard(Prometheus prometheus, String project) throws IOException {
        List<Dashboard> dashboards = Dashboard.all();
        assertThat(dashboards).hasSizeGreaterThanOrEqualTo(3);
        for (Dashboard dashboard : dashboards) {
            for (boolean all : List.of(true, false)) {
                List<String> queries = dashboard.queries(prometheus, project, all);
                assertThat(queries)
                        .hasSizeGreaterThanOrEqualTo(
                                dashboard.model().path("panels").size());
                for (String query : queries) {
                    eventually(() -> assertThat(prometheus.query(query))
                            .as(dashboard.file() + ": " + query)
                            .isNotEmpty());
                }
            }
        }
    }

    /** Not dcgm-exporter's names and labels, which break promtool's rules of style. */
    private static void passesPromtool(Installation tarn) throws IOException {
        Rest.Reply scrape = tarn.admin().get("/v1/metrics?names=tarn");
        assertThat(scrape.text()).contains("tarn_accelerator_holder_info{").doesNotContain("DCGM_FI");
        Path file = Files.writeString(Files.createTempFile(tarn.folder, "scrape", null), scrape.text());
        tarn.shell("promtool check metrics < \"$1\"", file.toString());
    }
}
