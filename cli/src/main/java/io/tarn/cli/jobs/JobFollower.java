package io.tarn.cli.jobs;

import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.LogPiece;
import io.tarn.api.v1.ReadJobLogRequest;
import io.tarn.cli.Shell;
import io.tarn.cli.api.Api;
import io.tarn.contracts.Quantities;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Predicate;

/**
 * Follows one job through restarts of the installation. Standard output gets the job's bytes, each once, and nothing
 * else.
 */
public final class JobFollower {
    /** A job that starts within this time was not kept waiting. */
    private static final Duration SHORT_WAIT = Duration.ofSeconds(2);

    private static final long FIRST_POLL_MILLIS = 20;
    private static final long LONGEST_POLL_MILLIS = 1000;

    private final Api api;
    private final Shell shell;
    private final JobName name;
    private final int rank;

    private String cursor = "";
    private int run;
    private String toldReason = "";

    public JobFollower(Api api, Shell shell, JobName name, int rank) {
        this.api = api;
        this.shell = shell;
        this.name = name;
        this.rank = rank;
    }

    /** Copies the job's output until it has finished, and returns it as it ended. */
    public Job follow(Job known) {
        if (known.hasArray()) {
            shell.tell("Waiting for array " + name.id() + ". Each task has its own output: 'tarn job logs "
                    + JobViews.aTask(known) + "'.");
            return await(known);
        }
        Job job = pollUntil(known, seen -> seen.getState() != Job.State.QUEUED || seen.getRuns() > 0);
        copyLog(job, true);
        job = Outcome.isFinal(job) ? job : get();
        // A service that shuts down may end the stream in good order, before the job has finished.
        while (!Outcome.isFinal(job)) {
            shell.sleep(Duration.ofMillis(LONGEST_POLL_MILLIS));
            job = get();
            copyLog(job, !Outcome.isFinal(job));
        }
        return job;
    }

    /** Waits until the job has finished, without reading its output. */
    Job await(Job known) {
        return pollUntil(known, Outcome::isFinal);
    }

    void copyLog(Job job, boolean follow) {
        ReadJobLogRequest.Builder request = ReadJobLogRequest.newBuilder()
                .setProject(name.project())
                .setPool(name.pool())
                .setJob(name.id())
                .setRank(rank)
                .setFollow(follow);
        api.follow(
                JobServiceGrpc.getReadJobLogMethod(),
                () -> request.setCursor(cursor).build(),
                piece -> copy(job, piece));
    }

    private void copy(Job job, LogPiece piece) {
        if (run > 0 && piece.getRun() > run) {
            String why = job.getRetries() > 0 ? " failed or was interrupted" : " was interrupted";
            shell.tell("Job " + name.id() + why + ". The output of run " + piece.getRun() + " follows.");
        }
        if (piece.getOmittedBytes() > 0) {
            shell.tell("[" + Quantities.describeBytes(piece.getOmittedBytes())
                    + " of output left out here: a run's log keeps its beginning and its end]");
        }
        shell.out().writeBytes(piece.getData().toByteArray());
        shell.requireReader();
        run = Math.max(run, piece.getRun());
        if (!piece.getCursor().isEmpty()) {
            cursor = piece.getCursor();
        }
    }

    private Job pollUntil(Job known, Predicate<Job> reached) {
        Instant tellFrom = shell.clock().instant().plus(SHORT_WAIT);
        long pause = FIRST_POLL_MILLIS;
        Job job = known;
        while (!reached.test(job)) {
            if (shell.clock().instant().isAfter(tellFrom)) {
                tellWhyItWaits(job);
            }
            shell.sleep(Duration.ofMillis(pause));
            pause = Math.min(pause + pause / 4, LONGEST_POLL_MILLIS);
            job = get();
        }
        return job;
    }

    private void tellWhyItWaits(Job job) {
        String reason = job.hasWaitReason() ? ": " + job.getWaitReason() : ".";
        if (job.getState() == Job.State.QUEUED && !reason.equals(toldReason)) {
            String place = job.hasQueuePosition() ? " at position " + job.getQueuePosition() : "";
            shell.tell("Job " + name.id() + " is queued" + place + reason);
            if (job.hasEstimatedStartTime()) {
                shell.tell("Estimated start: " + JobViews.estimate(job, shell.clock()) + ".");
            }
            toldReason = reason;
        }
    }

    private Job get() {
        return api.readPatiently(JobServiceGrpc.getGetJobMethod(), name.toGet());
    }
}
