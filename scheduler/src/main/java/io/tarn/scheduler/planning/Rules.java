package io.tarn.scheduler.planning;

import io.tarn.api.v1.Node;
import io.tarn.scheduler.model.Account;
import io.tarn.scheduler.model.Booking;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Offer;
import io.tarn.scheduler.model.QueuePolicy;
import io.tarn.scheduler.nodes.NodeUse;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A pool's queues and bookings: who may be on which node, and when. Immutable. */
public final class Rules {
    private final Map<String, QueuePolicy> queues = new HashMap<>();
    private final Set<String> dedicated = new HashSet<>();
    private final List<Booking> bookings;

    public Rules(Collection<QueuePolicy> policies, List<Booking> bookings) {
        policies.forEach(queue -> queues.put(queue.name(), queue));
        policies.stream().filter(QueuePolicy::dedicated).forEach(queue -> dedicated.addAll(queue.nodes()));
        this.bookings = List.copyOf(bookings);
    }

    public QueuePolicy queue(String name) {
        QueuePolicy queue = queues.get(name);
        return queue == null ? QueuePolicy.plain(name) : queue;
    }

    public Collection<QueuePolicy> queues() {
        return queues.values();
    }

    public List<Booking> bookings() {
        return bookings;
    }

    public boolean mayUse(String queue, String nodeName) {
        Set<String> own = queue(queue).nodes();
        return own.isEmpty() ? !dedicated.contains(nodeName) : own.contains(nodeName);
    }

    /** The first start or end of a booking after this time. */
    public Optional<Instant> nextBoundary(Instant time) {
        return bookings.stream()
                .flatMap(booking -> Stream.of(booking.start(), booking.end()))
                .filter(time::isBefore)
                .min(Comparator.naturalOrder());
    }

    public List<Booking> barring(String user, Instant from, Instant until) {
        return bookings.isEmpty()
                ? bookings
                : bookings.stream()
                        .filter(booking -> booking.bars(user, from, until))
                        .toList();
    }

    /** Where a queue's jobs could be if nothing were booked. */
    Reach reach(String queue) {
        return new Reach(queue(queue).nodes().isEmpty() ? "" : queue, List.of(), List.of());
    }

    /** Where an account's job may be for all of this time. */
    Reach reach(Account account, Instant from, Instant until) {
        Reach whole = reach(account.queue());
        return bookings.isEmpty()
                ? whole
                : new Reach(whole.queue(), names(barring(account.user(), from, until)), List.of());
    }

    /** The part of a reach that is booked for the user now, if any is. */
    Optional<Reach> bookedPart(Reach reach, String user, Instant now) {
        List<String> own = bookings.isEmpty()
                ? List.of()
                : names(bookings.stream()
                        .filter(booking ->
                                booking.isActiveAt(now) && booking.users().contains(user))
                        .toList());
        return own.isEmpty() ? Optional.empty() : Optional.of(new Reach(reach.queue(), reach.barred(), own));
    }

    private static List<String> names(List<Booking> some) {
        return some.stream().map(Booking::name).toList();
    }

    /** Whether a node is available, within reach, and could run the job if it were empty. */
    Predicate<NodeUse> usable(Reach reach, Demand demand) {
        List<Booking> barred = named(reach.barred());
        List<Booking> within = named(reach.within());
        Map<Set<String>, Boolean> matchByModels = new HashMap<>();
        return node -> {
            Offer offer = node.offer();
            return offer.state() == Node.State.AVAILABLE
                    && node.couldFit(demand)
                    && offer.isAskedBy(demand)
                    && offer.trusts(demand)
                    && offer.canContain(demand)
                    && offer.shares(demand.workdir())
                    && (demand.models().isEmpty()
                            || matchByModels.computeIfAbsent(node.models(), models -> offer.hasModel(demand.models())))
                    && mayUse(reach.queue(), offer.name())
                    && !anyHas(barred, offer)
                    && (within.isEmpty() || anyHas(within, offer));
        };
    }

    private List<Booking> named(List<String> names) {
        return names.isEmpty()
                ? List.of()
                : bookings.stream()
                        .filter(booking -> names.contains(booking.name()))
                        .toList();
    }

    private static boolean anyHas(List<Booking> some, Offer node) {
        return !some.isEmpty()
                && some.stream().anyMatch(booking -> booking.nodes().contains(node.name()));
    }

    /**
     * Some of the pool's nodes, described briefly enough to be the key of a ranking.
     *
     * @param queue empty for all those that name no nodes
     * @param barred the bookings whose nodes are left out
     * @param within if there are any, only these bookings' nodes count
     */
    record Reach(String queue, List<String> barred, List<String> within) {}
}
