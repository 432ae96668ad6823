package io.tarn.cli.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.FindRoomRequest;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobExplanation;
import io.tarn.api.v1.ListNodesRequest;
import io.tarn.api.v1.ListNodesResponse;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeServiceGrpc;
import io.tarn.api.v1.ResourceServiceGrpc;
import io.tarn.api.v1.Room;
import io.tarn.cli.CommandTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ResourcesCommandTest extends CommandTest {
    private final Room.Builder room = Room.newBuilder()
            .setFits(true)
            .addNodeGroups(JobExplanation.NodeGroup.newBuilder().addNodes("n1"))
            .addNodeGroups(JobExplanation.NodeGroup.newBuilder()
                    .setCause(Job.WaitCause.CPU)
                    .setDescription("too few free CPUs")
                    .addNodes("n2"));

    @BeforeEach
    void haveTwoNodes() {
        server.answer(
                NodeServiceGrpc.getListNodesMethod(),
                request -> ListNodesResponse.newBuilder()
                        .addNodes(node("n1", 6000))
                        .addNodes(node("n2", 500))
                        .build());
        server.answer(ResourceServiceGrpc.getFindRoomMethod(), request -> room.build());
    }

    @Test
    void withNoJobItListsWhatIsFreeInTheOrderAskedFor() {
        Result result = tarn("resources --name n --sort-by cpu");

        assertThat(result.out())
                .containsPattern("n1 .* 6/8")
                .containsPattern("n2 .* 0.5/8")
                .doesNotContain("FITS");
        assertThat(server.requests(ListNodesRequest.class).get(0).getOrderBy()).isEqualTo("cpu desc");
        assertThat(server.requests(FindRoomRequest.class)).isEmpty();
    }

    @Test
    void givenAJobItSaysWhereThatFits() {
        Result result = tarn("resources --cpus 4 --gpus 1 --gpu-model a100,h100 --time-limit 1h");

        assertThat(result.exitCode()).isZero();
        assertThat(result.out())
                .containsPattern("n1 .* yes\n")
                .containsPattern("n2 .* no: too few free CPUs\n")
                .endsWith("Pool local: it would start now\n");
        FindRoomRequest asked = server.requests(FindRoomRequest.class).get(0);
        assertThat(asked.getCpu()).isEqualTo("4");
        assertThat(asked.getGpuModelList()).containsExactly("a100", "h100");
        assertThat(asked.getTimeLimit().getSeconds()).isEqualTo(3600);
    }

    @Test
    void aJobThatWouldWaitGivesItsReasonAndExitsWithOne() {
        room.setFits(false).setWaitReason("needs 2 nodes; 1 has room for it");

        Result result = tarn("resources --cpus 4 --node-count 2");
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.out()).endsWith("Pool local: needs 2 nodes; 1 has room for it\n");
        assertThat(tarn("resources --cpus 4 -o json").out()).contains("\"fits\": false");
    }

    private static Node.Builder node(String name, int freeMillis) {
        return Node.newBuilder()
                .setName(name)
                .setPool("local")
                .setCpuMillis(Node.Millis.newBuilder().setAvailable(freeMillis).setTotal(8000));
    }
}
