package io.tarn.agent;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The agent of a real machine. */
public final class Agent implements AutoCloseable {
    /** The JVM flags that keep an agent's process small. */
    public static final List<String> JVM_FLAGS = List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xms8m", "-Xmn4m", "-Xmx96m");

    /** @param log takes sentences for the operator, from any thread */
    public Agent(AgentOptions options, Consumer<String> log) {}

    /**
     * Enrols if need be, and serves until {@link #close}. Waits for a control plane that is down.
     *
     * @throws FolderInUseException if another agent has the state folder
     * @throws AgentException for anything else that the operator has to put right
     */
    public void run() throws InterruptedException {
        throw new AgentException("The agent cannot run jobs yet.");
    }

    /** Makes {@link #run} return, from any thread. Jobs go on running. */
    @Override
    public void close() {}

    /** The id of the machine that the state folder is enrolled as. */
    public static Optional<String> machineId(Path stateFolder) {
        throw new AgentException("The agent cannot run jobs yet.");
    }

    /**
     * Ends the runs of an agent that has stopped (TERM, then KILL) and waits until their processes are gone. Its next
     * start reports them as lost.
     *
     * @throws FolderInUseException if the agent is running
     */
    public static void endRuns(Path stateFolder) throws InterruptedException {
        throw new AgentException("The agent cannot run jobs yet.");
    }
}
