package io.tarn.scheduler.planning;

import io.tarn.scheduler.model.Allowance;
import io.tarn.scheduler.model.Plan;
import java.time.Instant;
import java.util.Optional;

/** One pass over the queue: its {@link Front} is served in order, and the rest is {@link Backfill backfilled}. */
public final class Cycle {
    private final Board board;
    private final Instant now;
    private final Claims claims = new Claims();
    private final Limits limits;
    private final Placer placer;
    private final Preemptor preemptor;
    private boolean whole;

    public Cycle(Board board, Instant now, Allowance allowance) {
        this.board = board;
        this.now = now;
        limits = new Limits(board.rules(), board.accounts);
        placer = new Placer(board, claims, now, allowance);
        preemptor = new Preemptor(board, claims, now);
    }

    public Plan run() {
        if (board.passBoundary(now)) {
            board.roomier.addAll(board.nodes.all());
            preemptor.clearBookedNodes();
        }
        Front front = new Front(board, claims, limits, placer, preemptor, now);
        if (front.serve()) {
            board.setTurns(front.turns());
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
