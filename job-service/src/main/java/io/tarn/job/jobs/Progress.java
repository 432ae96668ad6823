package io.tarn.job.jobs;

import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobDependency;
import io.tarn.kit.rules.Rule;

/**
 * How far a job or an array has come, as those that wait for it see it.
 *
 * @param flawed it, or one of its tasks, has ended without success
 */
@Rule
record Progress(boolean ended, boolean flawed) {
    static Progress of(Job.State state) {
        boolean ended = Lifecycle.isFinal(state);
        return new Progress(ended, ended && state != Job.State.SUCCEEDED);
    }

    /** Of two tasks together. */
    Progress and(Progress other) {
        return new Progress(ended && other.ended, flawed || other.flawed);
    }

    boolean meets(JobDependency.After after) {
        return ended && !rulesOut(after);
    }

    boolean rulesOut(JobDependency.After after) {
        return switch (after) {
            case ANY -> false;
            case FAILURE -> ended && !flawed;
            default -> flawed;
        };
    }
}
