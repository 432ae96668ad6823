package io.tarn.scheduler.reasons;

import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobExplanation;
import io.tarn.api.v1.Node;
import io.tarn.contracts.Quantities;
import io.tarn.scheduler.model.Amounts;
import io.tarn.scheduler.model.Booking;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Offer;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.model.Wait;
import io.tarn.scheduler.nodes.NodeUse;
import io.tarn.scheduler.planning.Board;
import io.tarn.scheduler.planning.Claim;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToLongFunction;

/** The pool's nodes, sorted by what keeps one job off them. */
public final class Survey {
    private final Board board;
    private final Ticket job;
    private final Demand demand;
    private final Instant now;
    private final Instant end;
    private final List<Booking> barring;
    private final Map<Set<String>, Boolean> matchByModels = new HashMap<>();
    private final TreeMap<Obstacle, List<NodeUse>> nodes = new TreeMap<>();

    public Survey(Board board, Ticket job, Instant now) {
        this.board = board;
        this.job = job;
        this.now = now;
        demand = job.demand();
        end = job.endIfStartedAt(now);
        barring = board.rules().barring(job.account().user(), now, end);
        board.nodes
                .all()
                .forEach(node -> nodes.computeIfAbsent(obstacleOn(node), key -> new ArrayList<>())
                        .add(node));
    }

    private Obstacle obstacleOn(NodeUse node) {
        Offer offer = node.offer();
        if (!offer.isAskedBy(demand)) {
            return Obstacle.NOT_ASKED;
        }
        if (!board.rules().mayUse(job.account().queue(), offer.name())) {
            return Obstacle.OTHER_QUEUE;
        }
        if (!offer.trusts(demand)) {
            return Obstacle.SINGLE_USER;
        }
        if (!offer.canContain(demand)) {
            return Obstacle.NO_ENGINE;
        }
        if (!offer.shares(demand.workdir())) {
            return Obstacle.WORKDIR;
        }
        if (!matchByModels.computeIfAbsent(node.models(), models -> offer.hasModel(demand.models()))) {
            return Obstacle.MODEL;
        }
        if (offer.state() != Node.State.AVAILABLE) {
            return Obstacle.UNAVAILABLE;
        }
        Job.WaitCause lack = node.lack(demand);
        if (lack != null) {
            return Obstacle.lackOf(lack);
        }
        if (bookingOf(node).isPresent()) {
            return Obstacle.RESERVATION;
        }
        boolean own = board.claims()
                .of(job)
                .filter(claim -> claim.nodes().contains(node))
                .isPresent();
        return own || board.claims().allow(node, demand, end) ? Obstacle.NONE : Obstacle.JOB_AHEAD;
    }

    private Optional<Booking> bookingOf(NodeUse node) {
        return barring.stream()
                .filter(booking -> booking.nodes().contains(node.offer().name()))
                .min(Comparator.comparing(Booking::start));
    }

    /** The closest first, each naming so many of its nodes. */
    public List<JobExplanation.NodeGroup> groups(int named) {
        return nodes.descendingMap().entrySet().stream()
                .map(group -> JobExplanation.NodeGroup.newBuilder()
                        .setCause(group.getKey().cause)
                        .setDescription(group.getKey().description)
                        .setCount(group.getValue().size())
                        .addAllNodes(group.getValue().stream()
                                .limit(named)
                                .map(node -> node.offer().name())
                                .toList())
                        .build())
                .toList();
    }

    public Wait why() {
        int needed = demand.nodeCount();
        if (countFrom(Obstacle.NONE) >= needed) {
            return new Wait(Job.WaitCause.WAIT_CAUSE_UNSPECIFIED, "room for it has just come free");
        }
        if (countFrom(Obstacle.JOB_AHEAD) >= needed) {
            return keptForAnother(
                    board.claims().on(with(Obstacle.JOB_AHEAD).get(0)).orElseThrow());
        }
        int roomy = countFrom(Obstacle.RESERVATION);
        if (roomy >= needed) {
            return reserved(bookingOf(with(Obstacle.RESERVATION).get(0)).orElseThrow());
        }
        int available = countFrom(Obstacle.EXCLUSIVE);
        if (available == 0) {
            return noNode();
        }
        if (available < needed) {
            return tooFew(available + (available == 1 ? " that it can use is" : " that it can use are") + " available");
        }
        return roomy > 0 ? tooFew(roomy + (roomy == 1 ? " has" : " have") + " room for it") : shortage(nodes.lastKey());
    }

