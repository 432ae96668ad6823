package io.tarn.job.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.util.Durations;
import io.tarn.api.v1.JobResources;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.contracts.Refusal;
import io.tarn.job.scheduler.Demand;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class JobRequestsTest {
    @Test
    void aBareCommandGetsOneCpuAnd256Mebibytes() {
        assertThat(JobRequests.demand(job().build(), false))
                .isEqualTo(new Demand(1000, 256L << 20, 0, false, Set.of(), false, ""));
    }

    @Test
    void aWorkdirIsNormalised() {
        assertThat(JobRequests.demand(job().setWorkdir("//data/./run/").build(), false)
                        .workdir())
                .isEqualTo("/data/run");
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
                        Map.entry("nodeCount", job().setNodeCount(2)),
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
        assertThatThrownBy(() -> JobRequests.demand(request, false))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(cause);
    }

    private static SubmitJobRequest.Builder job() {
        return SubmitJobRequest.newBuilder().addCommand("true");
    }
}
