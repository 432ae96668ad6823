package io.tarn.cli.replay;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * A row of the job file, with its times.
 *
 * @param arrival after the first job's
 * @param duration how long it runs once it has started
 */
record TimedJob(TraceJob job, Duration arrival, Duration duration) {
    /** Seconds, of the trace or since 1970. Milliseconds since 1970 are past it. */
    private static final long LATEST = 9_999_999_999L;

    private static final long STILL_RUNNING = -1;

    private record Times(TraceJob job, long created, long started, long deleted) {}

    /** A job that never started in the trace runs for as long as it existed, and one that never ended, until its end. */
    static List<TimedJob> read(Path file) throws IOException {
        List<String> columns = Stream.concat(TraceJob.COLUMNS.stream(), Stream.of("creation_time", "deletion_time"))
                .toList();
        List<Times> rows = Sheet.read(file, columns, TimedJob::times);
        long first = rows.stream().mapToLong(Times::created).min().orElseThrow();
        long last = rows.stream()
                .mapToLong(row -> Math.max(row.started(), row.deleted()))
                .max()
                .orElseThrow();
        return rows.stream()
                .map(row -> new TimedJob(
                        row.job(),
                        Duration.ofSeconds(row.created() - first),
                        Duration.ofSeconds((row.deleted() == STILL_RUNNING ? last : row.deleted()) - row.started())))
                .toList();
    }

    private static Times times(Sheet.Row row) {
        TraceJob job = TraceJob.of(row);
        long created = row.number("creation_time", LATEST);
        long started = row.number("scheduled_time", LATEST, created);
        long deleted = row.number("deletion_time", LATEST, STILL_RUNNING);
        if (deleted != STILL_RUNNING && deleted < started) {
            throw row.mistake("deletion_time " + deleted + " is before the job's start at " + started);
        }
        return new Times(job, created, started, deleted);
    }

    TimedJob arrivingFaster(double speed) {
        return new TimedJob(job, Duration.ofMillis(Math.round(arrival.toMillis() / speed)), duration);
    }
}
