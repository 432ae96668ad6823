package io.tarn.agent.runs;

import io.tarn.agent.AgentException;
import io.tarn.agent.journal.Entry;
import io.tarn.agent.journal.Journal;
import io.tarn.agent.keeper.Launcher;
import io.tarn.agent.keeper.Scripts;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Ends the runs that a stopped agent has left running. */
public final class Shutdown implements Launcher.Listener {
    private static final Duration LONGEST_WAIT = Timings.GRACE.multipliedBy(3);

    private final Semaphore ended = new Semaphore(0);

    private Shutdown() {}

    public static void endRuns(Scripts scripts, Journal journal) throws IOException, InterruptedException {
        List<Entry> running =
                journal.active().stream().filter(entry -> entry.end().isEmpty()).toList();
        Shutdown shutdown = new Shutdown();
        try (Launcher launcher = Launcher.open(scripts, journal, Timings.GRACE, shutdown)) {
            for (Entry run : running) {
                launcher.shutDown(run.runId());
                launcher.watch(run.runId(), Remains.of(run));
            }
            if (!shutdown.ended.tryAcquire(running.size(), LONGEST_WAIT.toSeconds(), TimeUnit.SECONDS)) {
                throw new AgentException(
                        "Some jobs' processes have not ended after " + LONGEST_WAIT.toSeconds() + " seconds.");
            }
        }
    }

    @Override
    public void started(String runId) {}

    @Override
    public void ended(String runId, Map<String, String> unwritten) {
        ended.release();
    }

    /** Shows as a wait that runs out. */
    @Override
    public void failed(AgentException failure) {}
}
