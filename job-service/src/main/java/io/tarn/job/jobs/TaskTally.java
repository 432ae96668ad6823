package io.tarn.job.jobs;

import io.tarn.api.v1.Job;
import io.tarn.kit.rules.Rule;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An array's tasks, summed up.
 *
 * @param held whether all of those that are queued are
 * @param firstQueued the sequence of the first of those
 * @param lastEnd of those that have ended
 */
@Rule
record TaskTally(
        Job.TaskCounts counts,
        boolean held,
        @Nullable Long firstQueued,
        @Nullable Instant firstStart,
        @Nullable Instant lastEnd) {

    Job.State state() {
        if (counts.getRunning() > 0) {
            return Job.State.RUNNING;
        }
        if (counts.getQueued() > 0) {
            return Job.State.QUEUED;
        }
        if (counts.getSucceeded() == counts.getTotal()) {
            return Job.State.SUCCEEDED;
        }
        return counts.getFailed() + counts.getTimedOut() == 0 ? Job.State.CANCELLED : Job.State.FAILED;
    }

    Progress progress() {
        return new Progress(
                Lifecycle.isFinal(state()), counts.getFailed() + counts.getCancelled() + counts.getTimedOut() > 0);
    }
}
