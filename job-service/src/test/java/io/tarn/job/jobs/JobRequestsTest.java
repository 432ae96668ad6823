package io.tarn.job.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.util.Durations;
import io.tarn.api.v1.JobArray;
import io.tarn.api.v1.JobDependency;
import io.tarn.api.v1.JobResources;
import io.tarn.api.v1.JobType;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Limits;
import io.tarn.scheduler.model.Demand;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class JobRequestsTest {
    @Test
    void aBareCommandGetsOneCpuAnd256Mebibytes() {
        assertThat(JobRequests.demand(job().build(), false, Limits.DEFAULT))
                .isEqualTo(new Demand(1000, 256L << 20, 0, Set.of(), 1, false, Set.of(), false, "", false));
    }

    @Test
    void secretsAndIdleTimeoutsThatCouldNotHoldAreRefused() {
        SubmitJobRequest.Builder notebook = job().setType(JobType.NOTEBOOK).setIdleTimeout(Durations.fromHours(1));
        Map<SubmitJobRequest.Builder, String> refused = Map.of(
                job().addSecrets("hf-token"), "secrets must be a variable's name",
                job().addSecrets("TARN_NODE"), "secrets must be a variable's name",
                job().addSecrets("KEY").putEnvironment("KEY", "x"), "both set 'KEY'",
                job().addAllSecrets(Collections.nCopies(33, "KEY")), "32 secrets a job",
                notebook.clone().clearType(), "only for a job of the type NOTEBOOK",
                notebook.clone().setNodeCount(2), "on one node",
                notebook.clone().setIdleTimeout(Durations.ZERO), "must be more than 0");

        refused.forEach(
                (request, cause) -> assertThatThrownBy(() -> JobRequests.demand(request.build(), false, Limits.DEFAULT))
                        .hasMessageContaining(cause));
        assertThat(JobRequests.demand(notebook.addSecrets("KEY").build(), false, Limits.DEFAULT)
                        .nodeCount())
                .isEqualTo(1);
    }

    @Test
    void aWorkdirIsNormalised() {
        assertThat(JobRequests.demand(job().setWorkdir("//data/./run/").build(), false, Limits.DEFAULT)
                        .workdir())
                .isEqualTo("/data/run");
    }

    @Test
    void aScriptOfTheLargestSizeNeedsNoCommand() {
        assertThat(JobRequests.demand(
                                job().clearCommand()
                                        .setScript("x".repeat(1 << 20))
                                        .setNodeCount(2)
                                        .build(),
                                false,
                                Limits.DEFAULT)
                        .nodeCount())
                .isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "7|[7]",
                "5-7, 1,3|[1, 3, 5, 6, 7]",
                "0-15:4|[0, 4, 8, 12]",
                "999999998-999999999:999999999|[999999998]"
            })
    void anArraysIndexesRise(String indexes, String read) {
        assertThat(JobRequests.indexes(array(indexes), Limits.DEFAULT)).hasToString(read);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "''|such as",
                "1,|such as",
                "-1|such as",
                "1-9999999999|such as",
                "3-1|rise",
                "1-3:0|rise",
                "1-3,2|2 twice",
                "0-100000|100000 tasks",
                "1-100000,0|100000 tasks",
                "0-999999999|100000 tasks"
            })
    void badIndexesAreRefused(String indexes, String cause) {
        assertThatThrownBy(() -> JobRequests.indexes(array(indexes), Limits.DEFAULT))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(cause);
    }

    private static SubmitJobRequest array(String indexes) {
        return job().setArray(JobArray.newBuilder().setIndexes(indexes)).build();
    }

    static Stream<org.junit.jupiter.params.provider.Arguments> refused() {
        return Map.ofEntries(
                        Map.entry("command", job().clearCommand()),
                        Map.entry("one word", job().addCommand("é".repeat(65_536))),
                        Map.entry(
                                "command and environment",
                                job().addAllCommand(Collections.nCopies(11, "x".repeat(100_000)))),
                        Map.entry("environment must", job().putEnvironment("A=B", "")),
                        Map.entry(
                                "resources.cpu",
                                job().setResources(JobResources.newBuilder().setCpu("0"))),
                        Map.entry(
                                "resources.memory",
                                job().setResources(JobResources.newBuilder().setMemory("lots"))),
                        Map.entry(
                                "resources.gpu",
                                job().setResources(JobResources.newBuilder().setGpu("1.5"))),
                        Map.entry("timeLimit", job().setTimeLimit(Durations.fromSeconds(-1))),
                        Map.entry("nodeCount", job().setNodeCount(-1)),
                        Map.entry("5000 nodes", job().setNodeCount(5_001)),
                        Map.entry("times its nodes", job().setNodeCount(100).setScript("x".repeat(1 << 20))),
                        Map.entry("in a script", job().setScript("x".repeat((1 << 20) + 1))),
                        Map.entry("retries", job().setRetries(101)),
                        Map.entry("maxRequeues", job().setMaxRequeues(-1)),
                        Map.entry("dependencies.job", job().addDependencies(JobDependency.getDefaultInstance())),
                        Map.entry(
                                "100 dependencies",
                                job().addAllDependencies(Collections.nCopies(101, JobDependency.getDefaultInstance()))),
                        Map.entry(
                                "say how many",
                                job().setResources(JobResources.newBuilder().addGpuModels("a100"))),
                        Map.entry(
                                "model's name",
                                job().setResources(JobResources.newBuilder()
                                        .setGpu("1")
                                        .addGpuModels(" -"))),
                        Map.entry("absolute", job().setWorkdir("/data/../etc")),
                        Map.entry("choose one", job().setWorkdir("/data").setUpload("u")))
                .entrySet()
                .stream()
                .map(entry -> org.junit.jupiter.params.provider.Arguments.of(
                        entry.getKey(), entry.getValue().build()));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("refused")
    void aRefusalNamesItsCause(String cause, SubmitJobRequest request) {
        assertThatThrownBy(() -> JobRequests.demand(request, false, Limits.DEFAULT))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(cause);
    }

    private static SubmitJobRequest.Builder job() {
        return SubmitJobRequest.newBuilder().addCommand("true");
    }
}
