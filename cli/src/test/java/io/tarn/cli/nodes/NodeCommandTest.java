package io.tarn.cli.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.util.Timestamps;
import io.tarn.api.v1.CommentNodesRequest;
import io.tarn.api.v1.CommentNodesResponse;
import io.tarn.api.v1.ConditionCounts;
import io.tarn.api.v1.Fault;
import io.tarn.api.v1.GetPoolRequest;
import io.tarn.api.v1.ListConditionCountsResponse;
import io.tarn.api.v1.ListNodesRequest;
import io.tarn.api.v1.ListNodesResponse;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeServiceGrpc;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.SearchNodesRequest;
import io.tarn.api.v1.Term;
import io.tarn.cli.CommandTest;
import io.tarn.contracts.Refusal;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeCommandTest extends CommandTest {
    private final Node.Builder node =
            Node.newBuilder().setName("n1").setProject("vision").setPool("training");

    @BeforeEach
    void haveANode() {
        server.answer(
                NodeServiceGrpc.getListNodesMethod(),
                request -> ListNodesResponse.newBuilder().addNodes(node).build());
        server.answer(
                NodeServiceGrpc.getSearchNodesMethod(),
                request -> ListNodesResponse.newBuilder().addNodes(node).build());
        server.answer(NodeServiceGrpc.getGetNodeMethod(), request -> node.build());
    }

    @Test
    void filtersGoToTheInstallation() {
        tarn("node list --condition available,in-use --state draining --name gpu");

        ListNodesRequest request = server.requests(ListNodesRequest.class).get(0);
        assertThat(request.getConditionList()).containsExactly(Node.Condition.FREE, Node.Condition.IN_USE);
        assertThat(request.getStateList()).containsExactly(Node.State.DRAINING);
        assertThat(request.getName()).isEqualTo("gpu");
    }

    @ParameterizedTest
    @CsvSource({
        "--sort-by cpu, cpu desc",
        "--sort-by memory --reverse, memory",
        "--sort-by name, name",
        "--reverse, name desc"
    })
    void anOrderHoldsAcrossTheProjectsPools(String options, String orderBy) {
        server.pools("one", "two");

        tarn("node list " + options);

        assertThat(server.requests(SearchNodesRequest.class)).singleElement().satisfies(request -> {
            assertThat(request.getOrderBy()).isEqualTo(orderBy);
            assertThat(request.getProjectsList()).containsExactly("default");
        });
    }

    @Test
    void allProjectsAreListedWithTheirNamesTermsAndComments() {
        node.setExpireTime(Timestamps.fromSeconds(1)).setStandby(true).setComment("Noisy\nfan");
        server.answer(
                PoolServiceGrpc.getGetPoolMethod(),
                request -> Pool.newBuilder()
                        .setTerm(Term.newBuilder().setStage(Term.Stage.GRACE))
                        .build());

        assertThat(tarn("node list -A").out())
                .containsPattern(
                        "^NAME +PROJECT +POOL .* COMMENT\nn1 +vision +training .* GRACE .* standby +Noisy\\\\nfan\n");
        assertThat(server.requests(SearchNodesRequest.class).get(0).getProjectsList())
                .isEmpty();
        assertThat(server.requests(GetPoolRequest.class).get(0).getProject()).isEqualTo("vision");
    }

    @Test
    void aNodeShowsItsFaultsJobsAndDevices() {
        node.addAllJobIds(List.of("4", "41")).addAllJobs(List.of("4/0", "41/1", "4/2"));
        node.setDriverVersion("580.95")
                .setOperatingSystem("Rocky 9")
                .setComment("Broken.")
                .setStateReason("Broken.");
        node.addFaultsBuilder()
                .setKind(Fault.Kind.DEVICE_FAULT)
                .setAccelerator("GPU-a")
                .setMessage("Xid \03379");
        node.addAcceleratorsBuilder().setModel("H100").setUuid("GPU-a").setDisabled(true);
        node.addAcceleratorsBuilder().setIndex(1).setMissing(true);

        assertThat(tarn("node get n1").out())
                .containsOnlyOnce("Broken.")
                .contains("DEVICE_FAULT (accelerator GPU-a): Xid \\u001b79")
                .containsPattern(
                        "Devices: +0: H100 GPU-a \\(out of service\\)\n +1: \\(missing\\)\nDriver: +580.95\nSystem: +Rocky 9")
                .containsPattern("Jobs: +4/0, 4/2\n +41/1\n");
    }

    @Test
    void conditionsAreCountedByPoolAndColouredOnlyOnATerminal() {
        ConditionCounts.Builder counts = ConditionCounts.newBuilder()
                .setPool("local")
                .setAttention(1)
                .setInUse(3)
                .setIdle(4)
                .setFree(5);
        server.answer(
                NodeServiceGrpc.getListConditionCountsMethod(),
                request -> ListConditionCountsResponse.newBuilder()
                        .addConditionCounts(counts)
                        .build());
        String plain = """
                POOL    ATTENTION   UNAVAILABLE   IN-USE   IDLE   AVAILABLE   TOTAL
                local   1           0             3        4      5           13
                """;

        assertThat(tarn("node conditions").out()).isEqualTo(plain);
        screenWidth = OptionalInt.of(80);
        String coloured = tarn("node conditions").out();
        assertThat(coloured)
                .contains("\033[31m1\033[0m", "\033[32m3\033[0m", "\033[33m5\033[0m", "\033[35mUNAVAILABLE", " 0 ");
        assertThat(coloured.replaceAll("\033\\[[\\d;]+m", "")).isEqualTo(plain);
        environment.put("NO_COLOR", "1");
        assertThat(tarn("node conditions").out()).isEqualTo(plain);
    }

    @Test
    void theConditionsOfAnUnknownPoolAreAnError() {
        server.answer(
                NodeServiceGrpc.getListConditionCountsMethod(),
                request -> ListConditionCountsResponse.getDefaultInstance());
        server.answer(PoolServiceGrpc.getGetPoolMethod(), request -> {
            throw Refusal.notFound("pool", request.getPool());
        });

        assertThat(tarn("node conditions --pool trianing").err()).contains("trianing", "NOT_FOUND");
    }

    @Test
    void commentsAreWrittenAndCleared() {
        server.answer(
                NodeServiceGrpc.getCommentNodesMethod(),
                request -> CommentNodesResponse.newBuilder()
                        .addAllNodes(request.getNodesList())
                        .build());

        assertThat(tarn("node comment n1 n2 -m", "Noisy fan").out())
                .isEqualTo("Wrote the comment on n1, n2 in pool local.\n");
        assertThat(tarn("node comment n1 --clear --dry-run").out()).startsWith("Would clear");
        assertThat(server.requests(CommentNodesRequest.class))
                .map(request -> request.getComment() + "/" + request.getValidateOnly())
                .containsExactly("Noisy fan/false", "/true");
    }
}
