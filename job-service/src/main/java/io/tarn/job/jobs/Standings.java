package io.tarn.job.jobs;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobExplanation;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.store.Batcher;
import io.tarn.kit.store.Database;
import io.tarn.scheduler.Scheduler;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * Finds where queued jobs stand, from the memory of their pool's writer. Questions that come together share one turn at
 * the lock and one forecast, so that callers who poll cannot crowd out the writer.
 */
@Singleton
final class Standings {
    private static final int BYTES_A_JOB = 256;

    private final Database database;
    private final PoolWriters writers;
    private final Clock clock;
    private final Batcher<Question, List<Seen>> batcher =
            new Batcher<>(question -> BYTES_A_JOB * question.jobs().size(), this::answer);

    Standings(Database database, PoolWriters writers, Clock clock) {
        this.database = database;
        this.writers = writers;
        this.clock = clock;
    }

    /** @param explanation empty unless it was asked for, and the job is queued */
    record Seen(JobRow job, Optional<Standing> standing, JobExplanation explanation) {
        static Seen unqueued(JobRow job) {
            return new Seen(job, Optional.empty(), JobExplanation.getDefaultInstance());
        }

        Job withStanding(Job.Builder described) {
            return standing.map(queued -> queued.onto(described))
                    .orElse(described)
                    .build();
        }
    }

    private record Question(List<JobRow> jobs, boolean explain) {}

    private record Look(
            List<List<Seen>> answers,
            Instant now,
            int queued,
            Uni<Map<String, Instant>> estimates,
            Uni<Positions> positions) {}

    /** If any is queued, all that are unfinished are read again, so that they and the standings are of one moment. */
    Uni<List<Seen>> of(String poolId, List<JobRow> jobs, boolean explain) {
        return jobs.stream().noneMatch(job -> job.state == Job.State.QUEUED)
                ? Uni.createFrom().item(jobs.stream().map(Seen::unqueued).toList())
                : batcher.submit(poolId, new Question(jobs, explain));
    }

    private Uni<List<Decision<List<Seen>>>> answer(String poolId, List<Question> batch) {
        Set<String> unfinished = batch.stream()
                .flatMap(question -> question.jobs().stream())
                .filter(job -> !job.isFinal())
                .map(job -> job.id)
                .collect(toSet());
        return database.transact(transaction -> writers.readState(
                        transaction,
                        poolId,
                        state -> JobRow.among(transaction.session(), poolId, unfinished)
                                .map(fresh -> look(state, batch, fresh, transaction.now()))))
                .chain(look -> look.estimates()
                        .chain(estimates -> look.positions()
                                .map(positions -> look.answers().stream()
                                        .map(answer -> Decision.accept(answer.stream()
                                                .map(seen -> complete(seen, look, estimates, positions))
                                                .toList()))
                                        .toList())));
    }

    private Look look(PoolState state, List<Question> batch, List<JobRow> fresh, Instant now) {
        Map<String, JobRow> byId = fresh.stream().collect(toMap(job -> job.id, job -> job));
        QueueView view = new QueueView(state, now);
        List<List<Seen>> answers = batch.stream()
                .map(question -> question.jobs().stream()
                        .map(asked -> {
                            JobRow job = byId.getOrDefault(asked.id, asked);
                            job.request = asked.request;
                            return see(view, job, question.explain());
                        })
                        .toList())
                .toList();
        Map<Boolean, List<Seen>> byFront = answers.stream()
                .flatMap(List::stream)
                .filter(seen -> seen.standing().isPresent())
                .collect(groupingBy(seen -> seen.standing().orElseThrow().isInFront()));
        OptionalLong newestInFront = byFront.getOrDefault(true, List.of()).stream()
                .filter(seen -> !seen.job().held)
                .mapToLong(seen -> seen.job().sequence)
                .max();
        return new Look(
                answers,
                now,
                state.scheduler.queued(),
                newestInFront.isPresent()
                        ? state.outlook.estimates(state, newestInFront.getAsLong(), clock, now)
                        : Uni.createFrom().item(Map.of()),
                byFront.containsKey(false)
                        ? state.outlook.positions(state, clock, now)
                        : Uni.createFrom().item(Positions.NONE));
    }

    private static Seen see(QueueView view, JobRow job, boolean explain) {
        return job.state == Job.State.QUEUED
                ? new Seen(
                        job,
                        Optional.of(view.standing(job)),
                        explain ? view.explain(job) : JobExplanation.getDefaultInstance())
                : Seen.unqueued(job);
    }

    /** An older outlook is kept within what is possible now. */
    private static Seen complete(Seen seen, Look look, Map<String, Instant> estimates, Positions positions) {
        JobRow job = seen.job();
        Optional<Standing> standing = seen.standing().map(rough -> {
            if (rough.isInFront()) {
                Optional<Instant> estimate = Optional.ofNullable(estimates.get(job.id))
                        .filter(start -> !job.held)
                        .map(start -> start.isBefore(look.now()) ? look.now() : start);
                return new Standing(rough.position(), rough.why(), estimate);
            }
            int position = Math.min(positions.of(job.sequence).orElse(rough.position()), look.queued());
            return new Standing(Math.max(Scheduler.FRONT + 1, position), rough.why(), Optional.empty());
        });
        return new Seen(job, standing, seen.explanation());
    }
}
