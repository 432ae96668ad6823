package io.tarn.scheduler;

import static java.util.Objects.requireNonNull;

import io.tarn.scheduler.model.Account;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.planning.Board;
import io.tarn.scheduler.queue.Parked;
import io.tarn.scheduler.shares.FairOrder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.PriorityQueue;

/** The queue in the order in which its jobs would start if each had room. Parked jobs come last. */
public final class Lineup {
    private final FairOrder order;
    private final List<Ticket> parked;
    private final int most;
    private final Runnable prepare;

    private Lineup(Board board, FairOrder order, int most, Runnable prepare) {
        this.order = order;
        this.most = most;
        this.prepare = prepare;
        parked = board.queue.parked().stream().limit(most).map(Parked::job).toList();
    }

    /** Reads the live queue, and no more of it than it returns. */
    static List<Ticket> front(Board board, Instant now, int most) {
        FairOrder order = board.orderWithLeaders(now);
        for (NavigableSet<Ticket> heads : board.queue.heads().values()) {
            PriorityQueue<Ticket> next = new PriorityQueue<>(Ticket.ORDER);
            order.add(heads.first(), previous -> {
                Optional.ofNullable(board.queue.behind(previous)).ifPresent(next::add);
                if (heads.contains(previous)) {
                    Optional.ofNullable(heads.higher(previous)).ifPresent(next::add);
                }
                return next.poll();
            });
        }
        return new Lineup(board, order, most, () -> {}).inOrder();
    }

    static Lineup copyOf(Board board, Instant now) {
        List<Ticket> ready = board.queue.ready().toList();
        Map<Account, PriorityQueue<Ticket>> byAccount = new HashMap<>();
        FairOrder order = board.orderWithLeaders(now);
        board.queue.heads().forEach((account, heads) -> {
            PriorityQueue<Ticket> own = new PriorityQueue<>(Ticket.ORDER);
            byAccount.put(account, own);
            order.add(heads.first(), previous -> {
                own.remove();
                return own.peek();
            });
        });
        return new Lineup(
                board,
                order,
                board.queue.size(),
                () -> ready.forEach(
                        job -> requireNonNull(byAccount.get(job.account())).add(job)));
    }

    /** Every job that was queued or parked, by position. Call it once, on any thread. */
    public List<Ticket> inOrder() {
        prepare.run();
        List<Ticket> jobs = new ArrayList<>();
        for (Ticket job = order.next(); job != null && jobs.size() < most; job = order.next()) {
            jobs.add(job);
            order.charge(job);
        }
        jobs.addAll(parked.subList(0, Math.min(parked.size(), most - jobs.size())));
        return jobs;
    }
}
