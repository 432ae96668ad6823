package io.tarn.pool.seats;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.PoolResource;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.RemovalVerb;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.rules.Names;
import io.tarn.kit.rules.Rule;
import io.tarn.kit.rules.Verbs;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * How a pool gets from the seats that it has to the numbers asked for.
 *
 * @param opening how many seats to open, by flavor
 */
@Rule
public record Resize(Map<String, Integer> opening, Removal removal) {
    public static final int SMALLEST_ENGINE_GIB = 50;
    static final int LARGEST_ENGINE_GIB = 500;
    static final int MOST_FLAVORS = 10;

    /** Checks what can be checked without looking anything up. */
    public static List<PoolResource> checked(List<PoolResource> asked) {
        if (asked.isEmpty()) {
            throw Refusal.invalid("resources", "must name at least one flavor and its count.");
        }
        if (asked.size() > 2 * MOST_FLAVORS) {
            throw Refusal.overLimit("flavors a pool", MOST_FLAVORS);
        }
        Set<String> named = new HashSet<>();
        for (PoolResource resource : asked) {
            if (!named.add(Names.flavor("resources.flavor", resource.getFlavor()))) {
                throw Refusal.invalid("resources", "names flavor " + Refusal.quote(resource.getFlavor()) + " twice.");
            }
            if (resource.getCount() < 0) {
                throw Refusal.invalid("resources.count", "must not be negative.");
            }
            int engine = resource.getContainerEngineGib();
            if (engine != 0 && (engine < SMALLEST_ENGINE_GIB || engine > LARGEST_ENGINE_GIB)) {
                throw Refusal.invalid(
                        "resources.containerEngineGib",
                        "must be from " + SMALLEST_ENGINE_GIB + " to " + LARGEST_ENGINE_GIB + ", not " + engine + ".");
            }
        }
        return asked;
    }

    /** A count is absolute, so one that was chosen for a pool of another size may close seats where it was to open some. */
    public static void requireCounts(List<SeatFacts> seats, Map<String, Integer> expected) {
        Map<String, Long> counts =
                seats.stream().filter(SeatFacts::isOpen).collect(groupingBy(SeatFacts::flavor, counting()));
        new TreeMap<>(expected).forEach((flavor, seen) -> {
            int count = counts.getOrDefault(flavor, 0L).intValue();
            if (count != seen) {
                throw new Refusal(
                                Reason.POOL_CHANGED,
                                "The pool's count of flavor " + Refusal.quote(flavor) + " is now " + count + ", not "
                                        + seen + ". Check that this resize is still wanted, and ask again.")
                        .with("flavor", flavor)
                        .with("count", count)
                        .with("expected", seen);
            }
        });
    }

    /**
     * Plans a resize, or with no seats a pool's creation.
     *
     * @param flavors those of the seats and of the request, as far as they exist
     *
     */
    public static Decision<Resize> plan(
            List<SeatFacts> seats,
            List<PoolResource> asked,
            Map<String, Flavor> flavors,
            RunningJobs running,
            int mostSeats) {

        Map<String, List<SeatFacts>> open =
                seats.stream().filter(SeatFacts::isOpen).collect(groupingBy(SeatFacts::flavor));
        Map<String, Integer> counts = new TreeMap<>();
        open.forEach((flavor, its) -> counts.put(flavor, its.size()));
        Map<String, Integer> opening = new LinkedHashMap<>();
        List<SeatFacts> leaving = new ArrayList<>();
        for (PoolResource resource : asked) {
            Flavor flavor = flavors.get(resource.getFlavor());
            if (flavor == null) {
                return Decision.refuse(unknown(resource.getFlavor()));
            }
            List<SeatFacts> present = open.getOrDefault(flavor.getName(), List.of());
            int change = resource.getCount() - present.size();

            if (change > 0) {
                opening.put(flavor.getName(), change);
            } else {
                present.stream()
                        .sorted(leastMissedFirst(running))
                        .limit(-change)
                        .forEach(leaving::add);
            }
            counts.put(flavor.getName(), resource.getCount());
        }
        counts.values().removeIf(count -> count == 0);
        // A pool that is past a lowered limit may still shrink.
        Optional<Refusal> misshapen = checkShape(counts, flavors, opening.isEmpty() ? Integer.MAX_VALUE : mostSeats);
        if (misshapen.isPresent()) {
            return Decision.refuse(misshapen.get());
        }
        int opened = opening.values().stream().mapToInt(Integer::intValue).sum();
        Optional<SeatFacts> prepaid = leaving.stream()
                .filter(seat -> seat.verb() != RemovalVerb.DELETE)
                .findFirst();
        if (prepaid.isPresent()) {
            return Decision.refuse(
                    Verbs.wrong("node", prepaid.get().label(), prepaid.get().verb()));
        }
        return Removal.ofSome(seats, leaving, opened, running).map(removal -> new Resize(opening, removal));
    }

    /** Those that a resize may not close come last, so that it is refused only if it cannot do without them. */
    private static Comparator<SeatFacts> leastMissedFirst(RunningJobs running) {
        return Comparator.comparing((SeatFacts seat) -> seat.verb() != RemovalVerb.DELETE)
                .thenComparing(SeatFacts::locked)
                .thenComparing(SeatFacts::granted)
                .thenComparing(SeatFacts::isFilled)
                .thenComparing(seat -> !running.on(seat).isEmpty())
                .thenComparing(seat -> seat.nodeState() != Node.State.ABNORMAL)
                .thenComparing(seat -> seat.nodeState() == Node.State.AVAILABLE)
                .thenComparing(seat -> running.on(seat).size());
    }

    private static Optional<Refusal> checkShape(
            Map<String, Integer> counts, Map<String, Flavor> flavors, int mostSeats) {
        if (counts.isEmpty()) {
            return Optional.of(Refusal.invalid(
                    "resources", "must leave the pool at least one node. To give up every node, remove the pool."));
        }
        if (counts.size() > MOST_FLAVORS) {
            return Optional.of(Refusal.overLimit("flavors a pool", MOST_FLAVORS));
        }
        if (counts.values().stream().mapToLong(Integer::longValue).sum() > mostSeats) {
            return Optional.of(Refusal.overLimit("nodes a pool", mostSeats));
        }
        List<String> architectures = counts.keySet().stream()
                .map(name -> requireNonNull(flavors.get(name)).getSize().getArchitecture())
                .distinct()
                .toList();
        return architectures.size() == 1
                ? Optional.empty()
                : Optional.of(new Refusal(
                        Reason.FLAVOR_MISMATCH,
                        "A pool's flavors must share one CPU architecture; these are "
                                + String.join(" and ", architectures) + "."));
    }

    private static Refusal unknown(String flavor) {
        return new Refusal(
                        Reason.UNKNOWN_FLAVOR,
                        "There is no flavor " + Refusal.quote(flavor) + ". 'tarn flavor list' shows them.")
                .with("flavor", flavor);
    }
}
