package io.tarn.node;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.agent.v1.RunEnd;
import io.tarn.api.v1.CommentNodesRequest;
import io.tarn.api.v1.ConditionCounts;
import io.tarn.api.v1.ListConditionCountsRequest;
import io.tarn.api.v1.ListNodesRequest;
import io.tarn.api.v1.ListNodesResponse;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeServiceGrpc;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.SearchNodesRequest;
import io.tarn.kit.api.Page;
import io.tarn.kit.testing.RealServers;
import io.tarn.kit.testing.ServiceProbe;
import io.tarn.kit.testing.TestServers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(RealServers.class)
class NodeListsTest extends PoolFixture {
    @Test
    void nodesAreCountedFilteredAndSortedByWhatTheyRun() {
        List<String> nodes = pool.grow(5);
        pool.machines.get(nodes.get(0)).report(HOT);
        pool.drain(nodes.get(1));
        pool.run(nodes.get(2), 1000, 0, 1);
        pool.run(nodes.get(3), 2000);
        pool.awaitNode(nodes.get(0), Node.State.ABNORMAL);

        assertThat(pool.nodeService
                        .listConditionCounts(ListConditionCountsRequest.newBuilder()
                                .addProjects(pool.project)
                                .build())
                        .getConditionCountsList())
                .containsExactly(ConditionCounts.newBuilder()
                        .setProject(pool.project)
                        .setPool(FakePool.NAME)
                        .setAttention(1)
                        .setUnavailable(1)
                        .setInUse(1)
                        .setIdle(1)
                        .setFree(1)
                        .build());
        assertThat(pages(request -> request.setOrderBy("cpu desc")))
                .containsExactly(nodes.get(4), nodes.get(2), nodes.get(3), nodes.get(0), nodes.get(1));
        assertThat(pages(request -> request.setOrderBy("Accelerators").addState(Node.State.AVAILABLE)))
                .containsExactly(nodes.get(2), nodes.get(3), nodes.get(4));
        assertThat(pages(request -> request.setOrderBy("name desc")
                        .addCondition(Node.Condition.IDLE)
                        .addCondition(Node.Condition.ATTENTION)))
                .containsExactly(nodes.get(4), nodes.get(0));
        assertThat(pages(request -> request)).isEqualTo(nodes);
        assertThat(pages(request -> request.setName(nodes.get(3).substring(1).toUpperCase(Locale.ROOT))))
                .containsExactly(nodes.get(3));
        assertThat(pages(request -> request.setName("%"))).isEmpty();
        assertThat(reasonOf(() -> pages(request -> request.setOrderBy("price"))))
                .isEqualTo(Reason.INVALID_ARGUMENT);
    }

    @Test
    void aListFollowsEachChangeToNodesThatItHasListedBefore() {
        List<String> nodes = pool.grow(2);
        UnaryOperator<ListNodesRequest.Builder> idle = request -> request.addCondition(Node.Condition.IDLE);
        assertThat(pages(idle)).isEqualTo(nodes);

        String run = pool.run(nodes.get(0), 1000);
        assertThat(pages(idle)).containsExactly(nodes.get(1));

        pool.machines.get(nodes.get(0)).end(run, RunEnd.Cause.EXITED);
        pool.awaitEnd(run);
        assertThat(pages(idle)).isEqualTo(nodes);

        pool.remove(pool.node(nodes.get(1)));
        eventually(() -> assertThat(pages(request -> request)).containsExactly(nodes.get(0)));
    }

