package io.tarn.scheduler.planning;

import io.tarn.scheduler.model.Account;
import io.tarn.scheduler.model.Allowance;
import io.tarn.scheduler.model.Plan;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.model.Turn;
import io.tarn.scheduler.queue.Shape;
import io.tarn.scheduler.shares.FairOrder;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One pass over the queue. Its front is served in order: a job starts, or preempts, or has nodes reserved for it if no job
 * ahead has any that it could use. The rest is backfilled.
 */
public final class Cycle {
    /** How many blocked lines are looked at in the front, and how many of one account's while nothing is reserved. */
    private static final int FRONT_LINES = 64;

    private final Board board;
    private final Instant now;
    private final Claims claims = new Claims();
    private final Limits limits;
    private final Placer placer;
    private final Reserver reserver;
    private final Preemptor preemptor;
    private final Map<String, Turn> earlier = new LinkedHashMap<>();
    private final Map<Account, Integer> blockedByAccount = new HashMap<>();
    private int blocked;
    private boolean reserved;
    private boolean whole;

    public Cycle(Board board, Instant now, Allowance allowance) {
        this.board = board;
        this.now = now;
        limits = new Limits(board.rules(), board.accounts);
        placer = new Placer(board, claims, now, allowance);
        reserver = new Reserver(board, claims, now);
        preemptor = new Preemptor(board, claims, now);
        board.turns().forEach(turn -> earlier.put(turn.job().id(), turn));
    }

    public Plan run() {
        if (board.passBoundary(now)) {
            board.roomier.addAll(board.nodes.all());
            preemptor.clearBookedNodes();
        }
        if (serveFront()) {
            board.setTurns(turns());
            reopenWhatIsNoLongerClaimed();
            whole = new Backfill(board, claims, limits, placer, now).run();
        }
        if (whole) {
            board.settle(claims, limits);
        }
        return new Plan(placer.started(), preemptor.evictions());
    }

    /** False if another must follow at once. */
    public boolean wasWhole() {
        return whole;
    }

    private boolean serveFront() {
        FairOrder order = board.orderWithLeaders(now);
        board.queue.heads().values().forEach(heads -> order.add(heads.first(), heads::higher));
        for (Ticket job = order.next(); job != null && !(reserved && blocked >= FRONT_LINES); job = order.next()) {
            if (!placer.mayGoOn()) {
                return false;
            }
            Shape shape = board.queue.shapes().of(job);
            if (board.homeless.contains(shape) || claims.of(job).isPresent()) {
                continue;
            }
            Limits.Reached reached = limits.reached(job, job.endIfStartedAt(now));
            boolean throttled = limits.isThrottled(job);
            if (reached == null && !throttled && placer.start(job)) {
                order.charge(job);
                continue;
            }
            if (!throttled) {
                makeWayFor(job, shape, reached, order);
            }
            if (!board.homeless.contains(shape)) {
                blocked++;
                if (blockedByAccount.merge(job.account(), 1, Integer::sum) >= FRONT_LINES) {
                    order.dropSource();
                }
            }
        }
        return true;
    }

    private void makeWayFor(Ticket job, Shape shape, Limits.@Nullable Reached reached, FairOrder order) {
        if (reached != null) {
            if (limits.mayKeepWithin(reached, job) && hasHome(job, shape)) {
                limits.keepWithin(reached, job);
            }
        } else if (preemptor.makeRoomFor(job)) {
            limits.keepFor(job, Instant.EPOCH);
            Ticket behind = board.queue.behind(job);
            // Its like need not wait until it has started, unless they would pass their array's limit together.
            if (behind != null && job.array().maxRunning() == 0) {
                order.add(behind, FairOrder.Source.EMPTY);
            }
        } else if (reserver.hasNoRival(job) && hasHome(job, shape)) {
            reserver.reserve(earlier.getOrDefault(job.id(), new Turn(job, List.of(), now)))
                    .ifPresent(claim -> {
                        reserved = true;
                        limits.keepFor(job, Collections.min(claim.lentUntil().values()));
                    });
        }
    }

    private boolean hasHome(Ticket job, Shape shape) {
        boolean has = reserver.hasHome(job);
        if (!has) {
            board.homeless.removeIf(Shape::isEmpty);
            board.homeless.add(shape);
        }
        return has;
    }

    /** Reservations come first, so that the first of them leads its priority in the next cycle. */
    private List<Turn> turns() {
        return claims.all().stream()
                .sorted(Comparator.comparing(Claim::preempting))
                .map(claim -> new Turn(
                        claim.job(),
                        claim.nodes().stream()
                                .map(node -> node.offer().nodeId())
                                .sorted()
                                .toList(),
                        Optional.ofNullable(earlier.get(claim.job().id()))
                                .map(Turn::since)
                                .orElse(now)))
                .toList();
    }

    private void reopenWhatIsNoLongerClaimed() {
        for (Claim before : board.claims().all()) {
            if (!claims.of(before.job()).equals(Optional.of(before))) {
                before.nodes().stream()
                        .filter(node -> node.equals(board.nodes.get(node.offer().nodeId())))
                        .forEach(board.roomier::add);
            }
        }
    }
}
