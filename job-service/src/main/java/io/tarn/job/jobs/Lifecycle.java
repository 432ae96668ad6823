package io.tarn.job.jobs;

import io.tarn.api.v1.Job;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.events.v1.RunEnded;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.rules.Rule;
import java.util.List;

/** How a job moves between its states. Final states are final, and news of anything but its latest run changes nothing. */
@Rule
final class Lifecycle {
    static final int MOST_REQUEUES = 3;
    static final String POOL_DELETED = "Its pool was deleted.";
    static final List<Job.State> PLACED = List.of(Job.State.STARTING, Job.State.RUNNING, Job.State.STOPPING);

    private Lifecycle() {}

    /** Where a job goes when its run ends. The private message, if there is one, is for those who may read its command. */
    record Outcome(Job.State state, int requeues, String message, String privateMessage) {
        Outcome(Job.State state, int requeues, String message) {
            this(state, requeues, message, "");
        }
    }

    static boolean isFinal(Job.State state) {
        return state != Job.State.QUEUED && !PLACED.contains(state);
    }

    static Job.State afterStart(Job.State state) {
        return state == Job.State.STARTING ? Job.State.RUNNING : state;
    }

    /** Cancelling twice is harmless. */
    static Decision<Job.State> afterCancel(Job.State state) {
        if (state == Job.State.QUEUED || state == Job.State.CANCELLED) {
            return Decision.accept(Job.State.CANCELLED);
        }
        return PLACED.contains(state)
                ? Decision.accept(Job.State.STOPPING)
                : Decision.refuse(new Refusal(Reason.JOB_FINISHED, "The job has already ended: it is " + state + ".")
                        .with("state", state));
    }

    /** For a job that is placed. */
    static Outcome afterEnd(Job.State state, int requeues, RunEnded run, boolean poolDeleting) {
        if (state == Job.State.STOPPING) {
            return new Outcome(Job.State.CANCELLED, requeues, "It was cancelled.");
        }
        return switch (run.getCause()) {
            case EXITED ->
                new Outcome(
                        run.getExitCode() == 0 ? Job.State.SUCCEEDED : Job.State.FAILED,
                        requeues,
                        "",
                        run.getMessage());
            case CANCELLED -> new Outcome(Job.State.CANCELLED, requeues, "It was cancelled.");
            case TIME_LIMIT -> new Outcome(Job.State.TIMED_OUT, requeues, "It reached its time limit.");
            case START_FAILED -> new Outcome(Job.State.FAILED, requeues, "It could not be started.", run.getMessage());
            // A cause from a later release is one more way for a node to take a run away.
            case REFUSED, INTERRUPTED, LOST, CAUSE_UNSPECIFIED, UNRECOGNIZED ->
                poolDeleting ? new Outcome(Job.State.CANCELLED, requeues, POOL_DELETED) : requeue(requeues, run);
        };
    }

    private static Outcome requeue(int requeues, RunEnded run) {
        if (run.getCause() == RunEnded.Cause.REFUSED) {
            return new Outcome(Job.State.QUEUED, requeues, "");
        }
        return requeues < MOST_REQUEUES
                ? new Outcome(Job.State.QUEUED, requeues + 1, (run.getMessage() + " It was requeued.").strip())
                : new Outcome(
                        Job.State.FAILED,
                        requeues,
                        (run.getMessage() + " It had been requeued " + MOST_REQUEUES + " times already.").strip());
    }
}