    private int countFrom(Obstacle obstacle) {
        return nodes.tailMap(obstacle, true).values().stream()
                .mapToInt(List::size)
                .sum();
    }

    private List<NodeUse> with(Obstacle obstacle) {
        return nodes.getOrDefault(obstacle, List.of());
    }

    private Wait keptForAnother(Claim claim) {
        Instant lent = Collections.max(claim.lentUntil().values());
        return new Wait(
                Job.WaitCause.JOB_AHEAD,
                "the free room is kept for job " + claim.job().id() + ", which is ahead"
                        + (lent.isAfter(now)
                                ? "; only a job whose time limit ends by " + time(lent) + " may use it"
                                : ""));
    }

    private Wait reserved(Booking booking) {
        String name = "reservation " + booking.name();
        return new Wait(
                Job.WaitCause.RESERVATION,
                booking.isActiveAt(now)
                        ? "the free room is in " + name + ", until " + time(booking.end())
                        : (end.equals(Ticket.NEVER) ? "with no time limit it" : "its time limit") + " would run into "
                                + name + ", from " + time(booking.start()) + " until " + time(booking.end()));
    }

    private static String time(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    private Wait noNode() {
        if (!demand.models().isEmpty() && countFrom(Obstacle.MODEL) > 0) {
            return new Wait(
                    Job.WaitCause.ACCELERATOR_MODEL,
                    "no available node has GPU model " + String.join(" or ", new TreeSet<>(demand.models())));
        }
        if (!with(Obstacle.NO_ENGINE).isEmpty()) {
            return new Wait(Job.WaitCause.NO_NODE, "no node that it can use is available and has a container engine");
        }
        return new Wait(
                Job.WaitCause.NO_NODE,
                demand.askedNodes().isEmpty()
                        ? "no node that it can use is available"
                        : "none of the nodes that it asked for is available");
    }

    private Wait tooFew(String have) {
        return new Wait(Job.WaitCause.NODE_COUNT, "needs " + demand.nodeCount() + " nodes; " + have);
    }

    private Wait shortage(Obstacle closest) {
        List<NodeUse> near = with(closest);
        return new Wait(
                closest.cause,
                switch (closest) {
                    case EXCLUSIVE ->
                        demand.exclusive()
                                ? "needs a node to itself, and none is empty"
                                : "every node that it can use is held by an exclusive job";
                    case JOB_COUNT ->
                        "every node that it can use runs " + NodeUse.MOST_JOBS + " jobs, which is the limit";
                    case ACCELERATORS ->
                        shortOf(
                                        Amounts.accelerators(demand.acceleratorMillis()) + models(),
                                        Quantities.formatMillis(most(near, NodeUse::freeAcceleratorMillis)))
                                + outOfService(near);
                    case CPU ->
                        shortOf(
                                Amounts.cpus(demand.cpuMillis()),
                                Quantities.formatMillis(most(near, NodeUse::freeCpuMillis)));
                    default ->
                        shortOf(
                                Amounts.memory(demand.memoryBytes()),
                                Quantities.describeBytes(most(near, NodeUse::freeMemoryBytes)));
                });
    }

    private String models() {
        return demand.models().isEmpty() ? "" : " of model " + String.join(" or ", new TreeSet<>(demand.models()));
    }

    private String shortOf(String needed, String free) {
        return "needs " + needed + (demand.nodeCount() == 1 ? "" : " on each of " + demand.nodeCount() + " nodes")
                + "; the most free on one node is " + free;
    }

    private static String outOfService(List<NodeUse> near) {
        int disabled =
                near.stream().mapToInt(node -> node.offer().disabled().size()).sum();
        return disabled == 0 ? "" : ", with " + Amounts.accelerators(disabled * 1000L) + " out of service";
    }

    private static long most(List<NodeUse> near, ToLongFunction<NodeUse> amount) {
        return near.stream().mapToLong(amount).max().orElse(0);
    }
}
