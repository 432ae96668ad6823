package io.tarn.scheduler;

import io.tarn.api.v1.JobExplanation;
import io.tarn.scheduler.model.Account;
import io.tarn.scheduler.model.AccountUse;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.planning.Board;
import io.tarn.scheduler.reasons.Reasons;
import io.tarn.scheduler.reasons.Survey;
import io.tarn.scheduler.reasons.Surveys;
import io.tarn.scheduler.shares.Accounts;
import io.tarn.scheduler.shares.Tally;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers questions about the queue at one time, and remembers the work for as long as nothing changes. */
final class Moment {
    private static final int JOBS_AHEAD_SHOWN = 10;
    private static final int NAMES_A_GROUP = 5;

    final Instant now;
    final Reasons reasons;

    private final Board board;
    private final Map<String, Integer> positions = new HashMap<>();
    private @Nullable List<Ticket> front;

    Moment(Board board, Surveys surveys, Instant now) {
        this.board = board;
        this.now = now;
        reasons = new Reasons(board, surveys, now);
    }

    List<Ticket> front() {
        if (front == null) {
            front = Lineup.front(board, now, Scheduler.FRONT);
        }
        return front;
    }

    OptionalInt position(Ticket job) {
        if (positions.isEmpty()) {
            // Spares each batch of submissions the work of putting the front in order.
            OptionalInt parked = board.queue.positionIfLatelyParked(job);
            if (parked.isPresent()) {
                return parked.getAsInt() <= Scheduler.FRONT ? parked : OptionalInt.empty();
            }
            if (board.queue.leastAheadInLine(job) >= Scheduler.FRONT) {
                return OptionalInt.empty();
            }
            front().forEach(ahead -> positions.put(ahead.id(), positions.size() + 1));
        }
        Integer position = positions.get(job.id());
        return position == null ? OptionalInt.empty() : OptionalInt.of(position);
    }

    JobExplanation explain(Ticket job) {
        return JobExplanation.newBuilder()
                .addAllNodeGroups(new Survey(board, job, now).groups(NAMES_A_GROUP))
                .addAllJobsAhead(front().stream()
                        .map(Ticket::id)
                        .takeWhile(id -> !id.equals(job.id()))
                        .limit(JOBS_AHEAD_SHOWN)
                        .toList())
                .addAllReservedNodes(board.claims().of(job).stream()
                        .flatMap(claim -> claim.nodes().stream())
                        .map(node -> node.offer().name())
                        .sorted()
                        .toList())
                .build();
    }

    List<AccountUse> use(String queue) {
        Map<Account, Integer> queued = board.queue.countByAccount();
        List<AccountUse> users = Stream.concat(List.copyOf(board.accounts.all()).stream(), queued.keySet().stream())
                .filter(account -> account.queue().equals(queue))
                .distinct()
                .sorted(Comparator.comparing(Account::user))
                .map(account -> use(account, queued.getOrDefault(account, 0), board.accounts.of(account)))
                .filter(use -> use.queued() > 0 || use.held().jobs() > 0 || use.recentShare() > 0)
                .toList();
        AccountUse whole = use(
                new Account(queue, ""),
                users.stream().mapToInt(AccountUse::queued).sum(),
                board.accounts.ofQueue(queue));
        return Stream.concat(Stream.of(whole), users.stream()).toList();
    }

    private AccountUse use(Account account, int queued, Tally tally) {
        return new AccountUse(account, queued, tally.held(), Accounts.recentShare(tally, board.nodes.capacity(), now));
    }
}
