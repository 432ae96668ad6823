package io.tarn.agent.keeper;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.tarn.agent.AgentException;
import io.tarn.agent.journal.Journal;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** The agent's side of keeper.pl: one process that forks a keeper for each run. For use by one thread. */
public final class Launcher implements AutoCloseable {
    private final Process process;
    private final Listener listener;
    private final String stoppedMessage;
    private volatile boolean closed;

    /** Called on the launcher's threads. */
    public interface Listener {
        void started(String runId);

        /**
         * The run's processes are gone. Can come twice.
         *
         * @param unwritten its end, if its journal entry would not take that; otherwise empty
         */
        void ended(String runId, Map<String, String> unwritten);

        void failed(AgentException failure);
    }

    private Launcher(Process process, Listener listener, String stoppedMessage) {
        this.process = process;
        this.listener = listener;
        this.stoppedMessage = stoppedMessage;
    }

    /** Starts one whose keepers wait this grace, in whole seconds, from TERM to KILL. */
    public static Launcher open(Scripts scripts, Journal journal, Duration grace, Listener listener)
            throws IOException {
        Process process = scripts.start(
                "keeper.pl",
                journal.activeFolder().toString(),
                journal.logFolder().toString(),
                Long.toString(grace.toSeconds()));
        Launcher launcher = new Launcher(
                process,
                listener,
                "The process that launches jobs has stopped; see " + scripts.errors() + " and start the agent again.");
        startThread("launcher-output", launcher::readOutput);
        // Keepers share the launcher's output, so its end does not show there.
        startThread("launcher-exit", launcher::awaitExit);
        return launcher;
    }

    public void start(String runId, Request run) {
        send("start", runId, run);
    }

    /** Asks to hear the end of a run that an earlier agent started, once these remains of it have gone. */
    public void watch(String runId, Request remains) {
        send("watch", runId, remains);
    }

    public void stop(String runId) {
        send("stop", runId, new Request());
    }

    /** Like {@link #stop}, but the run ends as lost, so that its job runs again. */
    public void shutDown(String runId) {
        send("shutdown", runId, new Request());
    }

    /** The socket of door.pl. It is named through the launcher's folder, since a socket's path must be short. */
    public Path door(String keeperId) {
        return Path.of("/proc", Long.toString(process.pid()), "cwd", "door-" + keeperId);
    }

    /** The launcher carries out what it has been sent and ends. Keepers go on. */
    @Override
    public void close() {
        closed = true;
        try {
            process.getOutputStream().close();
        } catch (IOException e) {
            process.destroyForcibly();
        }
    }

    private void send(String action, String runId, Request request) {
        try {
            request.with("action", action).with("run", runId).writeTo(process.getOutputStream());
        } catch (IOException e) {
            fail();
        }
    }

    private void readOutput() {
        try (BufferedReader lines = process.inputReader(US_ASCII)) {
            for (String line = lines.readLine(); line != null && !closed; line = lines.readLine()) {
                String runId = line.split(" ", 3)[1];
                if (line.startsWith("started ")) {
                    listener.started(runId);
                } else {
                    listener.ended(runId, Journal.parse(line.replace(' ', '\n') + "\n"));
                }
            }
        } catch (IOException e) {
            fail();
        }
    }

    private void awaitExit() {
        try {
            process.waitFor();
            fail();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void fail() {
        if (!closed) {
            listener.failed(new AgentException(stoppedMessage));
        }
    }

    private static void startThread(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
    }
}
