package io.tarn.job.jobs;

import io.tarn.api.v1.Job;
import io.tarn.kit.rules.Rule;
import io.tarn.kit.rules.Times;
import io.tarn.scheduler.Scheduler;
import io.tarn.scheduler.model.Wait;
import java.time.Instant;
import java.util.Optional;

/** Where a queued job stands, and why it waits. */
@Rule
record Standing(int position, Wait why, Optional<Instant> estimate) {
    boolean isInFront() {
        return position <= Scheduler.FRONT;
    }

    Job.Builder onto(Job.Builder job) {
        estimate.map(Times::toProto).ifPresent(job::setEstimatedStartTime);
        return job.setQueuePosition(position).setWaitCause(why.cause()).setWaitReason(why.reason());
    }

    /** Empty if it has one. */
    String whyNoEstimate() {
        if (estimate.isPresent()) {
            return "";
        }
        return switch (why.cause()) {
            case HELD -> "it is held";
            case BURST -> "it is not in line yet";
            case NEVER_FITS -> "the pool as it is now cannot run it";
            case NO_NODE, ACCELERATOR_MODEL -> "no node that could run it is available";
            default -> {
                if (!isInFront()) {
                    yield "only the first " + Scheduler.FRONT + " queued jobs get one";
                }
                yield why.cause() == Job.WaitCause.DEPENDENCY
                        ? "a job that it waits for, or one in its way, has no time limit or no estimate itself"
                        : "it waits for a job that has no time limit, for a node to come back, or for a limit to be raised";
            }
        };
    }
}
