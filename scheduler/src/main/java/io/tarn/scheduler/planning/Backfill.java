package io.tarn.scheduler.planning;

import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.queue.Kinds.Kind;
import io.tarn.scheduler.queue.Shape;
import io.tarn.scheduler.shares.FairOrder;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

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
    private final NewRoom newRoom;
    private final Limited limited;
    /** The soonest end with which a shape has found no room. Room only shrinks during a cycle. */
    private final Map<Attempt, Instant> failed = new HashMap<>();
    /** Any task's end may let another of its array start, so these are tried in every cycle. */
    private final Set<Shape> throttled = new HashSet<>();

    /** The user is empty where no booking could tell users apart. */
    private record Attempt(Shape shape, String user) {}

    Backfill(Board board, Claims claims, Limits limits, Placer placer, Instant now) {
        this.board = board;
        this.claims = claims;
        this.limits = limits;
        this.placer = placer;
        this.now = now;
        newRoom = new NewRoom(board, claims, now);
        limited = new Limited(board, limits, now);
    }

    /** Returns false if the allowance ran out, or a claimant started in room that evictions made, which voids its claim. */
    boolean run() {
        FairOrder order = board.emptyOrder(now);
        for (Shape shape : board.queue.untried()) {
            shape.heads()
                    .values()
                    .forEach(heads -> order.add(heads.first(), job -> ifWorthIt(heads.higher(job), shape)));
        }
        if (!newRoom.isUsedUp()) {
            board.queue
                    .heads()
                    .values()
                    .forEach(heads -> order.add(standInFor(heads.first()), job -> newRoom.after(job, limited)));
        }
        board.limited.keySet().stream()
                .map(board.queue.heads()::get)
                .filter(Objects::nonNull)
                .forEach(heads -> order.add(standInFor(heads.first()), limited::after));
        for (Ticket job = order.next(); job != null; job = order.next()) {
            if (job.id().isEmpty()) {
                continue;
            }
            if (!placer.mayGoOn()) {
                return false;
            }
            if (board.queue.isReady(job)) {
                offer(job, order);
            }
            if (claims.of(job).isPresent() && !board.queue.isReady(job)) {
                return false;
            }
        }
        board.queue.untried().removeIf(shape -> true);
        limited.keep();
        throttled.stream().filter(shape -> !shape.isEmpty()).forEach(board.queue.untried()::add);
        return true;
    }

    /** Comes just before an account's jobs, so that they are searched only in its turn, when there is less room left. */
    private static Ticket standInFor(Ticket first) {
        return new Ticket(
                "",
                first.sequence() - 1,
                first.priority(),
                first.account(),
                first.demand(),
                first.timeLimit(),
                first.array(),
                0);
    }

    /** Null if no later job of its shape and account can start either. */
    private @Nullable Ticket ifWorthIt(@Nullable Ticket job, Shape shape) {
        if (job == null || hasFailed(attempt(job, shape), shape.soonestEnd(now))) {
            return null;
        }
        if (limits.reached(job, shape.soonestEnd(now)) != null) {
            limited.note(job.account(), Kind.of(job));
            return null;
        }
        return job;
    }

    private void offer(Ticket job, FairOrder order) {
        Shape shape = board.queue.shapes().of(job);
        Attempt attempt = attempt(job, shape);
        Instant end = job.endIfStartedAt(now);
        Instant soonestEnd = shape.soonestEnd(now);
        if (hasFailed(attempt, end)
                || !(board.queue.untried().contains(shape) || limited.wasStopped(job) || newRoom.admits(job))) {
            return;
        }
        if (limits.isThrottled(job)) {
            throttled.add(shape);
        } else if (limits.reached(job, end) != null) {
            limited.note(job.account(), Kind.of(job));
        } else if (placer.start(job)) {
            order.charge(job);
        } else {
            failed.put(
                    attempt,
                    end.equals(soonestEnd) || placer.find(job, soonestEnd).isEmpty() ? soonestEnd : end);
        }
    }

    private Attempt attempt(Ticket job, Shape shape) {
        return new Attempt(
                shape, board.rules().bookings().isEmpty() ? "" : job.account().user());
    }

    private boolean hasFailed(Attempt attempt, Instant end) {
        Instant failedWith = failed.get(attempt);
        return failedWith != null && !end.isBefore(failedWith);
    }
}
