package io.tarn.agent.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.tarn.agent.v1.Health;
import io.tarn.api.v1.Fault;
import io.tarn.api.v1.Size;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeOfferTest {
    private static final Node NODE = Yaml.node("""
            metadata: {name: one, labels: {nvidia.com/gpu.product: Tesla-T4}}
            status:
              allocatable: {cpu: 7900m, memory: 16777216Ki, nvidia.com/gpu: "4"}
              nodeInfo: {operatingSystem: linux, architecture: arm64}
            """);

    @Test
    void aNodeOffersWhatIsAllocatableLessWhatPodsThatAreNotOverRequest() {
        String spec = "spec: {containers: [{resources: {requests: {cpu: '1.5', memory: 1Gi}}}, {name: modest}]}\n";
        List<Pod> others =
                List.of(Yaml.pod(spec + "status: {phase: Pending}"), Yaml.pod(spec + "status: {phase: Succeeded}"));

        assertThat(sizeWith(others))
                .isEqualTo(Size.newBuilder()
                        .setArchitecture("aarch64")
                        .setCpuMillis(6_400)
                        .setMemoryBytes(15L << 30)
                        .setAccelerators(4)
                        .setAcceleratorModel("Tesla-T4")
                        .build());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a small init container | initContainers: [{resources: {requests: {cpu: 500m}}}]                        | 6900
            a large init container | initContainers: [{resources: {requests: {cpu: 3}}}]                           | 4900
            a sidecar              | initContainers: [{restartPolicy: Always, resources: {requests: {cpu: 2}}}]    | 4900
            overhead               | overhead: {cpu: 250m}                                                         | 6650
            the pod's own request  | resources: {requests: {cpu: 4}}                                               | 3900
            more than there is     | overhead: {cpu: 100}                                                          | 1
            """)
    void aPodHoldsWhatTheKubeletCountsForIt(String with, String more, int left) {
        Pod pod = Yaml.pod("status: {}\nspec: {containers: [{resources: {requests: {cpu: 1}}}], " + more + "}");

        assertThat(sizeWith(List.of(pod)).getCpuMillis()).as(with).isEqualTo(left);
    }

    @Test
    void otherPodsAcceleratorsNeverCountAsThoseThatRunsHold() {
        assertThat(NodeOffer.takenAccelerators(4, 2, Set.of(3))).containsExactly(1, 2);
        assertThat(NodeOffer.takenAccelerators(2, 5, Set.of(0))).containsExactly(1);
        assertThat(NodeOffer.takenAccelerators(4, 0, Set.of())).isEmpty();
    }

    @Test
    void aNoExecuteTaintIsACordonAndANoScheduleTaintIsNot() {
        String ready = "status: {conditions: [{type: Ready, status: 'True'}]}\n";

        assertThat(NodeOffer.health(Yaml.node(ready + "spec: {taints: [{key: ours, effect: NoSchedule}]}")))
                .isEqualTo(Health.getDefaultInstance());
        assertThat(NodeOffer.health(Yaml.node(ready + "spec: {taints: [{key: repair, effect: NoExecute}]}"))
                        .getCordon())
                .contains("repair");
    }

    @Test
    void aNodeThatHasNotReportedItselfReadyOrIsShortOfDiskHasFaults() {
        Node node = Yaml.node("spec: {}\nstatus: {conditions: [{type: DiskPressure, status: 'True'}]}");

        assertThat(NodeOffer.health(node).getFaultsList())
                .map(Fault::getKind)
                .containsExactly(Fault.Kind.CHECK_FAILED, Fault.Kind.DISK_FULL);
    }

    private static Size sizeWith(List<Pod> others) {
        return NodeOffer.host(NODE, "print", others, "nvidia.com/gpu").getSize();
    }
}
