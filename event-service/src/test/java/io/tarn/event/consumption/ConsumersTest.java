package io.tarn.event.consumption;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tarn.api.v1.Consumption;
import io.tarn.api.v1.JobConsumption;
import io.tarn.api.v1.NodeReading;
import io.tarn.api.v1.ProjectConsumption;
import io.tarn.api.v1.RunReading;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ConsumersTest {
    private static final long GIB = 1L << 30;

    @Test
    void aJobIsSummedOverItsNodesAndAProjectOverItsJobs() {
        NodeReading.Builder first = node("lab", "a");
        NodeReading.Builder second = node("lab", "b");
        run(first, "gang", 2_000).setCpuMillis(300).setMemoryBytes(GIB).setAcceleratorUtilizationPercent(100);
        run(second, "gang", 2_000).setCpuMillis(200).setAcceleratorUtilizationPercent(50);
        run(second, "share", 1_000).setCpuMillis(0).setAcceleratorUtilizationPercent(0);
        run(second, "unmeasured", 1_000);
        List<NodeReading> nodes = built(first, second, node("lab", "empty"));

        assertThat(Consumers.projects(nodes))
                .containsExactly(ProjectConsumption.newBuilder()
                        .setProject("lab")
                        .setConsumption(held(4, 6_000)
                                .setCpuUsedMillis(500)
                                .setMemoryUsedBytes(GIB)
                                .setAcceleratorUtilizationPercent(60))
                        .setJobs(3)
                        .setNodes(3)
                        .setCpuTotalMillis(24_000)
                        .setMemoryTotalBytes(48 * GIB)
                        .setAcceleratorTotalMillis(12_000)
                        .build());
        assertThat(Consumers.jobs(nodes))
                .map(JobConsumption::getJob, JobConsumption::getNodes, JobConsumption::getConsumption)
                .containsExactlyInAnyOrder(
                        tuple(
                                "gang",
                                2,
                                held(2, 4_000)
                                        .setCpuUsedMillis(500)
                                        .setMemoryUsedBytes(GIB)
                                        .setAcceleratorUtilizationPercent(75)
                                        .build()),
                        tuple(
                                "share",
                                1,
                                held(1, 1_000)
                                        .setCpuUsedMillis(0)
                                        .setAcceleratorUtilizationPercent(0)
                                        .build()),
                        tuple("unmeasured", 1, held(1, 1_000).build()));
    }

    @Test
    void projectsGoByNameAndOneWithNoJobsUsesNothingKnown() {
        assertThat(Consumers.projects(built(node("zoo", "a"), node("lab", "b"))))
                .map(ProjectConsumption::getProject, ProjectConsumption::getConsumption)
                .containsExactly(
                        tuple("lab", Consumption.getDefaultInstance()), tuple("zoo", Consumption.getDefaultInstance()));
    }

    private static NodeReading.Builder node(String project, String name) {
        NodeReading.Builder node =
                NodeReading.newBuilder().setProject(project).setPool("train").setNode(name);
        node.getReadingBuilder().setCpuTotalMillis(8_000).setMemoryTotalBytes(16 * GIB);
        for (int index = 0; index < 4; index++) {
            node.getReadingBuilder().addAcceleratorsBuilder().setIndex(index);
        }
        return node;
    }

    private static RunReading.Builder run(NodeReading.Builder node, String job, int acceleratorMillis) {
        node.addHeldBuilder().setCpuMillis(1_000).setMemoryBytes(2 * GIB).setAcceleratorMillis(acceleratorMillis);
        return node.getReadingBuilder().addRunsBuilder().setJob(job);
    }

    private static Consumption.Builder held(long runs, long acceleratorMillis) {
        return Consumption.newBuilder()
                .setCpuHeldMillis(runs * 1_000)
                .setMemoryHeldBytes(runs * 2 * GIB)
                .setAcceleratorHeldMillis(acceleratorMillis);
    }

    private static List<NodeReading> built(NodeReading.Builder... nodes) {
        return Stream.of(nodes).map(NodeReading.Builder::build).toList();
    }
}
