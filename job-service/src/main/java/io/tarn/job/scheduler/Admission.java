package io.tarn.job.scheduler;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.PoolResource;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.events.v1.NodeChanged;
import io.tarn.events.v1.PoolChanged;
import io.tarn.kit.pools.WaitingSeats;
import io.tarn.kit.rules.Rule;
import io.tarn.scheduler.model.Amounts;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Device;
import io.tarn.scheduler.model.Offer;
import io.tarn.scheduler.model.Wait;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/**
 * Refuses a job that could not start even in the pool at its full size, with every node empty and well, and every
 * accelerator in service.
 */
@Rule
public final class Admission {
    private static final int MOST_REMEMBERED = 256;

    private final List<Candidate> candidates = new ArrayList<>();
    private final Set<String> names = new HashSet<>();
    private final BiPredicate<String, String> mayUse;
    /** Finding out takes a look at every node, and most jobs ask for the same as others. */
    private final Set<Asked> knownToFit = new HashSet<>();
    /** Those that are unfilled, or whose node is being replaced. */
    private long seatsExpectingNodes;

    /** {@code mayUse} says whether a queue's jobs may be on a node, both by name. Its answers must not change. */
    public Admission(PoolChanged pool, Collection<NodeChanged> nodes, BiPredicate<String, String> mayUse) {
        this.mayUse = mayUse;
        Map<String, Flavor> flavors = pool.getFlavorsList().stream().collect(toMap(Flavor::getName, flavor -> flavor));
        Map<String, Integer> filled = new HashMap<>();
        for (NodeChanged node : nodes) {
            if (node.getState() != Node.State.DELETING) {
                candidates.add(Candidate.of(
                        Offers.mended(node, flavors.getOrDefault(node.getFlavor(), Flavor.getDefaultInstance()))));
                names.add(node.getName());
                filled.merge(node.getFlavor(), 1, Integer::sum);
                seatsExpectingNodes += node.getState() == Node.State.REPLACING ? 1 : 0;
            }
        }
        for (PoolResource seats : pool.getPool().getResourcesList()) {
            int unfilled = seats.getCount() - filled.getOrDefault(seats.getFlavor(), 0);
            if (unfilled > 0) {
                seatsExpectingNodes += unfilled;
                Offer seat = Offers.ofUnfilledSeat(requireNonNull(flavors.get(seats.getFlavor())));
                candidates.addAll(Collections.nCopies(unfilled, Candidate.of(seat)));
            }
        }
    }

    public Optional<Refusal> check(String queue, Demand demand) {
        Optional<Refusal> unknownNode = demand.askedNodes().stream()
                .filter(name -> !names.contains(name))
                .sorted()
                .findFirst()
                .map(name -> new Refusal(
                                Reason.UNKNOWN_NODE,
                                "The pool has no node " + Refusal.quote(name) + ". 'tarn node list' shows them.")
                        .with("node", name));
        return unknownNode
                .or(() -> neverFits(queue, demand))
                .map(refusal -> WaitingSeats.note(refusal, seatsExpectingNodes));
    }

    /** For a job that was accepted before the pool, or its queue, became what it is. */
    public Optional<Wait> outgrown(String queue, Demand demand) {
        String what = demand.nodeCount() == 1
                ? "no node that the pool has now could run it"
                : "the pool no longer has " + demand.nodeCount() + " nodes that could run it";
        return neverFits(queue, demand)
                .map(refusal -> new Wait(
                        Job.WaitCause.NEVER_FITS, what + ", even when empty; resize the pool or cancel the job"));
    }

    private Optional<Refusal> neverFits(String queue, Demand demand) {
        Asked asked = new Asked(queue, demand);
        if (knownToFit.contains(asked)) {
            return Optional.empty();
        }
        Optional<Refusal> refusal = narrowDown(queue, demand);
        if (refusal.isEmpty()) {
            if (knownToFit.size() == MOST_REMEMBERED) {
                knownToFit.clear();
            }
            knownToFit.add(asked);
        }
        return refusal;
    }

