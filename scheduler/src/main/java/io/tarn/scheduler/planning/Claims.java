package io.tarn.scheduler.planning;

import static java.util.Objects.requireNonNull;

import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Device;
import io.tarn.scheduler.model.Placement;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.nodes.Hold;
import io.tarn.scheduler.nodes.NodeUse;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The claims of one cycle. Another job may start on a claimed node only if it cannot delay the claimant: it ends before
 * the claimant could start there, or there will be room for both.
 */
public final class Claims {
    private final Map<String, Claim> byJob = new LinkedHashMap<>();
    private final Map<NodeUse, Outlook> byNode = new LinkedHashMap<>();

    /**
     * A claimed node as it will be with its claimants on it.
     *
     * @param devicesKnown false while it is open which accelerators the claimant will get, so that all are kept
     */
    private record Outlook(Claim first, NodeUse future, Instant lentUntil, boolean devicesKnown) {}

    public Collection<Claim> all() {
        return byJob.values();
    }

    public Optional<Claim> of(Ticket job) {
        return Optional.ofNullable(byJob.get(job.id()));
    }

    /** The first, where several preempting jobs share the node. */
    public Optional<Claim> on(NodeUse node) {
        return Optional.ofNullable(byNode.get(node)).map(Outlook::first);
    }

    boolean isClaimed(NodeUse node) {
        return byNode.containsKey(node);
    }

    /** The nodes that are claimed by preempting jobs, each as it will be with them on it. */
    Map<NodeUse, NodeUse> preemptedFutures() {
        Map<NodeUse, NodeUse> futures = new LinkedHashMap<>();
        for (Claim claim : byJob.values()) {
            if (claim.preempting()) {
                claim.nodes()
                        .forEach(node -> futures.put(
                                node, requireNonNull(byNode.get(node)).future()));
            }
        }
        return futures;
    }

    /** {@code futures} gives each node without the jobs that will have ended when the claimant starts. */
    void add(Claim claim, Function<NodeUse, NodeUse> futures) {
        Demand demand = claim.job().demand();
        Placement phantom = new Placement(claim.job(), List.of(), Instant.EPOCH);
        claim.lentUntil().forEach((node, until) -> {
            NodeUse future = futures.apply(node);
            // It takes the devices that are busiest now, which leaves the free ones to others.
            List<Device> devices = future.fullestDevices(demand, future::freeMillisOf, node::freeMillisOf);
            future.add(new Hold(phantom, devices, false));
            Claim first = on(node).orElse(claim);
            byNode.put(node, new Outlook(first, future, until, devices.size() == demand.accelerators()));
        });
        byJob.put(claim.job().id(), claim);
    }

    /** For a job that fits the node now. */
    public boolean allow(NodeUse node, Demand demand, Instant end) {
        Outlook outlook = outlasted(node, end);
        return outlook == null
                || (outlook.future().fits(demand)
                        && (demand.accelerators() == 0
                                || (outlook.devicesKnown()
                                        && devicesBeside(outlook, node, demand).size() == demand.accelerators())));
    }

    /** The devices that a job must take, if it will still be there when a claimant starts. */
    Optional<List<Device>> devicesBeside(NodeUse node, Demand demand, Instant end) {
        return Optional.ofNullable(outlasted(node, end)).map(outlook -> devicesBeside(outlook, node, demand));
    }

    private static List<Device> devicesBeside(Outlook outlook, NodeUse node, Demand demand) {
        IntUnaryOperator free =
                index -> Math.min(node.freeMillisOf(index), outlook.future().freeMillisOf(index));
        return node.fullestDevices(demand, free, free);
    }

    void noteStart(NodeUse node, Hold hold) {
        Outlook outlook = outlasted(node, hold.expectedEnd());
        if (outlook != null) {
            outlook.future().add(hold);
        }
    }

    void noteStop(NodeUse node, String jobId) {
        Optional.ofNullable(byNode.get(node))
                .ifPresent(outlook -> outlook.future().remove(jobId));
    }

    private @Nullable Outlook outlasted(NodeUse node, Instant end) {
        Outlook outlook = byNode.get(node);
        return outlook != null && end.isAfter(outlook.lentUntil()) ? outlook : null;
    }
}
