package io.tarn.agent;

import static io.tarn.agent.FakeNodeService.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.tarn.agent.v1.TunnelNews;
import io.tarn.agent.v1.TunnelOrder;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.TunnelPiece;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;

/** node-service's end of a tunnel. It gives no room for output beyond the first, unless a test does. */
final class FakeTunnel {
    private final Consumer<TunnelOrder.Builder> agent;
    private final List<TunnelNews> heard = new CopyOnWriteArrayList<>();

    FakeTunnel(Consumer<TunnelOrder.Builder> agent) {
        this.agent = agent;
    }

    void order(TunnelOrder.Builder order) {
        agent.accept(order);
    }

    void receive(TunnelNews news) {
        heard.add(news);
    }

    /** Sends all of the input, once the tunnel is open. */
    FakeTunnel given(String input) {
        assertThat(refusal()).as(heard::toString).isEqualTo(Reason.REASON_UNSPECIFIED);
        order(TunnelOrder.newBuilder().setInput(ByteString.copyFromUtf8(input)));
        order(TunnelOrder.newBuilder().setEndInput(true));
        return this;
    }

    /** Unspecified if it opens. */
    Reason refusal() {
        soon().until(() -> !heard.isEmpty());
        return heard.get(0).getRefusal();
    }

    TunnelPiece end() {
        assertThat(refusal()).as(heard::toString).isEqualTo(Reason.REASON_UNSPECIFIED);
        soon().until(() -> heard.stream().anyMatch(TunnelNews::getLast));
        return heard.stream()
                .filter(TunnelNews::getLast)
                .findFirst()
                .orElseThrow()
                .getPiece();
    }

    String wholeOutput() {
        end();
        return text(TunnelPiece::getOutput);
    }

    String firstLine() {
        return soon().until(() -> text(TunnelPiece::getOutput), text -> text.contains("\n"))
                .strip();
    }

    String text(Function<TunnelPiece, ByteString> stream) {
        return ByteString.copyFrom(
                        heard.stream().map(TunnelNews::getPiece).map(stream).toList())
                .toStringUtf8();
    }

    long piecesOfOutput() {
        return heard.stream()
                .filter(news -> !news.getPiece().getOutput().isEmpty())
                .count();
    }
}
