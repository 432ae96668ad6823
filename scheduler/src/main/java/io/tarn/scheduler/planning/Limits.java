package io.tarn.scheduler.planning;

import io.tarn.api.v1.Job;
import io.tarn.scheduler.model.Account;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Load;
import io.tarn.scheduler.model.Placement;
import io.tarn.scheduler.model.QueuePolicy;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.shares.Accounts;
import io.tarn.scheduler.shares.Tally;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The limits of queues, users and arrays during one cycle. Room within a limit is kept for a job that waits, as room on a
 * node is, so that small jobs cannot keep a large one over the limit for ever.
 */
public final class Limits {
    private final Rules rules;
    private final Accounts accounts;
    private final Map<Tally, Kept> kept = new HashMap<>();

    /**
     * A limit that keeps a job waiting.
     *
     * @param keptFor set where the job would be within the limit, but for the room that is kept for this other one
     */
    public record Reached(
            Job.WaitCause cause,
            Load limit,
            Tally tally,
            @Nullable Ticket keptFor) {}

    private record Asked(String jobId, Load load, Instant end) {}

    /** Room for {@code first} and those after it, which a job may borrow if it ends by {@code until}. */
    private record Kept(Ticket first, Load load, Instant until) {
        Kept and(Kept later) {
            return new Kept(first, load.plus(later.load), until.isBefore(later.until) ? until : later.until);
        }
    }

    Limits(Rules rules, Accounts accounts) {
        this.rules = rules;
        this.accounts = accounts;
    }

    public boolean isThrottled(Ticket job) {
        return job.array().maxRunning() > 0
                && accounts.tasksOf(job.array().id()) >= job.array().maxRunning();
    }

    /** Whether any limit keeps the job from starting now. */
    boolean stop(Ticket job, Instant now) {
        return isThrottled(job) || reached(job, job.endIfStartedAt(now)) != null;
    }

    /** The limit that the job would pass if it ran until {@code end}. */
    public @Nullable Reached reached(Ticket job, Instant end) {
        return reached(new Asked(job.id(), job.demand().load(), end), job.account());
    }

    /** For a job for which no room is kept. */
    boolean admit(Account account, Demand demand, Instant end) {
        return reached(new Asked("", demand.load(), end), account) == null;
    }

    private @Nullable Reached reached(Asked asked, Account account) {
        QueuePolicy queue = rules.queue(account.queue());
        Reached users = reached(asked, Job.WaitCause.USER_LIMIT, queue.userLimit(), accounts.of(account));
        return users != null
                ? users
                : reached(asked, Job.WaitCause.QUEUE_LIMIT, queue.limit(), accounts.ofQueue(queue.name()));
    }

    private @Nullable Reached reached(Asked asked, Job.WaitCause cause, Load limit, Tally tally) {
        if (!limit.admits(tally.held(), asked.load())) {
            return new Reached(cause, limit, tally, null);
        }
        Kept room = kept.get(tally);
        boolean delays = room != null
                && !room.first().id().equals(asked.jobId())
                && asked.end().isAfter(room.until())
                && !limit.admits(tally.held().plus(room.load()), asked.load());
        return room != null && delays ? new Reached(cause, limit, tally, room.first()) : null;
    }

    /** For a job that is within its limits and waits for nodes, which it will not have before {@code until}. */
    void keepFor(Ticket job, Instant until) {
        Kept room = new Kept(job, job.demand().load(), until);
        kept.merge(accounts.of(job.account()), room, Kept::and);
        kept.merge(accounts.ofQueue(job.account().queue()), room, Kept::and);
    }

    /** Whether the job is the first that this limit stops, and ever could be within it. */
    boolean mayKeepWithin(Reached reached, Ticket job) {
        return !kept.containsKey(reached.tally())
                && reached.limit().admits(Load.NONE, job.demand().load());
    }

    void keepWithin(Reached reached, Ticket job) {
        Load load = job.demand().load();
        Load held = reached.tally().held();
        Instant opens = Instant.EPOCH;
        for (Placement running : reached.tally().running()) {
            if (reached.limit().admits(held, load)) {
                break;
            }
            if (running.expectedEnd().equals(Ticket.NEVER)) {
                opens = Instant.EPOCH;
                break;
            }
            opens = running.expectedEnd();
            held = held.minus(running.job().demand().load());
        }
        kept.put(reached.tally(), new Kept(job, load, opens));
    }
}
