package io.tarn.scheduler.planning;

import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Placement;
import io.tarn.scheduler.nodes.Hold;
import io.tarn.scheduler.nodes.NodeUse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Finds the fewest jobs whose end would give a job room on one node. */
final class Victims {
    /** Bounds the search on a node with very many jobs, where the answer may then be a few more than the fewest. */
    private static final int MOST_STEPS = 2_000;

    /** The lowest priority goes first, and then the job that loses the least work. */
    static final Comparator<Placement> FIRST_TO_GO = Comparator.comparingInt(
                    (Placement placed) -> placed.job().priority())
            .thenComparing(Placement::start, Comparator.reverseOrder())
            .thenComparingLong(placed -> -placed.job().sequence());

    private final NodeUse node;
    private final Demand demand;
    private final List<Hold> candidates;
    private int steps;

    private Victims(NodeUse node, Demand demand, Predicate<Hold> mayStop) {
        this.node = node;
        this.demand = demand;
        candidates = node.holds().stream()
                .filter(mayStop)
                .sorted(Comparator.comparing(Hold::placement, FIRST_TO_GO))
                .toList();
    }

    /** Empty if stopping all that may be stopped is not enough. Spoils {@code scratch}. */
    static Optional<List<Hold>> on(NodeUse scratch, Demand demand, Predicate<Hold> mayStop) {
        return scratch.fits(demand) ? Optional.of(List.of()) : new Victims(scratch, demand, mayStop).fewest();
    }

    private Optional<List<Hold>> fewest() {
        candidates.forEach(hold -> node.remove(hold.jobId()));
        if (!node.fits(demand)) {
            return Optional.empty();
        }
        List<Hold> best = spareSmallestFirst();
        for (int count = best.size(); count > 0; count--) {
            candidates.forEach(node::add);
            List<Hold> chosen = new ArrayList<>();
            if (!search(0, count, chosen)) {
                break;
            }
            best = chosen;
        }
        return Optional.of(best);
    }

    private List<Hold> spareSmallestFirst() {
        List<Hold> victims = new ArrayList<>();
        List<Hold> bySize = new ArrayList<>(candidates);
        Collections.reverse(bySize);
        bySize.sort(Comparator.comparingDouble(hold -> sizeBeside(hold.demand())));
        for (Hold hold : bySize) {
            node.add(hold);
            if (!node.fits(demand)) {
                node.remove(hold.jobId());
                victims.add(hold);
            }
        }
        return victims;
    }

    private double sizeBeside(Demand other) {
        return (double) other.cpuMillis() / node.offer().cpuMillis()
                + (double) other.memoryBytes() / node.offer().memoryBytes()
                + (demand.accelerators() == 0 ? 0 : other.acceleratorMillis() / (1000.0 * node.deviceCount()));
    }

    /** Tries each choice of {@code count} more, from this candidate on, in the order in which they should go. */
    private boolean search(int from, int count, List<Hold> chosen) {
        if (count == 0) {
            return node.fits(demand);
        }
        for (int next = from; next + count <= candidates.size() && steps++ < MOST_STEPS; next++) {
            Hold hold = candidates.get(next);
            node.remove(hold.jobId());
            chosen.add(hold);
            if (search(next + 1, count - 1, chosen)) {
                return true;
            }
            chosen.remove(chosen.size() - 1);
            node.add(hold);
        }
        return false;
    }
}
