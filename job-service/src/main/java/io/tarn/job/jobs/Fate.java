package io.tarn.job.jobs;

import io.tarn.contracts.Quantities;
import io.tarn.events.v1.RunEnded;
import io.tarn.kit.rules.Rule;
import org.jspecify.annotations.Nullable;

/**
 * What is to become of a placed job once all of its ranks have ended, by what is known so far.
 *
 * @param privateMessage if there is one, it is for those who may read the job's command
 */
@Rule
record Fate(
        Kind kind,
        String message,
        String privateMessage,
        @Nullable Integer exitCode) {
    private static final String OUT_OF_MEMORY = " killed for passing its memory limit of ";
    private static final int KILLED = 128 + 9;

    /**
     * Each overrules those before it. A rank's peers crash when it is taken away, and may well be heard of first: so an
     * interruption or a time limit overrules a failure.
     */
    enum Kind {
        OPEN,
        SUCCEEDED,
        FAILED,
        /** A node did not take its run, which costs the job nothing. */
        REFUSED,
        INTERRUPTED,
        TIMED_OUT,
        CANCELLED
    }

    static Fate cancelled(String why) {
        return new Fate(Kind.CANCELLED, why, "", null);
    }

    /** @param why words that follow "it was" */
    static Fate evicted(String why) {
        return new Fate(Kind.INTERRUPTED, "It was " + why + ".", "", null);
    }

    /** Whether the ranks that still run must be stopped. */
    boolean stopsAll() {
        return kind.compareTo(Kind.SUCCEEDED) > 0;
    }

    /** The exit code is that of the rank that decided the fate; failing that, the first that is not 0. */
    Fate and(Fate news) {
        if (news.kind.compareTo(kind) > 0) {
            return news;
        }
        boolean telling = news.exitCode != null && (exitCode == null || exitCode == 0);
        return telling ? new Fate(kind, message, privateMessage, news.exitCode) : this;
    }

    /** @param rank such as "Rank 1 on gpu-3"; empty for a job on one node */
    Fate after(RunEnded run, String rank) {
        Fate next = afterCause(run, rank);
        // A rank's peers crash when it is killed, and may well be heard of first.
        return run.getUsage().getOutOfMemory() && !next.message.contains(OUT_OF_MEMORY)
                ? next.adding(outOfMemory(run, rank))
                : next;
    }

    private static String outOfMemory(RunEnded run, String rank) {
        String who = rank.isEmpty() ? "It" : rank;
        boolean itself = run.getCause() == RunEnded.Cause.EXITED && run.getExitCode() == KILLED;
        return who + (itself ? " was" : " had a process") + OUT_OF_MEMORY
                + Quantities.describeBytes(run.getUsage().getMemoryLimitBytes()) + ". Ask for more with --memory.";
    }

    private Fate adding(String sentence) {
        return new Fate(
                kind,
                (message + " " + sentence).strip(),
                privateMessage.isEmpty() ? "" : privateMessage + " " + sentence,
                exitCode);
    }

    private Fate afterCause(RunEnded run, String rank) {
        Integer code = run.hasExitCode() ? run.getExitCode() : null;
        String where = rank.isEmpty() ? "" : rank + ": ";
        String told = run.getMessage().isEmpty() ? "" : where + run.getMessage();
        return and(
                switch (run.getCause()) {
                    case EXITED ->
                        run.getExitCode() == 0
                                ? new Fate(Kind.SUCCEEDED, "", told, code)
                                : new Fate(Kind.FAILED, rank.isEmpty() ? "" : rank + " failed.", told, code);
                    // A run that was told to stop has only done so.
                    case CANCELLED -> new Fate(stopsAll() ? kind : Kind.CANCELLED, Lifecycle.CANCELLED, "", code);
                    case TIME_LIMIT -> new Fate(Kind.TIMED_OUT, "It reached its time limit.", "", code);
                    case IDLE -> new Fate(Kind.TIMED_OUT, "It was idle for as long as its idle time-out.", "", code);
                    case START_FAILED -> new Fate(Kind.FAILED, where + "It could not be started.", told, code);
                    case REFUSED -> new Fate(Kind.REFUSED, "", "", code);
                    // A cause from a later release is one more way for a node to take a run away.
                    case INTERRUPTED, LOST, CAUSE_UNSPECIFIED, UNRECOGNIZED ->
                        new Fate(Kind.INTERRUPTED, told, "", code);
                });
    }
}
