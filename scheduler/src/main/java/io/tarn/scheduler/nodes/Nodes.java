package io.tarn.scheduler.nodes;

import io.tarn.scheduler.model.Load;
import io.tarn.scheduler.model.Offer;
import io.tarn.scheduler.model.Placement;
import io.tarn.scheduler.model.Slot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** A pool's nodes, and the {@link Ranking}s of them that were lately of use. */
public final class Nodes {
    /** Bounds the memory of all rankings together, at 9 bytes for each node in each. */
    private static final int MOST_RANKED = 2_000_000;

    private static final int MOST_RANKINGS = 2_000;

    private static final Comparator<NodeUse> BY_NAME = Comparator.comparing(
                    (NodeUse node) -> node.offer().name())
            .thenComparing(node -> node.offer().nodeId());

    private final Map<String, NodeUse> byId = new HashMap<>();
    private final LinkedHashMap<Object, Ranking> rankings = new LinkedHashMap<>(16, 0.75f, true);
    private @Nullable ChangeLog log;
    private @Nullable Hardware hardware;
    private Load capacity = Load.NONE;

    public @Nullable NodeUse get(String nodeId) {
        return byId.get(nodeId);
    }

    /** By name. */
    public List<NodeUse> all() {
        return log().nodes;
    }

    /** Of all nodes, in any state. */
    public Load capacity() {
        return capacity;
    }

    public Hardware hardware() {
        if (hardware == null) {
            hardware = Hardware.of(byId.values());
        }
        return hardware;
    }

    /** A node keeps its name for as long as it keeps its id. */
    public NodeUse put(Offer offer) {
        NodeUse node = byId.get(offer.nodeId());
        if (node == null) {
            node = new NodeUse(offer);
            byId.put(offer.nodeId(), node);
            log = null;
            hardware = null;
        } else {
            capacity = capacity.minus(sizeOf(node.offer()));
            hardware = Hardware.isSame(node.offer(), offer) ? hardware : null;
            node.setOffer(offer);
            changed(node);
        }
        capacity = capacity.plus(sizeOf(offer));
        return node;
    }

    public void remove(String nodeId) {
        NodeUse node = byId.remove(nodeId);
        if (node != null) {
            capacity = capacity.minus(sizeOf(node.offer()));
            log = null;
            hardware = null;
        }
    }

    private static Load sizeOf(Offer offer) {
        return new Load(
                0, offer.cpuMillis(), offer.memoryBytes(), offer.devices().size() * 1000L);
    }

    public void hold(Placement placement, boolean stopping) {
        for (Slot slot : placement.slots()) {
            NodeUse node = byId.get(slot.nodeId());
            if (node != null) {
                node.add(new Hold(placement, slot.devices(), stopping));
                changed(node);
            }
        }
    }

    public void release(Placement placement) {
        for (NodeUse node : of(placement)) {
            node.remove(placement.job().id());
            changed(node);
        }
    }

    /** Those of its nodes that the pool still has. */
    public List<NodeUse> of(Placement placement) {
        List<NodeUse> nodes = new ArrayList<>();
        for (Slot slot : placement.slots()) {
            NodeUse node = byId.get(slot.nodeId());
            if (node != null) {
                nodes.add(node);
            }
        }
        return nodes;
    }

    private void changed(NodeUse node) {
        if (log != null) {
            log.add(node.slot);
        }
    }

    /**
     * The nodes by a score, lowest first, without those that score {@link Ranking#UNFIT}. Equal keys must mean equal
     * scores, and a score may depend on nothing that changes but the node, until {@link #forgetRankings}.
     */
    public Ranking ranked(Object key, Supplier<ToDoubleFunction<NodeUse>> score) {
        return ranked(key, 0, score);
    }

    /** Also without those that have less than this free of their accelerators, which is quicker than scoring them. */
    public Ranking ranked(Object key, int acceleratorMillis, Supplier<ToDoubleFunction<NodeUse>> score) {
        ChangeLog current = log();
        Ranking ranking = rankings.get(key);
        if (ranking == null) {
            while (rankings.size() > Math.min(MOST_RANKINGS, MOST_RANKED / (byId.size() + 1))) {
                rankings.remove(rankings.keySet().iterator().next());
            }
            ranking = new Ranking(current, acceleratorMillis, score.get());
            rankings.put(key, ranking);
        }
        return ranking;
    }

    public void forgetRankings() {
        rankings.clear();
    }

    private ChangeLog log() {
        if (log == null) {
            List<NodeUse> sorted = new ArrayList<>(byId.values());
            sorted.sort(BY_NAME);
            for (int slot = 0; slot < sorted.size(); slot++) {
                sorted.get(slot).slot = slot;
            }
            rankings.clear();
            log = new ChangeLog(Collections.unmodifiableList(sorted));
        }
        return log;
    }
}
