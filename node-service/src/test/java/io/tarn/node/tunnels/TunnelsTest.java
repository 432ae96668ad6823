package io.tarn.node.tunnels;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.helpers.test.AssertSubscriber;
import io.smallrye.mutiny.operators.multi.processors.UnicastProcessor;
import io.tarn.agent.v1.TunnelNews;
import io.tarn.agent.v1.TunnelOrder;
import io.tarn.agent.v1.TunnelOrder.OrderCase;
import io.tarn.api.v1.TunnelPiece;
import io.tarn.contracts.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TunnelsTest {
    private static final ByteString DATA = ByteString.copyFromUtf8("data");

    private final List<TunnelOrder> orders = new ArrayList<>();
    private final Tunnels tunnels = new Tunnels(orders::add, run -> {});
    private final UnicastProcessor<ByteString> input = UnicastProcessor.create();
    private final CompletableFuture<Void> recorded = new CompletableFuture<>();
    private final AssertSubscriber<TunnelPiece> caller = tunnels.open(
                    TunnelOrder.Open.getDefaultInstance(),
                    input,
                    Uni.createFrom().completionStage(recorded))
            .subscribe()
            .withSubscriber(AssertSubscriber.create(1));

    @Test
    void nothingPassesUntilTheTunnelIsRecorded() {
        tell(TunnelPiece.newBuilder().setRoom(1));
        caller.assertHasNotReceivedAnyItem();

        recorded.completeExceptionally(Refusal.invalid("record", "failed."));

        caller.assertHasNotReceivedAnyItem().assertFailedWith(Refusal.class, "record failed");
        assertThat(orders).map(TunnelOrder::getOrderCase).containsExactly(OrderCase.OPEN, OrderCase.CLOSE);
    }

    @Test
    void theAgentIsGivenRoomOnlyAsTheCallerReads() {
        openWithRoom(1);
        tell(TunnelPiece.newBuilder().setOutput(DATA));
        tell(TunnelPiece.newBuilder().setOutput(DATA));
        assertThat(orders).hasSize(1);

        caller.request(1).cancel();

        assertThat(orders)
                .map(TunnelOrder::getOrderCase)
                .containsExactly(OrderCase.OPEN, OrderCase.ROOM, OrderCase.CLOSE);
    }

    @Test
    void inputWithoutRoomEndsTheTunnel() {
        openWithRoom(1);

        input.onNext(DATA);
        input.onNext(DATA);

        caller.request(1).assertFailedWith(Refusal.class, "given room");
        assertThat(orders)
                .map(TunnelOrder::getOrderCase)
                .containsExactly(OrderCase.OPEN, OrderCase.INPUT, OrderCase.CLOSE);
    }

    @Test
    void soDoesOutputWithoutRoom() {
        openWithRoom(1);

        for (int i = 0; i < 100; i++) {
            tell(TunnelPiece.newBuilder().setOutput(DATA));
        }

        caller.request(100).assertFailedWith(Refusal.class, "more than there was room for");
    }

    @Test
    void theEndOfTheAgentsStreamIsNoOrderlyEnd() {
        openWithRoom(1);

        tunnels.breakAll();

        caller.request(1).assertFailedWith(Refusal.class, "has broken");
    }

    private void openWithRoom(int room) {
        recorded.complete(null);
        tell(TunnelPiece.newBuilder().setRoom(room));
    }

    private void tell(TunnelPiece.Builder piece) {
        tunnels.receive(TunnelNews.newBuilder()
                .setTunnelId(orders.get(0).getTunnelId())
                .setPiece(piece)
                .build());
    }
}
