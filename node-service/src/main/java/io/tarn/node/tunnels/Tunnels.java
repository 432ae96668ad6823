package io.tarn.node.tunnels;

import com.google.protobuf.ByteString;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.tarn.agent.v1.TunnelNews;
import io.tarn.agent.v1.TunnelOrder;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.TunnelPiece;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.AbsentAgent;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The tunnels that share one agent's stream. Thread-safe. */
public final class Tunnels {
    private final Consumer<TunnelOrder> agent;
    private final Consumer<String> used;
    private final Map<String, Tunnel> open = new ConcurrentHashMap<>();
    private volatile boolean broken;

    /** {@code used} is told the run's id whenever data passes. */
    public Tunnels(Consumer<TunnelOrder> agent, Consumer<String> used) {
        this.agent = agent;
        this.used = used;
    }

    /**
     * Opens a tunnel, which lasts until its pieces end or are cancelled.
     *
     * @param onceOpen must succeed before anything passes either way
     */
    public Multi<TunnelPiece> open(TunnelOrder.Open target, Multi<ByteString> input, Uni<Void> onceOpen) {
        return Multi.createFrom().deferred(() -> {
            String id = UUID.randomUUID().toString();
            Tunnel tunnel = new Tunnel(
                    order -> agent.accept(order.setTunnelId(id).build()), () -> used.accept(target.getRunId()));
            open.put(id, tunnel);
            Multi<TunnelPiece> pieces =
                    broken ? Multi.createFrom().failure(AbsentAgent.refusal()) : tunnel.open(target, input, onceOpen);
            return pieces.onTermination().invoke(() -> open.remove(id));
        });
    }

    public void receive(TunnelNews news) {
        Optional.ofNullable(open.get(news.getTunnelId())).ifPresent(tunnel -> tunnel.receive(news));
    }

    /** Keeps proxies from cutting quiet tunnels, and lets TCP find the callers who have vanished. */
    public void keepAlive() {
        open.values().forEach(Tunnel::keepAlive);
    }

    public void breakAll() {
        broken = true;
        Refusal cause = new Refusal(Reason.UNAVAILABLE, "The connection to the agent of the job's machine has broken.");
        open.values().forEach(tunnel -> tunnel.fail(cause));
    }
}
