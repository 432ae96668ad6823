package io.tarn.job.reservations;

import static java.util.stream.Collectors.toSet;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import io.tarn.api.v1.CreateReservationRequest;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.job.queues.QueueNames;
import io.tarn.kit.rules.Rule;
import io.tarn.kit.rules.Times;
import io.tarn.scheduler.model.Amounts;
import io.tarn.scheduler.model.Booking;
import io.tarn.scheduler.model.Offer;
import io.tarn.scheduler.model.Placement;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Checks a request for a reservation, and chooses its nodes. Each check throws a {@link Refusal}. */
@Rule
final class Bookings {
    private static final int MOST_RESERVATIONS = 100;
    private static final int MOST_NODES = 5_000;
    private static final int MOST_USERS = 100;
    private static final int LONGEST_USER = 255;
    private static final int LONGEST_COMMENT = 1_000;
    private static final int MOST_JOBS_NAMED = 100;
    private static final Duration FURTHEST = Duration.ofDays(3650);

    private Bookings() {}

    /** With only the nodes that the request names. A start that has passed is now. */
    static Booking asked(CreateReservationRequest request, Instant now) {
        String name = QueueNames.checked(request.getName());
        checkNodes(request);
        if (request.getComment().codePoints().count() > LONGEST_COMMENT) {
            throw Refusal.overLimit("characters in a comment", LONGEST_COMMENT);
        }
        Instant start = Collections.max(List.of(
                now.truncatedTo(ChronoUnit.MILLIS),
                request.hasStartTime() ? time("startTime", request.getStartTime(), now) : Instant.EPOCH));
        Instant end = time("endTime", request.getEndTime(), now);
        if (!end.isAfter(start)) {
            throw Refusal.invalid("endTime", "must be given, and be after the start, which is " + start + ".");
        }
        return new Booking(name, Set.copyOf(request.getNodesList()), users(request), start, end, request.getForce());
    }

    private static void checkNodes(CreateReservationRequest request) {
        if (request.getNodeCount() < 0) {
            throw Refusal.invalid("nodeCount", "must not be negative.");
        }
        if (Stream.of(request.getNodesCount() > 0, request.getNodeCount() > 0, request.getAllNodes())
                        .filter(given -> given)
                        .count()
                != 1) {
            throw Refusal.invalid("nodes", "or nodeCount or allNodes must be given, and only one of them.");
        }
        if (request.getNodesCount() > MOST_NODES) {
            throw Refusal.overLimit("nodes a reservation", MOST_NODES);
        }
    }

    /** Users' names are in lower case. */
    private static Set<String> users(CreateReservationRequest request) {
        if (request.getUsersList().isEmpty() != request.getMaintenance()) {
            throw Refusal.invalid("users", "or maintenance must be given, and not both.");
        }
        if (request.getUsersCount() > MOST_USERS) {
            throw Refusal.overLimit("users a reservation", MOST_USERS);
        }
        if (request.getUsersList().stream().anyMatch(user -> user.isBlank() || user.length() > LONGEST_USER)) {
            throw Refusal.invalid("users", "must be names of 1 to " + LONGEST_USER + " characters.");
        }
        return request.getUsersList().stream()
                .map(user -> user.strip().toLowerCase(Locale.ROOT))
                .collect(toSet());
    }

    private static Instant time(String field, Timestamp time, Instant now) {
        if (!Timestamps.isValid(time) || Times.fromProto(time).isAfter(now.plus(FURTHEST))) {
            throw Refusal.invalid(field, "must be a time within " + FURTHEST.toDays() + " days from now.");
        }
        return Times.fromProto(time).truncatedTo(ChronoUnit.MILLIS);
    }

