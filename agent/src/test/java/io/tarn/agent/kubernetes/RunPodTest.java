package io.tarn.agent.kubernetes;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.TextFormat;
import com.google.protobuf.UnknownFieldSet;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.RunSpec;
import io.tarn.api.v1.Enforcement;
import io.tarn.api.v1.Size;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunPodTest {
    private static final PodOptions OPTIONS =
            new PodOptions("jobs", "usual", 40_000, "nvidia.com/gpu", Duration.ofMinutes(10));
    private static final Host HOST = Host.newBuilder()
            .setName("one")
            .setSize(Size.newBuilder().setCpuMillis(8_000).setMemoryBytes(4_096))
            .setEnforcement(Enforcement.newBuilder().setCpu(true).setMemory(true))
            .build();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            upload_key: "key"                                       | an upload
            workdir: "/data"                                        | a workdir
            accelerator_indexes: 0 accelerator_share: 500           | a share
            environment {key: "TARN_NODE_COUNT" value: "2"}         | several nodes
            rank: 1 environment {key: "TARN_NODE_COUNT" value: "1"} | several nodes
            secret_names: "TOKEN"                                   | secrets
            accelerator_uuids: "GPU-1"                              | accelerator uuids
            """)
    void whatAPodCannotDoIsRefusedByName(String fields, String cause) throws IOException {
        assertThat(Unsupported.in(run(fields), OPTIONS).orElseThrow()).contains(cause);
    }

    @Test
    void aDemandFromALaterReleaseIsRefusedAndNotIgnored() {
        var later = UnknownFieldSet.newBuilder()
                .addField(999, UnknownFieldSet.Field.newBuilder().addVarint(1).build());

        assertThat(Unsupported.in(
                                RunSpec.newBuilder()
                                        .setUnknownFields(later.build())
                                        .build(),
                                OPTIONS)
                        .orElseThrow())
                .contains("too old");
    }

    @Test
    void aJobsImageGoesBeforeTheDefaultAndOneOfThemIsNeeded() throws IOException {
        PodOptions none = new PodOptions("jobs", "", 1, "nvidia.com/gpu", Duration.ofSeconds(1));

        assertThat(container("image: 'own'").getImage()).isEqualTo("own");
        assertThat(Unsupported.in(run("image: 'own'"), none)).isEmpty();
        assertThat(Unsupported.in(run(""), none).orElseThrow()).contains("needs an image");
    }

    @Test
    void noJobChoosesItsOwnDevicesOrItsIdAndItsValuesStayAsTheyAre() throws IOException {
        String own = """
                job_id: "real"
                environment {key: "NVIDIA_VISIBLE_DEVICES" value: "all"}
                environment {key: "TARN_JOB_ID" value: "forged"}
                environment {key: "PRICE" value: "$(HOME) $$"}
                """;

        assertThat(variables(own))
                .containsEntry("NVIDIA_VISIBLE_DEVICES", "void")
                .containsEntry("TARN_JOB_ID", "real")
                .containsEntry("PRICE", "$$(HOME) $$$$");
        assertThat(variables(own + "accelerator_indexes: 2")).doesNotContainKey("NVIDIA_VISIBLE_DEVICES");
    }

    @Test
    void anExclusiveJobMayUseAllThatTheMachineOffers() throws IOException {
        ResourceRequirements resources =
                container("cpu_millis: 500 memory_bytes: 1024 exclusive: true").getResources();

        assertThat(resources.getRequests()).containsEntry("cpu", new Quantity("500m"));
        assertThat(resources.getLimits()).isEqualTo(Map.of("cpu", new Quantity("8"), "memory", new Quantity("4096")));
    }

    @Test
    void kubernetesEndsAJobWithATimeLimitEvenWhileTheAgentIsDown() throws IOException {
        assertThat(pod("time_limit {seconds: 60}").getSpec().getActiveDeadlineSeconds())
                .isEqualTo(660);
        assertThat(pod("").getSpec().getActiveDeadlineSeconds()).isNull();
    }

    @Test
    void everyRunIdGivesAValidNameOfItsOwn() {
        assertThat(Stream.of("run-1", "RUN-1", "run_1", "run-", "r".repeat(128)).map(RunPod::name))
                .doesNotHaveDuplicates()
                .allMatch(name -> name.matches("[a-z0-9-]{1,62}[a-z0-9]"));
    }

    private static RunSpec run(String fields) throws IOException {
        return TextFormat.parse(fields, RunSpec.class);
    }

    private static Pod pod(String fields) throws IOException {
        return RunPod.of(run(fields), new RunPod.Place(HOST, "tag", "one"), OPTIONS);
    }

    private static Container container(String fields) throws IOException {
        return pod(fields).getSpec().getContainers().get(0);
    }

    private static Map<String, String> variables(String fields) throws IOException {
        return container(fields).getEnv().stream().collect(toMap(EnvVar::getName, EnvVar::getValue));
    }
}
