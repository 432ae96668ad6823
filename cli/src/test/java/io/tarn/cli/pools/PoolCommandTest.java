package io.tarn.cli.pools;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.CreatePoolRequest;
import io.tarn.api.v1.Event;
import io.tarn.api.v1.EventServiceGrpc;
import io.tarn.api.v1.JobType;
import io.tarn.api.v1.ListEventsResponse;
import io.tarn.api.v1.ListNodesResponse;
import io.tarn.api.v1.ListPoolsRequest;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeServiceGrpc;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolResource;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.Quote;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.ResizePoolRequest;
import io.tarn.api.v1.UpdatePoolTagsRequest;
import io.tarn.api.v1.WatchEventsResponse;
import io.tarn.cli.CommandTest;
import io.tarn.contracts.Refusal;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PoolCommandTest extends CommandTest {
    private static final Pool POOL = Pool.newBuilder()
            .setName("local")
            .addResources(PoolResource.newBuilder().setFlavor("small").setCount(1))
            .putTags("team", "vision")
            .putTags("old", "x")
            .build();

    @BeforeEach
    void haveOnePool() {
        server.answer(PoolServiceGrpc.getGetPoolMethod(), request -> POOL);
        server.answer(PoolServiceGrpc.getQuotePoolMethod(), request -> Quote.getDefaultInstance());
    }

    @Test
    void createTakesACountForEachFlavor() {
        server.answer(
                PoolServiceGrpc.getCreatePoolMethod(),
                request -> Pool.newBuilder()
                        .setName(request.getName())
                        .addAllResources(request.getResourcesList())
                        .build());

        assertThat(tarn("pool create mixed --flavor a=3 --flavor b --count 2 --placement spread")
                        .out())
                .contains("mixed with seats a=3,b=2.");
        assertThat(server.requests(CreatePoolRequest.class).get(0).getPlacement())
                .isEqualTo(Pool.Placement.SPREAD);
    }

    @Test
    void resizeNeedsNoFlavorWhereThereIsOne() {
        server.answer(
                PoolServiceGrpc.getResizePoolMethod(),
                request -> Pool.newBuilder()
                        .addAllResources(request.getResourcesList())
                        .build());

        assertThat(tarn("pool resize local --count 5 --drain").out()).contains("small=5");
        assertThat(server.requests(ResizePoolRequest.class).get(0).getDrain()).isTrue();
    }

    @Test
    void taggingSendsOnlyTheChangeAndPrintsAllTheTags() {
        server.answer(PoolServiceGrpc.getUpdatePoolTagsMethod(), request -> POOL);

        assertThat(tarn("pool tag local new=a=b --remove gone").out()).isEqualTo("old=x\nteam=vision\n");
        assertThat(tarn("pool tag local").out()).isEqualTo("old=x\nteam=vision\n");
        assertThat(server.requests(UpdatePoolTagsRequest.class)).singleElement().satisfies(request -> {
            assertThat(request.getTagsMap()).isEqualTo(Map.of("new", "a=b"));
            assertThat(request.getRemoveKeysList()).containsExactly("gone");
        });
    }

    @Test
    void listPassesOnEveryFilter() {
        tarn(
                "pool list --job-type notebook --state running,frozen --name lo --id i --order o --tag a,b=c --tag d --network n");

        assertThat(server.requests(ListPoolsRequest.class).get(0).toBuilder()
                        .clearProject()
                        .clearPageSize()
                        .build())
                .isEqualTo(ListPoolsRequest.newBuilder()
                        .addJobType(JobType.NOTEBOOK)
                        .addState(Pool.State.RUNNING)
                        .addState(Pool.State.FROZEN)
                        .setName("lo")
                        .setId("i")
                        .setOrderId("o")
                        .addTag("a,b=c")
                        .addTag("d")
                        .setNetwork("n")
                        .build());
    }

    @Test
    void aWatchResumesFromTheLastCursorEvenIfNoEventCame() {
        server.stream(EventServiceGrpc.getWatchEventsMethod(), (request, replies) -> {
            if (request.getCursor().isEmpty()) {
                replies.onNext(
                        WatchEventsResponse.newBuilder().setCursor("1a2b3c4d.4").build());
                throw new Refusal(Reason.UNAVAILABLE, "Restarting.");
            }
            server.answer(PoolServiceGrpc.getGetPoolMethod(), get -> {
                throw Refusal.notFound("pool", "local");
            });
            replies.onNext(WatchEventsResponse.newBuilder()
                    .setCursor("1a2b3c4d.5")
                    .setEvent(Event.newBuilder().setMessage("after " + request.getCursor()))
                    .build());
            replies.onCompleted();
        });

        Result result = tarn("pool events --watch --type warning -o json");

        assertThat(result.out()).contains("\"message\":\"after 1a2b3c4d.4\"").hasLineCount(1);
        assertThat(result.exitCode()).isZero();
    }

    @Test
    void theTableOfEventsLeavesCursorsToJson() {
        Event.Builder event = Event.newBuilder().setCursor("1a2b3c4d.17").setMessage("It runs.");
        server.answer(
                EventServiceGrpc.getListEventsMethod(),
                request -> ListEventsResponse.newBuilder().addEvents(event).build());

        assertThat(tarn("pool events").out())
                .containsPattern("^TIME +TYPE +CAUSE +MESSAGE\n")
                .doesNotContain("1a2b3c4d");
        assertThat(tarn("pool events -o json").out()).contains("1a2b3c4d.17");
    }

    @Test
    void nodesShowTheirMaximumRunningAndIdleCpus() {
        Node.Builder node = Node.newBuilder()
                .setName("n1")
                .setPool("local")
                .setState(Node.State.AVAILABLE)
                .setCondition(Node.Condition.FREE)
                .setSimulated(true)
                .addJobIds("7");
        node.getCpuMillisBuilder().setTotal(12_000).setUsed(2500).setAvailable(9500);
        node.getMemoryBytesBuilder().setTotal(4L << 30).setAvailable(3L << 30);
        server.answer(
                NodeServiceGrpc.getListNodesMethod(),
                request -> ListNodesResponse.newBuilder().addNodes(node).build());

        assertThat(tarn("node list").out()).isEqualTo("""
                NAME   POOL    STATE       CONDITION   CPU-MAX   CPU-RUNNING   CPU-IDLE   MEMORY-FREE   \
                GPUS-FREE   JOBS   BILLING   EXPIRES   STAGE   VERB   NOTES
                n1     local   AVAILABLE   FREE        12        2.5           9.5        3Gi/4Gi       \
                -           1      -         -         -       -      simulated
                """);
    }
}