    @Test
    void namedNodesAreListedAloneAndAnUnknownNameIsLeftOut() {
        List<String> nodes = pool.grow(4);
        List<String> named = List.of(nodes.get(3), "absent", nodes.get(0), nodes.get(1), nodes.get(0));

        assertThat(pages(request -> request.addAllNode(named)))
                .containsExactly(nodes.get(0), nodes.get(1), nodes.get(3));
        assertThat(pages(request -> request.addAllNode(named).setOrderBy("name desc")))
                .containsExactly(nodes.get(3), nodes.get(1), nodes.get(0));
        assertThat(pages(request -> request.addNode(nodes.get(0).substring(1)))).isEmpty();
        assertThat(pages(request -> request.addAllNode(Collections.nCopies(1_000, nodes.get(2)))))
                .containsExactly(nodes.get(2));
        assertThat(reasonOf(() -> pages(request -> request.addAllNode(Collections.nCopies(1_001, "absent")))))
                .isEqualTo(Reason.LIMIT_EXCEEDED);

        SearchNodesRequest filters = SearchNodesRequest.newBuilder()
                .addProjects(pool.project)
                .addPools(FakePool.NAME)
                .build();
        String ofTheFirstRelease =
                Page.of(1, "", "nodes", filters).slice(nodes, name -> name).nextPageToken();
        assertThat(pages(request -> request.setPageToken(ofTheFirstRelease))).isEqualTo(nodes.subList(1, 4));
        assertThat(reasonOf(() ->
                        pages(request -> request.setPageToken(ofTheFirstRelease).addAllNode(named))))
                .isEqualTo(Reason.INVALID_PAGE_TOKEN);
    }

    @Test
    void aCallerFindsOnlyTheNodesOfTheirOwnProjects() {
        List<String> own = pool.grow(1);
        try (FakePool other = new FakePool(ServiceProbe.of(url), clock)) {
            other.grow(1);
            var viewer = NodeServiceGrpc.newBlockingStub(ServiceProbe.of(url)
                    .as(TestServers.shared().token(TestServers.uniqueName("viewer"), pool.project, "viewer")));

            assertThat(viewer.searchNodes(SearchNodesRequest.getDefaultInstance())
                            .getNodesList())
                    .map(Node::getName)
                    .isEqualTo(own);
            assertThat(viewer.searchNodes(SearchNodesRequest.newBuilder()
                                    .addProjects(other.project)
                                    .build())
                            .getNodesList())
                    .isEmpty();
            assertThat(viewer.listConditionCounts(ListConditionCountsRequest.getDefaultInstance())
                            .getConditionCountsList())
                    .map(ConditionCounts::getProject)
                    .containsExactly(pool.project);
            assertThat(pool.nodeService
                            .searchNodes(SearchNodesRequest.newBuilder()
                                    .addPools(FakePool.NAME)
                                    .setPageSize(1000)
                                    .build())
                            .getNodesList())
                    .map(Node::getProject)
                    .contains(pool.project, other.project);
        }
    }

    @Test
    void aJobKeepsItsCpuSlotsAndAnOperatorsCommentHidesNoFault() {
        String node = pool.grow(1).get(0);
        String first = pool.run(node, 1000);
        String second = pool.run(node, 2000);
        pool.machines.get(node).end(first, RunEnd.Cause.EXITED);
        pool.awaitEnd(first);
        String third = pool.run(node, 2000);
        assertThat(pool.node(node).getJobsList())
                .containsExactly(third + "/0", second + "/1", second + "/2", third + "/3");

        var comment = pool.about(CommentNodesRequest.newBuilder(), node).setComment("Rack 4");
        pool.nodeService.commentNodes(comment.build());
        pool.nodeService.commentNodes(
                comment.setComment("Rack 5").setValidateOnly(true).build());
        assertThat(pool.node(node).getComment()).isEqualTo("Rack 4");
        pool.machines.get(node).report(HOT);
        assertThat(pool.awaitNode(node, Node.State.ABNORMAL).getComment()).isEqualTo(HOT.getMessage() + " Rack 4");
    }

    private List<String> pages(UnaryOperator<ListNodesRequest.Builder> filter) {
        List<String> names = new ArrayList<>();
        ListNodesRequest.Builder request =
                filter.apply(pool.about(ListNodesRequest.newBuilder()).setPageSize(2));
        do {
            ListNodesResponse page = pool.nodeService.listNodes(request.build());
            page.getNodesList().forEach(node -> names.add(node.getName()));
            request.setPageToken(page.getNextPageToken());
        } while (!request.getPageToken().isEmpty());
        return names;
    }
}
