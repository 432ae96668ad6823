package io.tarn.agent.journal;

import com.google.protobuf.Timestamp;
import io.tarn.agent.v1.RunEnd;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * What the journal holds about one run. After a power cut that may be no more than its id.
 *
 * @param changed when it was last written: once the run has ended, the time of its end
 * @param stored whether node-service has stored the end
 */
public record Entry(String runId, Map<String, String> values, Instant changed, boolean stored) {
    public static final String PROJECT = "project";
    public static final String USER = "user";
    public static final String WORKDIR = "workdir";
    public static final String MEMORY_LIMIT = "memorylimit";
    public static final String CPU_LIMIT = "cpulimit";
    public static final String START = "start";

    // keeper.pl writes these too.
    public static final String CAUSE = "cause";
    public static final String EXIT = "exit";
    public static final String MESSAGE = "message";

    // And only it writes these: its process id, and that the limits could not be set.
    public static final String KEEPER = "keeper";
    public static final String UNLIMITED = "unlimited";

    public Optional<String> value(String name) {
        return Optional.ofNullable(values.get(name));
    }

    public String project() {
        return value(PROJECT).orElse("");
    }

    public Optional<Instant> start() {
        return value(START).map(Instant::parse);
    }

    public Optional<RunEnd> end() {
        // A file's time comes from a coarser clock than the start does.
        Instant time = start().filter(changed::isBefore).orElse(changed);
        return value(CAUSE).map(cause -> {
            RunEnd.Builder end = RunEnd.newBuilder()
                    .setRunId(runId)
                    .setTime(timestamp(time))
                    .setCause(RunEnd.Cause.valueOf(cause))
                    .setMessage(value(MESSAGE).orElse(""));
            value(EXIT).map(Integer::parseInt).ifPresent(end::setExitCode);
            return end.build();
        });
    }

    public static Timestamp timestamp(Instant time) {
        return Timestamp.newBuilder()
                .setSeconds(time.getEpochSecond())
                .setNanos(time.getNano())
                .build();
    }
}
