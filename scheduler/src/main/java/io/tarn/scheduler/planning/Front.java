package io.tarn.scheduler.planning;

import io.tarn.scheduler.model.Account;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.model.Turn;
import io.tarn.scheduler.queue.Kinds.Kind;
import io.tarn.scheduler.queue.Shape;
import io.tarn.scheduler.shares.FairOrder;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Serves the front of the queue in order: a job starts, or preempts, or has nodes or a limit's room kept for it. How far
 * it looks is bounded, so that a cycle costs no more for a long queue.
 */
final class Front {
    /** How many blocked lines are looked at once something is reserved, and how many of one account's in any case. */
    private static final int MOST_BLOCKED = 64;
    /** How many lines of one account that are at a limit. */
    private static final int MOST_LIMITED = 4;
    /** How many jobs wait for their victims at once. */
    private static final int MOST_PREEMPTING = 128;

    private final Board board;
    private final Claims claims;
    private final Limits limits;
    private final Placer placer;
    private final Preemptor preemptor;
    private final Reserver reserver;
    private final Instant now;
    private final Map<String, Turn> earlier = new HashMap<>();
    private final Map<Account, Integer> blockedByAccount = new HashMap<>();
    private final Map<Account, Integer> limitedByAccount = new HashMap<>();
    private final Set<Kind> blockedKinds = new HashSet<>();
    private int blocked;
    private int preempting;
    private boolean reserved;

    Front(Board board, Claims claims, Limits limits, Placer placer, Preemptor preemptor, Instant now) {
        this.board = board;
        this.claims = claims;
        this.limits = limits;
        this.placer = placer;
        this.preemptor = preemptor;
        this.now = now;
        reserver = new Reserver(board, claims, now);
        board.turns().forEach(turn -> earlier.put(turn.job().id(), turn));
    }

    /** Returns false if the allowance ran out. */
    boolean serve() {
        FairOrder order = board.orderWithLeaders(now);
        board.queue.heads().values().forEach(heads -> order.add(heads.first(), heads::higher));
        for (Ticket job = order.next(); job != null && !(reserved && blocked >= MOST_BLOCKED); job = order.next()) {
            if (!placer.mayGoOn()) {
                return false;
            }
            if (claims.of(job).isEmpty()) {
                serve(job, order);
            }
        }
        serveOtherKinds();
        return true;
    }

    private void serve(Ticket job, FairOrder order) {
        boolean limited = limits.stop(job, now);
        if (!limited && !isHomeless(job) && placer.start(job)) {
            order.charge(job);
            return;
        }
        Ticket behind = board.queue.behind(job);
        // Its like need not wait until it has started, unless they would pass their array's limit together.
        if (makeWayFor(job) && behind != null && job.array().maxRunning() == 0) {
            order.add(behind, FairOrder.Source.EMPTY);
        }
        blockedKinds.add(Kind.of(job));
        blocked += isHomeless(job) ? 0 : 1;
        Map<Account, Integer> counts = limited ? limitedByAccount : blockedByAccount;
        if (counts.merge(job.account(), 1, Integer::sum) >= (limited ? MOST_LIMITED : MOST_BLOCKED)) {
            order.dropSource();
        }
    }

    /** So that many blocked jobs of one kind do not hide the first of another. One that has room is left to backfill. */
    private void serveOtherKinds() {
        List<Ticket> firsts = board.queue.kinds().all().entrySet().stream()
                .filter(kind -> !blockedKinds.contains(kind.getKey()))
                .map(kind -> kind.getValue().first())
                .sorted(Ticket.ORDER)
                .limit(MOST_BLOCKED)
                .toList();
        for (Ticket job : firsts) {
            if (!limits.stop(job, now)
                    && placer.find(job, job.endIfStartedAt(now)).isEmpty()) {
                makeWayFor(job);
            }
        }
    }

    /** Returns whether it preempts. */
    private boolean makeWayFor(Ticket job) {
        if (isHomeless(job) || limits.isThrottled(job)) {
            return false;
        }
        Limits.Reached reached = limits.reached(job, job.endIfStartedAt(now));
        if (reached != null) {
            if (limits.mayKeepWithin(reached, job) && findsHome(job)) {
                limits.keepWithin(reached, job);
            }
        } else if (preempting < MOST_PREEMPTING && preemptor.makeRoomFor(job)) {
            preempting++;
            limits.keepFor(job, Instant.EPOCH);
            return true;
        } else if (reserver.isWorthAsking(job) && findsHome(job)) {
            reserver.reserve(turnOf(job)).ifPresent(claim -> {
                reserved = true;
                limits.keepFor(job, Collections.min(claim.lentUntil().values()));
            });
        }
        return false;
    }

    private boolean isHomeless(Ticket job) {
        return board.homeless.contains(board.queue.shapes().of(job));
    }

    private boolean findsHome(Ticket job) {
        boolean has = reserver.hasHome(job);
        if (!has) {
            if (board.homeless.size() > 2 * board.queue.size()) {
                board.homeless.removeIf(Shape::isEmpty);
            }
            board.homeless.add(board.queue.shapes().of(job));
        }
        return has;
    }

    private Turn turnOf(Ticket job) {
        return earlier.getOrDefault(job.id(), new Turn(job, List.of(), now));
    }

    /** Reservations come first, so that the first of them leads its priority in the next cycle. */
    List<Turn> turns() {
        return claims.all().stream()
                .sorted(Comparator.comparing(Claim::preempting))
                .map(claim -> new Turn(
                        claim.job(),
                        claim.nodes().stream()
                                .map(node -> node.offer().nodeId())
                                .sorted()
                                .toList(),
                        turnOf(claim.job()).since()))
                .toList();
    }
}
