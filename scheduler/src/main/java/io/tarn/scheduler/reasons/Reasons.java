package io.tarn.scheduler.reasons;

import io.tarn.api.v1.Job;
import io.tarn.scheduler.model.Amounts;
import io.tarn.scheduler.model.Load;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.model.Wait;
import io.tarn.scheduler.planning.Board;
import io.tarn.scheduler.planning.Claim;
import io.tarn.scheduler.planning.Limits;
import io.tarn.scheduler.queue.Parked;
import io.tarn.scheduler.reasons.Surveys.Alike;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Why queued jobs wait, at one moment. */
public final class Reasons {
    private final Board board;
    private final Surveys lately;
    private final Instant now;
    private final Map<Alike, Wait> surveyed = new HashMap<>();

    public Reasons(Board board, Surveys lately, Instant now) {
        this.board = board;
        this.lately = lately;
        this.now = now;
    }

    public Prospect prospect(Ticket job) {
        Survey survey = new Survey(board, job, now);
        return new Prospect(
                Optional.of(why(job, alike -> survey.why()))
                        .filter(wait -> wait.cause() != Job.WaitCause.WAIT_CAUSE_UNSPECIFIED),
                survey.groups(Integer.MAX_VALUE));
    }

    public Wait why(Ticket job) {
        return why(
                job,
                alike -> surveyed.computeIfAbsent(
                        alike,
                        absent -> lately.recall(
                                alike, board.nodes.all().size(), now, () -> new Survey(board, job, now).why())));
    }

    private Wait why(Ticket job, Function<Alike, Wait> survey) {
        Optional<Parked> parked = board.queue.parked(job);
        if (parked.isPresent()) {
            return parked.get().why();
        }
        Optional<Claim> claim = board.claims().of(job);
        if (claim.isPresent()) {
            return claim.get().preempting()
                    ? new Wait(Job.WaitCause.PREEMPTING, "other jobs are stopping to make room for it")
                    : survey.apply(new Alike(job.account(), job.demand(), job.timeLimit(), job.id()));
        }
        if (board.limits().isThrottled(job)) {
            return new Wait(
                    Job.WaitCause.ARRAY_LIMIT,
                    "its array may run " + Amounts.count(job.array().maxRunning(), "task") + " at once");
        }
        Limits.Reached reached = board.limits().reached(job, job.endIfStartedAt(now));
        return reached != null
                ? overLimit(job, reached)
                : survey.apply(new Alike(job.account(), job.demand(), job.timeLimit(), ""));
    }

    private static Wait overLimit(Ticket job, Limits.Reached reached) {
        boolean ofUser = reached.cause() == Job.WaitCause.USER_LIMIT;
        String queue = "queue " + job.account().queue();
        Ticket ahead = reached.keptFor();
        if (ahead != null) {
            return new Wait(
                    reached.cause(),
                    "what is left of " + (ofUser ? "its user's limit in " + queue : "the limit of " + queue)
                            + " is kept for job " + ahead.id() + ", which is ahead");
        }
        Load limit = reached.limit();
        Load held = reached.tally().held();
        Load needed = job.demand().load();
        Measure passed = Stream.of(
                        new Measure(Load::jobs, count -> Amounts.count(count, "job")),
                        new Measure(Load::acceleratorMillis, Amounts::accelerators),
                        new Measure(Load::cpuMillis, Amounts::cpus),
                        new Measure(Load::memoryBytes, Amounts::memory))
                .filter(measure -> measure.of(needed) > 0 && measure.of(held.plus(needed)) > measure.of(limit))
                .findFirst()
                .orElseThrow();
        return new Wait(
                reached.cause(),
                (ofUser ? "its user may have " : queue + " may have ") + passed.inWords(limit)
                        + (ofUser ? " at once in " + queue : " at once") + ", and has " + passed.inWords(held)
                        + "; it would add " + passed.inWords(needed));
    }

    private record Measure(ToLongFunction<Load> amount, LongFunction<String> words) {
        long of(Load load) {
            return amount.applyAsLong(load);
        }

        String inWords(Load load) {
            return words.apply(of(load));
        }
    }
}
