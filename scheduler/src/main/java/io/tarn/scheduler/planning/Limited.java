package io.tarn.scheduler.planning;

import io.tarn.scheduler.model.Account;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.queue.HeadTree;
import io.tarn.scheduler.queue.Kinds.Kind;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The kinds of each account's jobs that a queue's or a user's limit has stopped. A job's end anywhere may lift a limit, so
 * the next cycle searches them for jobs that are within it, whether or not any node has new room.
 */
final class Limited {
    private final Board board;
    private final Limits limits;
    private final Instant now;
    private final Map<Account, Set<Kind>> stopped = new HashMap<>();

    Limited(Board board, Limits limits, Instant now) {
        this.board = board;
        this.limits = limits;
        this.now = now;
    }

    /** Admits what is within the account's limits, and notes the kind when something is not. */
    HeadTree.Room room(Account account, Kind kind) {
        return (cpu, memory, time) -> {
            boolean within = limits.admit(account, kind.demand().withSize(cpu, memory), Ticket.end(now, time));
            if (!within) {
                note(account, kind);
            }
            return within;
        };
    }

    void note(Account account, Kind kind) {
        stopped.computeIfAbsent(account, key -> new HashSet<>()).add(kind);
    }

    /** By the last whole cycle. */
    boolean wasStopped(Ticket job) {
        return board.limited.getOrDefault(job.account(), Set.of()).contains(Kind.of(job));
    }

    /** The account's next job that is of such a kind, and within its limits now. */
    @Nullable
    Ticket after(Ticket previous) {
        Account account = previous.account();
        Set<Kind> kinds = board.limited.getOrDefault(account, Set.of());
        return board.queue.kinds().firstAfter(previous, kind -> kinds.contains(kind) ? room(account, kind) : null);
    }

    /** Once the cycle is whole. */
    void keep() {
        board.limited = stopped;
    }
}
