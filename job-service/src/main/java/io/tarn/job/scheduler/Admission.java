package io.tarn.job.scheduler;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.PoolResource;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.Size;
import io.tarn.contracts.Refusal;
import io.tarn.events.v1.PoolChanged;
import io.tarn.kit.pools.WaitingSeats;
import io.tarn.kit.rules.Rule;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;

/** Refuses a job that could not start even in the pool at its full size, with every node empty and well, and every accelerator in service. */
@Rule
public final class Admission {
    private final List<Offer> offers = new ArrayList<>();
    private final Set<String> names = new HashSet<>();
    /** Those that are unfilled, or whose node is being replaced. */
    private long seatsExpectingNodes;

    public Admission(PoolChanged pool, List<Offer> nodes) {
        Map<String, Flavor> flavors = pool.getFlavorsList().stream().collect(toMap(Flavor::getName, flavor -> flavor));
        nodes.stream()
                .filter(node -> node.state() != Node.State.DELETING)
                .map(node -> node.mended(flavors.getOrDefault(node.flavor(), Flavor.getDefaultInstance())))
                .forEach(offers::add);
        offers.forEach(node -> names.add(node.name()));
        seatsExpectingNodes = offers.stream()
                .filter(node -> node.state() == Node.State.REPLACING)
                .count();
        Map<String, Long> filled = offers.stream().collect(groupingBy(Offer::flavor, counting()));
        for (PoolResource seats : pool.getPool().getResourcesList()) {
            long unfilled = seats.getCount() - filled.getOrDefault(seats.getFlavor(), 0L);
            if (unfilled > 0) {
                seatsExpectingNodes += unfilled;
                offers.add(Offer.ofUnfilledSeat(requireNonNull(flavors.get(seats.getFlavor()))));
            }
        }
    }

    public Optional<Refusal> check(Demand demand) {
        Optional<Refusal> unknownNode = demand.askedNodes().stream()
                .filter(name -> !names.contains(name))
                .sorted()
                .findFirst()
                .map(name -> new Refusal(
                                Reason.UNKNOWN_NODE,
                                "The pool has no node " + Refusal.quote(name) + ". 'tarn node list' shows them.")
                        .with("node", name));
        return unknownNode.or(() -> neverFits(demand)).map(refusal -> WaitingSeats.note(refusal, seatsExpectingNodes));
    }

    /** For a job that was accepted before the pool became what it is. */
    public Optional<Wait> outgrown(Demand demand) {
        return neverFits(demand)
                .map(
                        refusal -> new Wait(
                                Job.WaitCause.NEVER_FITS,
                                "no node that the pool has now could run it, even when empty; resize the pool or cancel the job"));
    }

    /** Narrows the nodes down, one need at a time, and names the need that leaves none. */
    private Optional<Refusal> neverFits(Demand demand) {
        List<Offer> left = offers.stream()
                .filter(node -> node.isAskedBy(demand) && node.trusts(demand))
                .toList();
        if (left.isEmpty()) {
            return Optional.of(
                    refusal(
                            "user",
                            "The nodes that it could use are single-user: their agents are not root, so they run only platform-admins' jobs."));
        }
        left = left.stream().filter(node -> node.shares(demand.workdir())).toList();
        if (left.isEmpty()) {
            return Optional.of(refusal(
                    "workdir",
                    "No node that it could use has " + Refusal.quote(demand.workdir())
                            + " on storage declared shared. An operator declares that with the agent's"
                            + " shared paths; or send the folder with --upload."));
        }
        for (Need need : needs(demand)) {
            long largest = left.stream()
                    .map(Offer::capacity)
                    .mapToLong(need.offered())
                    .max()
                    .orElse(0);
            if (largest < need.amount()) {
                String asked = need.words().apply(need.amount());
                String offered = need.words().apply(largest);
                return Optional.of(refusal(
                                need.resource(),
                                "It needs " + asked + ", and the most that a node it could use offers is " + offered
                                        + ".")
                        .with("asked", asked)
                        .with("largestOffer", offered));
            }
            left = left.stream()
                    .filter(node -> need.offered().applyAsLong(node.capacity()) >= need.amount())
                    .toList();
        }
        return Optional.empty();
    }

    private static List<Need> needs(Demand demand) {
        return List.of(
                new Need(
                        "gpu",
                        demand.acceleratorMillis(),
                        size -> size.getAccelerators() * 1000L,
                        Amounts::accelerators),
                new Need("cpu", demand.cpuMillis(), Size::getCpuMillis, Amounts::cpus),
                new Need("memory", demand.memoryBytes(), Size::getMemoryBytes, Amounts::memory));
    }

    private static Refusal refusal(String resource, String why) {
        return new Refusal(Reason.JOB_NEVER_FITS, "This job can never start in this pool. " + why)
                .with("resource", resource);
    }

    private record Need(String resource, long amount, ToLongFunction<Size> offered, LongFunction<String> words) {}
}
