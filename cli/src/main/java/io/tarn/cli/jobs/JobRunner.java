package io.tarn.cli.jobs;

import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.cli.Failure;
import io.tarn.cli.Shell;
import io.tarn.cli.api.Api;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Runs a job as though it were a local process: its output is the command's, and Ctrl-C cancels it. */
public final class JobRunner {
    /** How long Ctrl-C waits for a submission that is under way, and then for the job's last words. */
    private static final long LINGER_SECONDS = 5;

    private final Api api;
    private final Shell shell;

    public JobRunner(Api api, Shell shell) {
        this.api = api;
        this.shell = shell;
    }

    /** Returns the job as it ended; {@link Outcome} says what that means. */
    public Job run(SubmitJobRequest request, String idempotencyKey) {
        CompletableFuture<Optional<JobName>> submitted = new CompletableFuture<>();
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        shell.signals().beforeExit(() -> cancelUnlessDone(submitted, done));
        try {
            Job job = api.change(JobServiceGrpc.getSubmitJobMethod(), request, idempotencyKey);
            JobName name = new JobName(request.getProject(), request.getPool(), job.getId());
            submitted.complete(Optional.of(name));
            return follow(name, job);
        } finally {
            submitted.complete(Optional.empty());
            done.complete(true);
        }
    }

    private Job follow(JobName name, Job job) {
        try {
            return new JobFollower(api, shell, name, 0).follow(job);
        } catch (RuntimeException e) {
            shell.tell("Job " + name.id() + " was not cancelled. Follow it with 'tarn job "
                    + (job.hasArray() ? "wait " : "logs -f ") + name.id() + "'.");
            throw e;
        }
    }

    private void cancelUnlessDone(CompletableFuture<Optional<JobName>> submitted, CompletableFuture<Boolean> done) {
        if (done.isDone()) {
            return;
        }
        Optional<JobName> name = submitted
                .completeOnTimeout(Optional.empty(), LINGER_SECONDS, TimeUnit.SECONDS)
                .join();
        if (name.isEmpty()) {
            shell.tell("Stopped while submitting. See with 'tarn job list' whether the job exists.");
        } else if (cancel(name.get())) {
            done.completeOnTimeout(false, LINGER_SECONDS, TimeUnit.SECONDS).join();
        }
    }

    private boolean cancel(JobName name) {
        shell.tell("Cancelling job " + name.id() + ".");
        try {
            api.change(JobServiceGrpc.getCancelJobMethod(), name.toCancel());
            return true;
        } catch (RuntimeException e) {
            if (Api.isRefusal(e, Reason.JOB_FINISHED)) {
                return true;
            }
            shell.tell("Job " + name.id() + " could not be cancelled: "
                    + Failure.of(e).getMessage());
            return false;
        }
    }
}
