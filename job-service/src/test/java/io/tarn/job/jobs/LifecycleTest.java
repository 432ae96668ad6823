package io.tarn.job.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tarn.api.v1.Job;
import io.tarn.api.v1.RunUsage;
import io.tarn.events.v1.RunEnded;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class LifecycleTest {
    private static final Fate OPEN = new Fate(Fate.Kind.OPEN, "", "", null);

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
        Fate before = state == Job.State.STOPPING ? Fate.cancelled(Lifecycle.CANCELLED) : OPEN;
        Lifecycle.Outcome outcome = Lifecycle.afterEnd(
                before.after(end(cause, exitCode), ""), new Lifecycle.Chances(requeues, 3, 0, 0), false);
        assertThat(tuple(outcome.state(), outcome.chances().requeues())).isEqualTo(tuple(next, requeuesAfter));
    }

    @ParameterizedTest
    @CsvSource({
        "EXITED, 0, EXITED, 0, SUCCEEDED, 0",
        "EXITED, 0, EXITED, 2, FAILED, 2",
        "EXITED, 2, EXITED, 0, FAILED, 2",
        "EXITED, 2, EXITED, 1, FAILED, 2",
        "EXITED, 2, CANCELLED, 143, FAILED, 2",
        "EXITED, 1, LOST, 0, INTERRUPTED, 0",
        "EXITED, 1, TIME_LIMIT, 143, TIMED_OUT, 143",
        "INTERRUPTED, 143, EXITED, 1, INTERRUPTED, 143",
        "REFUSED, 0, CANCELLED, 143, REFUSED, 143"
    })
    void aGangsFateIsTheWeightiestOfItsRanks(
            RunEnded.Cause first, int firstCode, RunEnded.Cause second, int secondCode, Fate.Kind kind, int code) {
        Fate fate = OPEN.after(end(first, firstCode), "Rank 0 on a").after(end(second, secondCode), "Rank 1 on b");
        assertThat(tuple(fate.kind(), fate.exitCode())).isEqualTo(tuple(kind, code));
    }

    @Test
    void anEvictedRunNeverCountsAsSucceeded() {
        Fate fate = OPEN.and(Fate.evicted("preempted by job x")).after(end(RunEnded.Cause.EXITED, 0), "");
        Lifecycle.Outcome outcome = Lifecycle.afterEnd(fate, new Lifecycle.Chances(0, 3, 0, 0), false);
        assertThat(tuple(outcome.state(), outcome.message()))
                .isEqualTo(tuple(Job.State.QUEUED, "It was preempted by job x. It was requeued."));
        assertThat(fate.and(Fate.cancelled(Lifecycle.CANCELLED)).kind()).isEqualTo(Fate.Kind.CANCELLED);
    }

    @ParameterizedTest
    @CsvSource({
        "EXITED, 0, QUEUED, 1",
        "START_FAILED, 1, QUEUED, 2",
        "EXITED, 2, FAILED, 2",
        "TIME_LIMIT, 0, TIMED_OUT, 0",
        "LOST, 0, FAILED, 0"
    })
    void onlyAFailureIsRetried(RunEnded.Cause cause, int used, Job.State next, int usedAfter) {
        Lifecycle.Outcome outcome =
                Lifecycle.afterEnd(OPEN.after(end(cause, 1), ""), new Lifecycle.Chances(0, 0, used, 2), false);
        assertThat(tuple(outcome.state(), outcome.chances().retriesUsed())).isEqualTo(tuple(next, usedAfter));
    }

    @ParameterizedTest
    @CsvSource({"INTERRUPTED, CANCELLED", "REFUSED, CANCELLED", "EXITED, FAILED"})
    void nothingIsRequeuedIntoAPoolThatIsBeingDeleted(RunEnded.Cause cause, Job.State last) {
        assertThat(Lifecycle.afterEnd(OPEN.after(end(cause, 1), ""), new Lifecycle.Chances(0, 3, 0, 1), true)
                        .state())
                .isEqualTo(last);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "STARTING")
    void aStartMovesOnlyAStartingJob(Job.State state) {
        assertThat(Lifecycle.afterStart(state)).isEqualTo(state);
    }

    @ParameterizedTest
    @CsvSource({
        "EXITED, 137, FAILED, It was",
        "EXITED, 1, FAILED, It had a process",
        "EXITED, 0, SUCCEEDED, It had a process",
        "TIME_LIMIT, 137, TIMED_OUT, It reached its time limit. It had a process"
    })
    void everyReaderIsToldOfAKillForMemory(RunEnded.Cause cause, int code, Fate.Kind kind, String beginning) {
        Fate fate = OPEN.after(outOfMemory(end(cause, code)), "");

        assertThat(tuple(fate.kind(), fate.message(), fate.privateMessage()))
                .isEqualTo(tuple(
                        kind,
                        beginning + " killed for passing its memory limit of 256Mi. Ask for more with --memory.",
                        ""));
    }

    @Test
    void aGangNamesOneRankThatWasKilledForMemoryThoughAnotherFailedFirst() {
        RunEnded first = end(RunEnded.Cause.EXITED, 1).toBuilder()
                .setMessage("The log lacks 9 bytes.")
                .build();
        RunEnded killed = outOfMemory(end(RunEnded.Cause.EXITED, 137));

        Fate fate =
                OPEN.after(first, "Rank 0 on a").after(killed, "Rank 1 on b").after(killed, "Rank 2 on c");

        assertThat(fate.message())
                .startsWith("Rank 0 on a failed. Rank 1 on b was killed")
                .doesNotContain("Rank 2");
        assertThat(fate.privateMessage()).contains("9 bytes", "Rank 1 on b was killed");
    }

    private static RunEnded outOfMemory(RunEnded end) {
        return end.toBuilder()
                .setUsage(RunUsage.newBuilder().setOutOfMemory(true).setMemoryLimitBytes(256 << 20))
                .build();
    }

    private static RunEnded end(RunEnded.Cause cause, int exitCode) {
        return RunEnded.newBuilder().setCause(cause).setExitCode(exitCode).build();
    }
}
