package io.tarn.scheduler.planning;

import io.tarn.api.v1.Node;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.nodes.NodeUse;
import io.tarn.scheduler.queue.Shape;
import io.tarn.scheduler.shares.FairOrder;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Starts, in order, whatever can start around the claims. A shape that could not start at the end of the last cycle is
 * looked at again only if it fits a node that has had new room since.
 */
final class Backfill {
    private final Board board;
    private final Claims claims;
    private final Limits limits;
    private final Placer placer;
    private final Instant now;
    /** The soonest end with which a shape has found no room. Room only shrinks during a cycle. */
    private final Map<Attempt, Instant> failed = new HashMap<>();
    /** A job's end anywhere may lift a limit, so these are tried in every cycle. */
    private final Set<Shape> limited = new HashSet<>();

    /** The user is empty where no booking could tell users apart. */
    private record Attempt(Shape shape, String user) {}

    Backfill(Board board, Claims claims, Limits limits, Placer placer, Instant now) {
        this.board = board;
        this.claims = claims;
        this.limits = limits;
        this.placer = placer;
        this.now = now;
    }

    /** Returns false if the allowance ran out, or a claimant started in room that evictions made, which voids its claim. */
    boolean run() {
        FairOrder order = board.emptyOrder(now);
        for (Shape shape : awake()) {
            shape.heads().values().forEach(heads -> order.add(heads.first(), heads::higher));
        }
        for (Ticket job = order.next(); job != null; job = order.next()) {
            if (!placer.mayGoOn()) {
                return false;
            }
            offer(job, order);
            if (claims.of(job).isPresent() && !board.queue.isReady(job)) {
                return false;
            }
        }
        board.queue.untried().clear();
        limited.stream().filter(shape -> !shape.isEmpty()).forEach(board.queue.untried()::add);
        return true;
    }

    private Set<Shape> awake() {
        Set<Shape> awake = new HashSet<>(board.queue.untried());
        for (NodeUse node : board.roomier) {
            if (node.offer().state() == Node.State.AVAILABLE) {
                board.queue.shapes().forEachWithin(node, shape -> {
                    if (!awake.contains(shape) && hasRoom(node, shape)) {
                        awake.add(shape);
                    }
                });
            }
        }
        return awake;
    }

    private boolean hasRoom(NodeUse node, Shape shape) {
        return node.fits(shape.demand())
                && node.offer().isAskedBy(shape.demand())
                && board.rules().mayUse(shape.queue(), node.offer().name())
                && claims.allow(node, shape.demand(), shape.soonestEnd(now));
    }

    private void offer(Ticket job, FairOrder order) {
        Shape shape = board.queue.shapes().of(job);
        Attempt attempt = new Attempt(shape, board.rules().bookings().isEmpty() ? "" : job.account().user());
        Instant end = job.endIfStartedAt(now);
        Instant soonestEnd = shape.soonestEnd(now);
        if (hasFailed(attempt, soonestEnd)) {
            order.dropSource();
        } else if (limits.reached(job, soonestEnd) != null) {
            limited.add(shape);
            order.dropSource();
        } else if (limits.isThrottled(job) || limits.reached(job, end) != null) {
            limited.add(shape);
        } else if (!board.queue.untried().contains(shape) && board.roomier.stream().noneMatch(node -> hasRoom(node, shape))) {
            failed.put(attempt, soonestEnd);
        } else if (!hasFailed(attempt, end)) {
            if (placer.start(job)) {
                order.charge(job);
            } else {
                failed.put(attempt, end.equals(soonestEnd) || placer.find(job, soonestEnd).isEmpty() ? soonestEnd : end);
            }
        }
    }

    private boolean hasFailed(Attempt attempt, Instant end) {
        Instant failedWith = failed.get(attempt);
        return failedWith != null && !end.isBefore(failedWith);
    }
}
