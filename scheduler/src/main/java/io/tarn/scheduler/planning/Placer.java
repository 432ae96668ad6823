package io.tarn.scheduler.planning;

import io.tarn.scheduler.model.Allowance;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Device;
import io.tarn.scheduler.model.Placement;
import io.tarn.scheduler.model.Slot;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.nodes.Hold;
import io.tarn.scheduler.nodes.NodeUse;
import io.tarn.scheduler.nodes.Ranking;
import io.tarn.scheduler.packing.Packing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** Finds room that is there now, and starts jobs in it. */
final class Placer {
    private final Board board;
    private final Claims claims;
    private final Instant now;
    private final Allowance allowance;
    private final Packing packing;
    private final List<Placement> started = new ArrayList<>();

    private record Key(Rules.Reach reach, Demand demand) {}

    Placer(Board board, Claims claims, Instant now, Allowance allowance) {
        this.board = board;
        this.claims = claims;
        this.now = now;
        this.allowance = allowance;
        packing = board.surveyedPacking();
    }

    List<Placement> started() {
        return started;
    }

    boolean mayGoOn() {
        return !allowance.isSpent();
    }

    /** The nodes for a job that would run until {@code end}; none unless there are enough. Its user's booked ones come first. */
    List<NodeUse> find(Ticket job, Instant end) {
        Demand demand = job.demand();
        Rules.Reach reach = board.rules().reach(job.account(), now, end);
        List<NodeUse> found = new ArrayList<>();
        board.rules()
                .bookedPart(reach, job.account().user(), now)
                .ifPresent(booked -> found.addAll(
                        ranking(booked, demand).first(demand.nodeCount(), node -> claims.allow(node, demand, end))));
        Set<NodeUse> booked = Set.copyOf(found);
        found.addAll(ranking(reach, demand)
                .first(
                        demand.nodeCount() - found.size(),
                        node -> !booked.contains(node) && claims.allow(node, demand, end)));
        return found.size() == demand.nodeCount() ? found : List.of();
    }

    private Ranking ranking(Rules.Reach reach, Demand demand) {
        return board.nodes.ranked(
                new Key(reach, demand),
                demand.acceleratorMillis(),
                () -> score(board.rules().usable(reach, demand), packing, demand));
    }

    private static ToDoubleFunction<NodeUse> score(Predicate<NodeUse> usable, Packing packing, Demand demand) {
        return node -> node.fits(demand) && usable.test(node) ? packing.cost(node, demand) : Ranking.UNFIT;
    }

    /** Returns whether there was room. */
    boolean start(Ticket job) {
        Instant end = job.endIfStartedAt(now);
        List<NodeUse> nodes = new ArrayList<>(find(job, end));
        if (nodes.isEmpty()) {
            return false;
        }
        nodes.sort(Comparator.comparing(node -> node.offer().name()));
        List<Slot> slots = nodes.stream()
                .map(node -> new Slot(node.offer().nodeId(), node.offer().name(), devices(node, job.demand(), end)))
                .toList();
        Placement placement = new Placement(job, slots, now);
        board.queue.remove(job);
        board.hold(placement);
        for (int rank = 0; rank < nodes.size(); rank++) {
            claims.noteStart(
                    nodes.get(rank), new Hold(placement, slots.get(rank).devices(), false));
        }
        allowance.spendOn(job);
        started.add(placement);
        return true;
    }

    private List<Device> devices(NodeUse node, Demand demand, Instant end) {
        if (demand.accelerators() == 0) {
            return List.of();
        }
        return claims.devicesBeside(node, demand, end)
                .orElseGet(() -> demand.acceleratorMillis() < 1000
                        ? List.of(node.offer().devices().get(packing.deviceFor(node, demand)))
                        : node.fullestDevices(demand, node::freeMillisOf, node::freeMillisOf));
    }
}
