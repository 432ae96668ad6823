package io.tarn.job.retention;

import io.quarkus.runtime.Startup;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.job.jobs.JobRow;
import io.tarn.job.jobs.JobSettings;
import io.tarn.kit.store.Chores;
import io.tarn.kit.store.Retentions;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** How long finished jobs and their logs are kept. The log goes first, and never outlasts its job. */
@Startup
@Singleton
public final class Expiry {
    private final Optional<Duration> logsKept;
    private final Instant start;
    private final Clock clock;

    Expiry(Chores chores, DataSource database, JobSettings settings, Clock clock) {
        Optional<Duration> jobsKept = Retentions.parse("TARN_JOBS_RETENTION", settings.retention());
        this.logsKept = Stream.of(jobsKept, Retentions.parse("TARN_JOBS_LOG_RETENTION", settings.logRetention()))
                .flatMap(Optional::stream)
                .min(Duration::compareTo);
        this.start = Retentions.start(database);
        this.clock = clock;
        logsKept.ifPresent(kept -> chores.prune("logs", kept, start, OldLogs::deleteSome));
        jobsKept.ifPresent(kept -> {
            chores.prune("jobs", kept, start, OldJobs::deleteSome);
            chores.prune("arrays", kept, start, OldJobs::deleteAnArray);
        });
    }

    /** Call it after reading the log. It goes by the time too, as a log that is half deleted has not been marked yet. */
    public void requireLog(JobRow job) {
        boolean due = Optional.ofNullable(job.endTime)
                .map(end -> end.isBefore(start) ? start : end)
                .flatMap(end -> logsKept.map(end::plus))
                .filter(clock.instant()::isAfter)
                .isPresent();
        if (job.runs > 0 && (due || job.logExpired)) {
            throw new Refusal(
                            Reason.LOG_EXPIRED,
                            "The log of job " + Refusal.quote(job.id) + " has expired."
                                    + logsKept.filter(kept -> due)
                                            .map(kept -> " Logs are kept for " + kept.toDays()
                                                    + " days after their job's end.")
                                            .orElse(""))
                    .with("job", job.id);
        }
    }
}
