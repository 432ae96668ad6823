package io.tarn.scheduler.model;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;

/**
 * A job as the scheduler knows it.
 *
 * @param sequence its place in the order of submission, which a requeue does not change; no two are equal
 * @param requestBytes what starting it costs of a commit's {@link Allowance}
 */
public record Ticket(
        String id,
        long sequence,
        int priority,
        Account account,
        Demand demand,
        Duration timeLimit,
        TaskArray array,
        int requestBytes) {
    public static final Duration NO_TIME_LIMIT = ChronoUnit.FOREVER.getDuration();

    /** When a job with no time limit ends, as far as anyone can tell. */
    public static final Instant NEVER = Instant.MAX;

    /** The order of one account's jobs. */
    public static final Comparator<Ticket> ORDER = (one, other) -> one.priority != other.priority
            ? Integer.compare(other.priority, one.priority)
            : Long.compare(one.sequence, other.sequence);

    public Instant endIfStartedAt(Instant start) {
        return end(start, timeLimit);
    }

    public static Instant end(Instant start, Duration timeLimit) {
        return timeLimit.equals(NO_TIME_LIMIT) || start.equals(NEVER) ? NEVER : start.plus(timeLimit);
    }

    /** The same job, using the objects of one with an equal account, demand and time limit, which saves a long queue memory. */
    public Ticket sharingPartsOf(Ticket like) {
        TaskArray shared = array.equals(like.array) ? like.array : array;
        return new Ticket(id, sequence, priority, like.account, like.demand, like.timeLimit, shared, requestBytes);
    }
}
