package io.tarn.cli.jobs;

import io.tarn.api.v1.Job;
import java.util.Optional;

/** What a finished job means to a shell. */
public final class Outcome {
    private Outcome() {}

    public static boolean isFinal(Job job) {
        return switch (job.getState()) {
            case SUCCEEDED, FAILED, CANCELLED, TIMED_OUT -> true;
            default -> false;
        };
    }

    /** The job's own code, except that only success is 0. */
    public static int exitCode(Job job) {
        if (job.getState() == Job.State.SUCCEEDED) {
            return 0;
        }
        return job.getExitCode() >= 1 && job.getExitCode() <= 255 ? job.getExitCode() : 1;
    }

    /** For a job that has had no run. */
    static String whyNoOutput(Job job) {
        Optional<String> ending = isFinal(job) ? explanation(job) : Optional.empty();
        return ending.orElse("Job " + job.getId() + " has not started. Add -f to wait for its output.");
    }

    /** What its exit code does not say, such as why it did not succeed or that its log is incomplete. */
    public static Optional<String> explanation(Job job) {
        if (job.hasArray()) {
            return job.getState() == Job.State.SUCCEEDED
                    ? Optional.empty()
                    : Optional.of("Array " + job.getId() + " ended with " + JobViews.tasks(job)
                            + ". See 'tarn job list --array " + job.getId() + "'.");
        }
        boolean ownFailure = job.getState() == Job.State.FAILED && job.getExitCode() != 0;
        if ((job.getState() == Job.State.SUCCEEDED || ownFailure)
                && job.getMessage().isEmpty()) {
            return Optional.empty();
        }
        String ending = switch (job.getState()) {
            case SUCCEEDED -> " succeeded";
            case CANCELLED -> " was cancelled";
            case TIMED_OUT -> " timed out";
            default -> " failed";
        };
        return Optional.of(
                "Job " + job.getId() + ending + (job.getMessage().isEmpty() ? "." : ": " + job.getMessage()));
    }
}
