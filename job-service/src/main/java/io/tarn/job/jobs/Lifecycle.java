package io.tarn.job.jobs;

import io.tarn.api.v1.Job;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Rule;
import io.tarn.scheduler.model.Amounts;
import java.util.List;
import java.util.Optional;

/** How a job moves between its states. Final states are final, and news of anything but its latest run changes nothing. */
@Rule
final class Lifecycle {
    static final String CANCELLED = "It was cancelled.";
    static final String POOL_DELETED = "Its pool was deleted.";
    static final List<Job.State> PLACED = List.of(Job.State.STARTING, Job.State.RUNNING, Job.State.STOPPING);

    private Lifecycle() {}

    /** How often a job has been, and may be, requeued after an interruption and tried again after a failure. */
    record Chances(int requeues, int maxRequeues, int retriesUsed, int retries) {
        Chances requeued() {
            return new Chances(requeues + 1, maxRequeues, retriesUsed, retries);
        }

        Chances retried() {
            return new Chances(requeues, maxRequeues, retriesUsed + 1, retries);
        }
    }

    /** Where a job goes when its run ends. The private message, if there is one, is for those who may read its command. */
    record Outcome(Job.State state, Chances chances, String message, String privateMessage) {}

    static boolean isFinal(Job.State state) {
        return state != Job.State.QUEUED && !PLACED.contains(state);
    }

    static Job.State afterStart(Job.State state) {
        return state == Job.State.STARTING ? Job.State.RUNNING : state;
    }

    /** Cancelling twice is harmless. */
    static Optional<Refusal> checkCancel(Job.State state) {
        return state == Job.State.CANCELLED ? Optional.empty() : checkUnfinished(state);
    }

    static Optional<Refusal> checkUnfinished(Job.State state) {
        return isFinal(state)
                ? Optional.of(new Refusal(Reason.JOB_FINISHED, "The job has already ended: it is " + state + ".")
                        .with("state", state))
                : Optional.empty();
    }

    /** @param queued whether the job is, or any task of the array */
    static Optional<Refusal> checkHold(Job.State state, boolean queued) {
        return queued
                ? Optional.empty()
                : Optional.of(new Refusal(Reason.JOB_NOT_QUEUED, "Only a queued job can be held: it is " + state + ".")
                        .with("state", state));
    }

    /** For a placed job whose ranks have all ended. */
    static Outcome afterEnd(Fate fate, Chances chances, boolean poolDeleting) {
        Outcome outcome = switch (fate.kind()) {
            case OPEN -> throw new IllegalArgumentException("No rank has ended");
            case SUCCEEDED -> outcome(Job.State.SUCCEEDED, chances, fate, "");
            case TIMED_OUT -> outcome(Job.State.TIMED_OUT, chances, fate, "");
            case CANCELLED -> outcome(Job.State.CANCELLED, chances, fate, "");
            case REFUSED -> outcome(Job.State.QUEUED, chances, fate, "");
            case FAILED ->
                chances.retriesUsed() < chances.retries() && !poolDeleting
                        ? retry(fate, chances.retried())
                        : outcome(Job.State.FAILED, chances, fate, "");
            case INTERRUPTED -> requeue(fate, chances);
        };
        boolean takenAway = fate.kind() == Fate.Kind.REFUSED || fate.kind() == Fate.Kind.INTERRUPTED;
        return poolDeleting && takenAway ? new Outcome(Job.State.CANCELLED, chances, POOL_DELETED, "") : outcome;
    }

    private static Outcome retry(Fate fate, Chances chances) {
        String code = fate.exitCode() == null ? "" : "Its last run ended with code " + fate.exitCode() + ". ";
        return outcome(
                Job.State.QUEUED,
                chances,
                fate,
                code + "This is retry " + chances.retriesUsed() + " of " + chances.retries() + ".");
    }

    private static Outcome requeue(Fate fate, Chances chances) {
        if (chances.requeues() < chances.maxRequeues()) {
            return outcome(Job.State.QUEUED, chances.requeued(), fate, "It was requeued.");
        }
        return outcome(
                Job.State.FAILED,
                chances,
                fate,
                chances.requeues() == 0
                        ? "It may not be requeued."
                        : "It had been requeued " + Amounts.count(chances.requeues(), "time") + " already.");
    }

    private static Outcome outcome(Job.State state, Chances chances, Fate fate, String more) {
        return new Outcome(
                state,
                chances,
                (fate.message() + " " + more).strip(),
                fate.privateMessage().isEmpty() ? "" : (fate.privateMessage() + " " + more).strip());
    }
}