    /** The others are those that have not ended. */
    static void requireRoom(Booking asked, List<Booking> others) {
        if (others.stream().anyMatch(other -> other.name().equals(asked.name()))) {
            throw new Refusal(
                            Reason.ALREADY_EXISTS,
                            "The pool already has a reservation " + Refusal.quote(asked.name()) + ".")
                    .with("reservation", asked.name());
        }
        if (others.size() >= MOST_RESERVATIONS) {
            throw Refusal.overLimit("reservations a pool", MOST_RESERVATIONS);
        }
        during(asked, others)
                .forEach(other -> other.nodes().stream()
                        .filter(asked.nodes()::contains)
                        .min(Comparator.naturalOrder())
                        .ifPresent(node -> {
                            throw new Refusal(
                                            Reason.RESERVATION_OVERLAPS,
                                            "Reservation %s has node %s from %s to %s. Choose other nodes or another time."
                                                    .formatted(
                                                            Refusal.quote(other.name()),
                                                            Refusal.quote(node),
                                                            other.start(),
                                                            other.end()))
                                    .with("reservation", other.name())
                                    .with("node", node);
                        }));
    }

    /** Those that are not leaving the pool. */
    static List<Offer> staying(List<Offer> nodes) {
        return nodes.stream()
                .filter(node -> node.state() != Node.State.DELETING)
                .toList();
    }

    /**
     * Nodes that no other reservation has meanwhile. Those in service come first, then those open to the default queue,
     * then those that others' jobs leave soonest, and then those with the fewest jobs.
     */
    static List<Offer> choose(
            Booking asked,
            int count,
            List<Offer> nodes,
            Predicate<String> open,
            Collection<Placement> placements,
            List<Booking> others) {
        Set<String> taken =
                during(asked, others).flatMap(other -> other.nodes().stream()).collect(toSet());
        Map<String, Instant> freeFrom = new HashMap<>();
        Map<String, Integer> jobs = new HashMap<>();
        inTheWay(asked, placements)
                .forEach(placement -> placement.slots().forEach(slot -> {
                    freeFrom.merge(slot.nodeId(), placement.expectedEnd(), (one, two) -> one.isAfter(two) ? one : two);
                    jobs.merge(slot.nodeId(), 1, Integer::sum);
                }));
        List<Offer> chosen = nodes.stream()
                .filter(node -> !taken.contains(node.name()))
                .sorted(Comparator.comparing((Offer node) -> node.state() != Node.State.AVAILABLE)
                        .thenComparing(node -> !open.test(node.name()))
                        .thenComparing(node -> freeFrom.getOrDefault(node.nodeId(), asked.start()))
                        .thenComparing(node -> jobs.getOrDefault(node.nodeId(), 0))
                        .thenComparing(Offer::name))
                .limit(count)
                .toList();
        if (chosen.size() < count) {
            throw new Refusal(
                            Reason.RESERVATION_OVERLAPS,
                            "It needs %s, and other reservations leave %d for all of that time. Ask for fewer, or for another time."
                                    .formatted(Amounts.count(count, "node"), chosen.size()))
                    .with("asked", count)
                    .with("available", chosen.size());
        }
        return chosen;
    }

    static Booking on(Booking asked, List<Offer> nodes) {
        return new Booking(
                asked.name(),
                nodes.stream().map(Offer::name).collect(toSet()),
                asked.users(),
                asked.start(),
                asked.end(),
                asked.force());
    }

    /** The ids of some of others' jobs that will still be on its nodes when it starts. */
    static List<String> overlappingJobs(Booking booking, Collection<Placement> placements) {
        return inTheWay(booking, placements)
                .filter(placement -> placement.slots().stream()
                        .anyMatch(slot -> booking.nodes().contains(slot.nodeName())))
                .sorted(Comparator.comparingLong(placement -> placement.job().sequence()))
                .limit(MOST_JOBS_NAMED)
                .map(placement -> placement.job().id())
                .toList();
    }

    private static Stream<Placement> inTheWay(Booking booking, Collection<Placement> placements) {
        return placements.stream()
                .filter(placement ->
                        booking.bars(placement.job().account().user(), placement.start(), placement.expectedEnd()));
    }

    private static Stream<Booking> during(Booking asked, List<Booking> others) {
        return others.stream()
                .filter(other ->
                        other.start().isBefore(asked.end()) && other.end().isAfter(asked.start()));
    }
}
