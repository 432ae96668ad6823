package io.tarn.job.scheduler;

import io.tarn.api.v1.Pool;
import io.tarn.kit.rules.Rule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * A pool in memory: its nodes, what is placed on them, and its queue. Jobs are placed first fit in priority order, and
 * one that does not fit holds up none behind it. Not thread-safe.
 */
@Rule
public final class Schedule {
    private static final Comparator<NodeUse> MOST_IDLE_FIRST =
            Comparator.comparingLong(NodeUse::freeCpuMillis).reversed().thenComparingInt(NodeUse::jobs);

    private final Map<String, NodeUse> nodesById = new HashMap<>();
    private final TreeSet<NodeUse> nodes =
            new TreeSet<>(Comparator.comparing((NodeUse node) -> node.offer().name())
                    .thenComparing(node -> node.offer().nodeId()));
    private final JobQueue queue = new JobQueue();

    /** A node keeps its name for as long as it keeps its id. */
    public void putNode(Offer offer) {
        NodeUse node = nodesById.computeIfAbsent(offer.nodeId(), id -> new NodeUse(offer));
        node.setOffer(offer);
        nodes.add(node);
        queue.noteNewRoom();
    }

    public void removeNode(String nodeId) {
        Optional.ofNullable(nodesById.remove(nodeId)).ifPresent(nodes::remove);
    }

    public List<Offer> offers() {
        return nodes.stream().map(NodeUse::offer).toList();
    }

    /** Counts a placement that was made earlier. */
    public void hold(Placement placement) {
        Optional.ofNullable(nodesById.get(placement.nodeId())).ifPresent(node -> node.hold(placement));
    }

    public void release(Placement placement) {
        Optional.ofNullable(nodesById.get(placement.nodeId())).ifPresent(node -> node.release(placement));
        queue.noteNewRoom();
    }

    public void enqueue(Waiting job) {
        queue.add(job);
    }

    public void dequeue(Waiting job) {
        queue.remove(job);
    }

    public int queued() {
        return queue.size();
    }

    public int queuedFrom(int priority) {
        return queue.countFrom(priority);
    }

    /** The ids of some queued jobs, in no order. */
    public List<String> someQueued(int most) {
        return queue.all().limit(most).map(Waiting::jobId).toList();
    }

    /** False once {@link #place} has tried every queued job against the room that there is. */
    public boolean mayPlaceMore() {
        return queue.hasUntried();
    }

    /** Places the queued jobs that fit, as far as the allowance goes. They leave the queue and hold their resources. */
    public List<Placement> place(Pool.Placement policy, Allowance allowance) {
        List<Placement> placed = new ArrayList<>();
        queue.offerInOrder(allowance, job -> {
            Optional<NodeUse> chosen = choose(job.demand(), policy);
            chosen.ifPresent(node -> {
                Placement placement = node.placementOf(job.jobId(), job.demand());
                node.hold(placement);
                placed.add(placement);
            });
            return chosen.isPresent();
        });
        return placed;
    }

    private Optional<NodeUse> choose(Demand demand, Pool.Placement policy) {
        Stream<NodeUse> fitting = nodes.stream()
                .filter(node -> node.isOpenTo(demand) && node.lack(demand).isEmpty());
        return policy == Pool.Placement.SPREAD ? fitting.min(MOST_IDLE_FIRST) : fitting.findFirst();
    }

    public Wait explain(Demand demand) {
        return Wait.of(
                demand, nodes.stream().filter(node -> node.isOpenTo(demand)).toList());
    }
}
