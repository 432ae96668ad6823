package io.tarn.cli.jobs;

import com.google.protobuf.util.Durations;
import io.tarn.api.v1.JobArray;
import io.tarn.api.v1.JobDependency.After;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.cli.options.ArrayIndexes;
import io.tarn.cli.options.Converters;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say when, how long and how often a job runs. Each that is given replaces what a job file says. */
final class JobTiming {
    @Option(
            names = "--time-limit",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "Stop it after running this long: 90s, 10m, 1h30m, 2d. With a limit it may start sooner.")
    private @Nullable Duration timeLimit;

    @Option(
            names = "--idle-timeout",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "With --type notebook: stop it once it has neither been reached nor computed for this long.")
    private @Nullable Duration idleTimeout;

    @Option(names = "--queue", paramLabel = "QUEUE", description = "The queue to wait in (default 'default').")
    private @Nullable String queue;

    @Option(names = "--priority", paramLabel = "N", description = "Higher goes first (default 0).")
    private @Nullable Integer priority;

    @Option(
            names = "--array",
            paramLabel = "INDEXES",
            converter = ArrayIndexes.class,
            description = "Make a task for each index: 0-99, 1,3,5-7 or 0-15:4. With 0-99%8, 8 run at a time.")
    private @Nullable JobArray array;

    @Option(
            names = {"--after", "--after-success"},
            paramLabel = "JOB",
            split = ",",
            description = "Start once these jobs or arrays have succeeded.")
    private List<String> afterSuccess = new ArrayList<>();

    @Option(
            names = "--after-failure",
            paramLabel = "JOB",
            split = ",",
            description = "Start once these have ended in any other way.")
    private List<String> afterFailure = new ArrayList<>();

    @Option(names = "--after-any", paramLabel = "JOB", split = ",", description = "Start once these have ended.")
    private List<String> afterAny = new ArrayList<>();

    @Option(
            names = "--retries",
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "Run it again up to N times if it fails (default 0).")
    private @Nullable Integer retries;

    @Option(
            names = "--max-requeues",
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "Requeue it at most N times after an interruption (usually 3).")
    private @Nullable Integer maxRequeues;

    @Option(names = "--hold", negatable = true, description = "Keep it from starting until 'tarn job release'.")
    private @Nullable Boolean hold;

    boolean namesQueue() {
        return queue != null;
    }

    Optional<JobArray> array() {
        return Optional.ofNullable(array);
    }

    void applyTo(SubmitJobRequest.Builder request) {
        if (timeLimit != null) {
            request.setTimeLimit(Durations.fromSeconds(timeLimit.toSeconds()));
        }
        if (idleTimeout != null) {
            request.setIdleTimeout(Durations.fromSeconds(idleTimeout.toSeconds()));
        }
        Optional.ofNullable(queue).ifPresent(request::setQueue);
        Optional.ofNullable(priority).ifPresent(request::setPriority);
        Optional.ofNullable(array).ifPresent(request::setArray);
        Optional.ofNullable(retries).ifPresent(request::setRetries);
        Optional.ofNullable(maxRequeues).ifPresent(request::setMaxRequeues);
        Optional.ofNullable(hold).ifPresent(request::setHold);
        if (!afterSuccess.isEmpty() || !afterFailure.isEmpty() || !afterAny.isEmpty()) {
            request.clearDependencies();
            dependOn(request, afterSuccess, After.SUCCESS);
            dependOn(request, afterFailure, After.FAILURE);
            dependOn(request, afterAny, After.ANY);
        }
    }

    private static void dependOn(SubmitJobRequest.Builder request, List<String> jobs, After after) {
        jobs.forEach(job -> request.addDependenciesBuilder().setJob(job.strip()).setAfter(after));
    }
}