    /** Narrows the nodes down, one need at a time, and names the need that leaves too few. */
    private Optional<Refusal> narrowDown(String queue, Demand demand) {
        List<Candidate> asked = those(candidates, node -> node.isAskedBy(demand));
        List<Candidate> open = those(asked, node -> mayUse.test(queue, node.name()));
        if (open.isEmpty() && !asked.isEmpty()) {
            return refusal(
                    "queue",
                    "Queue " + Refusal.quote(queue) + " may use none of the "
                            + (demand.askedNodes().isEmpty() ? "pool's nodes" : "nodes that it asks for")
                            + ". 'tarn queue list' shows each queue's.");
        }
        List<Candidate> trusting = those(open, node -> node.trusts(demand));
        if (trusting.isEmpty()) {
            return refusal(
                    "user",
                    "The nodes that it could use are single-user: their agents are not root, so they run only platform-admins' jobs.");
        }
        List<Candidate> containing = those(trusting, node -> node.canContain(demand));
        if (containing.isEmpty()) {
            return refusal(
                    "image",
                    "It names an image, and no node that it could use has a container engine. An operator gives a"
                            + " machine one with the agent's --container-engine.");
        }
        List<Candidate> sharing = those(containing, node -> node.shares(demand.workdir()));
        if (sharing.isEmpty()) {
            return refusal(
                    "workdir",
                    "No node that it could use has " + Refusal.quote(demand.workdir())
                            + " on storage declared shared. An operator declares that with the agent's"
                            + " shared paths; or send the folder with --upload.");
        }
        Map<Set<String>, Boolean> matches = new HashMap<>();
        List<Candidate> matching = sharing.stream()
                .filter(node -> matches.computeIfAbsent(
                        node.models(), models -> node.offer().hasModel(demand.models())))
                .toList();
        return matching.isEmpty() ? noSuchModel(demand, sharing) : tooSmall(demand, matching);
    }

    private static Optional<Refusal> noSuchModel(Demand demand, List<Candidate> nodes) {
        String asked = demand.models().stream().sorted().map(Refusal::quote).collect(joining(" or "));
        String offered = nodes.stream()
                .flatMap(node -> node.models().stream())
                .filter(model -> !model.isEmpty())
                .distinct()
                .sorted()
                .map(Refusal::quote)
                .collect(joining(", "));
        return refusal(
                        "gpuModel",
                        "It needs GPU model " + asked + ", and the nodes that it could use have "
                                + (offered.isEmpty() ? "none of a known model" : offered) + ".")
                .map(refusal -> refusal.with("asked", asked).with("offered", offered));
    }

    private static Optional<Refusal> tooSmall(Demand demand, List<Candidate> nodes) {
        List<Candidate> left = nodes;
        for (Need need : needs(demand)) {
            long largest = left.stream()
                    .map(Candidate::offer)
                    .mapToLong(need.offered())
                    .max()
                    .orElse(0);
            if (largest < need.amount()) {
                String asked = need.words().apply(need.amount());
                String offered = need.words().apply(largest);
                return refusal(
                                need.resource(),
                                "It needs " + asked + ", and the most that a node it could use offers is " + offered
                                        + ".")
                        .map(refusal -> refusal.with("asked", asked).with("largestOffer", offered));
            }
            left = those(left, node -> need.offered().applyAsLong(node) >= need.amount());
        }
        if (left.size() >= demand.nodeCount()) {
            return Optional.empty();
        }
        String asked = Amounts.count(demand.nodeCount(), "node");
        String offered = Amounts.count(left.size(), "node");
        return refusal("nodeCount", "It needs " + asked + ", and only " + offered + " that it could use can run it.")
                .map(refusal -> refusal.with("asked", asked).with("largestOffer", offered));
    }

    private static List<Candidate> those(List<Candidate> nodes, Predicate<Offer> test) {
        return nodes.stream().filter(node -> test.test(node.offer())).toList();
    }

    private static List<Need> needs(Demand demand) {
        return List.of(
                new Need(
                        "gpu",
                        demand.acceleratorMillis(),
                        node -> node.devices().size() * 1000L,
                        Amounts::accelerators),
                new Need("cpu", demand.cpuMillis(), Offer::cpuMillis, Amounts::cpus),
                new Need("memory", demand.memoryBytes(), Offer::memoryBytes, Amounts::memory));
    }

    private static Optional<Refusal> refusal(String resource, String why) {
        return Optional.of(new Refusal(Reason.JOB_NEVER_FITS, "This job can never start in this pool. " + why)
                .with("resource", resource));
    }

    private record Asked(String queue, Demand demand) {}

    private record Candidate(Offer offer, Set<String> models) {
        static Candidate of(Offer offer) {
            return new Candidate(
                    offer, offer.devices().stream().map(Device::model).collect(toSet()));
        }
    }

    private record Need(String resource, long amount, ToLongFunction<Offer> offered, LongFunction<String> words) {}
}
