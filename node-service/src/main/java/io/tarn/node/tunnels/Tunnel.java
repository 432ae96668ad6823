package io.tarn.node.tunnels;

import static io.tarn.contracts.TunnelLimits.PIECES_UNDER_WAY;
import static io.tarn.contracts.TunnelLimits.PIECE_BYTES;

import com.google.protobuf.ByteString;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.operators.multi.processors.UnicastProcessor;
import io.smallrye.mutiny.subscription.Cancellable;
import io.tarn.agent.v1.TunnelNews;
import io.tarn.agent.v1.TunnelOrder;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.TunnelPiece;
import io.tarn.contracts.Refusal;
import io.tarn.node.AgentText;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Joins a caller's streams to an agent's. The caller's input is always read at once, and refused if it was given no room
 * for it: unread, it would hold up the gateway's whole connection. Thread-safe.
 */
final class Tunnel {
    /** Output and grants of room are each bounded by their own window, so only a faulty agent gets here. */
    private static final int MOST_WAITING = 4 * PIECES_UNDER_WAY;

    private static final Set<Reason> AGENTS_REASONS =
            Set.of(Reason.JOB_NOT_RUNNING, Reason.PORT_NOT_OPEN, Reason.LIMIT_EXCEEDED);

    private final Consumer<TunnelOrder.Builder> agent;
    private final Runnable used;
    private final UnicastProcessor<TunnelPiece> pieces = UnicastProcessor.create();
    private final AtomicInteger waiting = new AtomicInteger();
    private final AtomicInteger room = new AtomicInteger();
    private final AtomicBoolean opened = new AtomicBoolean();
    private volatile Cancellable reading = () -> {};

    Tunnel(Consumer<TunnelOrder.Builder> agent, Runnable used) {
        this.agent = agent;
        this.used = used;
    }

    Multi<TunnelPiece> open(TunnelOrder.Open target, Multi<ByteString> input, Uni<Void> onceOpen) {
        agent.accept(TunnelOrder.newBuilder().setOpen(target));
        return pieces.call(
                        () -> opened.getAndSet(true) ? Uni.createFrom().voidItem() : onceOpen.invoke(() -> read(input)))
                .invoke(this::taken)
                .onTermination()
                .invoke(() -> {
                    reading.cancel();
                    agent.accept(TunnelOrder.newBuilder().setClose(true));
                });
    }

    synchronized void receive(TunnelNews news) {
        if (!news.hasPiece()) {
            fail(new Refusal(
                    AGENTS_REASONS.contains(news.getRefusal()) ? news.getRefusal() : Reason.AGENT_UNABLE,
                    AgentText.storable(news.getMessage())));
        } else if (waiting.incrementAndGet() > MOST_WAITING || outputBytes(news.getPiece()) > PIECE_BYTES) {
            fail(new Refusal(Reason.AGENT_UNABLE, "The agent of the job's machine sent more than there was room for."));
        } else {
            pieces.onNext(news.getPiece());
            if (news.getLast()) {
                pieces.onComplete();
            }
        }
    }

    synchronized void keepAlive() {
        if (opened.get() && waiting.compareAndSet(0, 1)) {
            pieces.onNext(TunnelPiece.getDefaultInstance());
        }
    }

    synchronized void fail(Throwable cause) {
        pieces.onError(cause);
    }

    private void read(Multi<ByteString> input) {
        used.run();
        reading = input.subscribe()
                .with(
                        this::pass,
                        this::fail,
                        () -> agent.accept(TunnelOrder.newBuilder().setEndInput(true)));
    }

    private void pass(ByteString input) {
        if (input.size() > PIECE_BYTES) {
            fail(Refusal.overLimit("bytes of input in one request", PIECE_BYTES));
        } else if (room.getAndDecrement() <= 0) {
            fail(Refusal.invalid("input", "must wait until a reply has given room for it."));
        } else {
            used.run();
            agent.accept(TunnelOrder.newBuilder().setInput(input));
        }
    }

    /** The caller's stream is ready for this piece. */
    private void taken(TunnelPiece piece) {
        waiting.decrementAndGet();
        room.addAndGet(piece.getRoom());
        if (outputBytes(piece) > 0) {
            used.run();
            agent.accept(TunnelOrder.newBuilder().setRoom(1));
        }
    }

    private static int outputBytes(TunnelPiece piece) {
        return piece.getOutput().size() + piece.getErrorOutput().size();
    }
}
