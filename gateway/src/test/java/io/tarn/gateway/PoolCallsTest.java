package io.tarn.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.grpc.MethodDescriptor;
import io.quarkus.test.junit.QuarkusTest;
import io.smallrye.mutiny.Multi;
import io.tarn.api.v1.Billing;
import io.tarn.api.v1.DeleteNodesResponse;
import io.tarn.api.v1.GetPoolRequest;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeServiceGrpc;
import io.tarn.api.v1.Owner;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.internal.v1.BusyNode;
import io.tarn.internal.v1.BusyNodes;
import io.tarn.internal.v1.NodeWatchServiceGrpc;
import io.tarn.internal.v1.SeatClosingServiceGrpc;
import io.tarn.kit.api.PoolSeen;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class PoolCallsTest extends GatewayFixture {
    private static final MethodDescriptor<GetPoolRequest, Pool> GET_POOL = PoolServiceGrpc.getGetPoolMethod();
    private static final BusyNodes BUSY = BusyNodes.newBuilder()
            .addNodes(BusyNode.newBuilder().setName("n1").addJobIds("7"))
            .build();

    private final String nodePath = poolPath + "/nodes/n1";

    @BeforeEach
    void haveABusyNode() {
        services.answer(
                NodeServiceGrpc.getGetNodeMethod(),
                request -> Node.newBuilder()
                        .setBillingMode(Billing.Mode.PAY_PER_USE)
                        .build());
        services.answer(NodeWatchServiceGrpc.getListBusyNodesMethod(), request -> BUSY);
    }

    @AfterEach
    void letTheGatewaySeeThatPoolServiceAnswers() {
        services.reset();
        operator().get(poolPath).json();
    }

    @Test
    void aNodeShowsItsRemovalVerb() {
        assertThat(operator().get(nodePath).json().getString("removalVerb")).isEqualTo("DELETE");
    }

    @Test
    void aPoolThatWasNotFoundIsLookedUpAgain() {
        services.refuse(GET_POOL, Refusal.notFound("pool", pool));
        operator().get(nodePath).assertProblem(404, Reason.NOT_FOUND);
        assertThat(services.received(NodeServiceGrpc.getGetNodeMethod())).isEmpty();

        havePoolAt(3);
        assertThat(versionSeen()).contains(3L);
    }

    @Test
    void aCallFindsWhatTheCallBeforeItChanged() {
        assertThat(versionSeen()).contains(1L);
        services.answer(PoolServiceGrpc.getSetPoolTagsMethod(), request -> havePoolAt(2));
        operator().call("PUT", poolPath + "/tags", "{}").json();
        assertThat(versionSeen()).contains(2L);

        services.answer(SeatClosingServiceGrpc.getDeleteNodesMethod(), command -> {
            havePoolAt(3);
            return DeleteNodesResponse.getDefaultInstance();
        });
        operator().call("POST", poolPath + "/nodes:delete", "{'nodes': ['n1']}").json();
        assertThat(versionSeen()).contains(3L);

        services.answer(SeatClosingServiceGrpc.getDeletePoolMethod(), command -> {
            services.refuse(GET_POOL, Refusal.notFound("pool", pool));
            return FakeServices.pool(PROJECT, pool, 4).toBuilder()
                    .setState(Pool.State.DELETING)
                    .build();
        });
        operator().call("DELETE", poolPath + "?force=true", "").json();
        operator().get(nodePath).assertProblem(404, Reason.NOT_FOUND);
    }

    @Test
    void aChangeMadeElsewhereIsNoticed() {
        assertThat(versionSeen()).contains(1L);
        havePoolAt(2);

        await().untilAsserted(() -> assertThat(versionSeen()).contains(2L));
    }

    @Test
    void callsGoOnWhilePoolServiceIsDown() {
        services.stop(Owner.POOL_SERVICE);

        assertThat(versionSeen()).isEmpty();
    }

    @Test
    void callsGoOnWhilePoolServiceHangsAndItsReturnIsNoticed() {
        services.stream(GET_POOL, (call, request, rest) -> Multi.createFrom().nothing());
        assertThat(versionSeen()).isEmpty();
        assertThat(versionSeen()).isEmpty();

        havePoolAt(5);
        await().untilAsserted(() -> assertThat(versionSeen()).contains(5L));
    }

    @Test
    void poolServiceIsToldWhichNodesAreBusy() {
        services.answer(SeatClosingServiceGrpc.getResizePoolMethod(), command -> {
            assertThat(command.getBusy()).isEqualTo(BUSY);
            assertThat(command.getRequest().getDrain()).isTrue();
            return FakeServices.pool(PROJECT, pool, 2);
        });

        assertThat(operator()
                        .call("POST", poolPath + ":resize", "{'drain': true}", "Idempotency-Key", "once")
                        .json()
                        .getString("version"))
                .isEqualTo("2");
        assertThat(services.received(SeatClosingServiceGrpc.getResizePoolMethod()))
                .singleElement()
                .satisfies(
                        command -> assertThat(command.call().idempotencyKey()).contains("once"));
    }

    @Test
    void noSeatClosesWhileItsJobsAreUnknown() {
        services.stop(Owner.NODE_SERVICE);

        operator().call("DELETE", poolPath, "").assertProblem(503, Reason.UNAVAILABLE);
        assertThat(services.received(SeatClosingServiceGrpc.getDeletePoolMethod()))
                .isEmpty();
    }

    @Test
    void aRepeatedDeleteReachesPoolServiceAfterThePoolHasGone() {
        services.refuse(GET_POOL, Refusal.notFound("pool", pool));
        services.answer(SeatClosingServiceGrpc.getDeletePoolMethod(), command -> FakeServices.pool(PROJECT, pool, 2));

        assertThat(operator().call("DELETE", poolPath, "").json().getString("name"))
                .isEqualTo(pool);
    }

    private Pool havePoolAt(long version) {
        Pool current = FakeServices.pool(PROJECT, pool, version);
        services.answer(GET_POOL, request -> current);
        return current;
    }

    private Optional<Long> versionSeen() {
        operator().get(nodePath).json();
        List<FakeServices.Received> calls = services.received(NodeServiceGrpc.getGetNodeMethod());
        return calls.get(calls.size() - 1).call().poolSeen().map(PoolSeen::version);
    }
}
