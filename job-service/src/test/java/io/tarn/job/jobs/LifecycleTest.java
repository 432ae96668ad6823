package io.tarn.job.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tarn.api.v1.Job;
import io.tarn.events.v1.RunEnded;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class LifecycleTest {
    @ParameterizedTest
    @CsvSource({
        "RUNNING, EXITED, 0, 0, SUCCEEDED, 0",
        "STARTING, EXITED, 3, 0, FAILED, 0",
        "STOPPING, EXITED, 0, 0, CANCELLED, 0",
        "STOPPING, LOST, 0, 0, CANCELLED, 0",
        "RUNNING, TIME_LIMIT, 0, 0, TIMED_OUT, 0",
        "STARTING, START_FAILED, 0, 0, FAILED, 0",
        "RUNNING, INTERRUPTED, 0, 0, QUEUED, 1",
        "RUNNING, LOST, 0, 2, QUEUED, 3",
        "RUNNING, CAUSE_UNSPECIFIED, 0, 0, QUEUED, 1",
        "RUNNING, INTERRUPTED, 0, 3, FAILED, 3",
        "STARTING, REFUSED, 0, 3, QUEUED, 3"
    })
    void aRunsEndDecidesTheJobs(
            Job.State state, RunEnded.Cause cause, int exitCode, int requeues, Job.State next, int requeuesAfter) {
        Lifecycle.Outcome outcome = Lifecycle.afterEnd(
                state,
                requeues,
                RunEnded.newBuilder().setCause(cause).setExitCode(exitCode).build(),
                false);
        assertThat(tuple(outcome.state(), outcome.requeues())).isEqualTo(tuple(next, requeuesAfter));
    }

    @Test
    void nothingIsRequeuedIntoAPoolThatIsBeingDeleted() {
        assertThat(Lifecycle.afterEnd(
                                Job.State.RUNNING,
                                0,
                                RunEnded.newBuilder()
                                        .setCause(RunEnded.Cause.INTERRUPTED)
                                        .build(),
                                true)
                        .state())
                .isEqualTo(Job.State.CANCELLED);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "STARTING")
    void aStartMovesOnlyAStartingJob(Job.State state) {
        assertThat(Lifecycle.afterStart(state)).isEqualTo(state);
    }
}
