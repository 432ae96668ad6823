package io.tarn.agent.simulation;

import io.tarn.agent.AgentException;
import io.tarn.agent.v1.EnrolResponse;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Runs every simulated machine of one state folder. */
public final class Simulator implements AutoCloseable {
    /** @param log takes sentences for the operator, from any thread */
    public Simulator(URI address, Path folder, Consumer<String> log) {}

    /** Adds machines to the inventory and to the folder, whether or not a simulator is running there. */
    public static List<EnrolResponse> enrol(URI address, Path folder, String joinToken, SimulatedMachines machines)
            throws InterruptedException {
        throw new AgentException("Machines cannot be simulated yet.");
    }

    /** Whether a simulator, in any process, has the folder. */
    public static boolean isRunning(Path folder) {
        throw new AgentException("Machines cannot be simulated yet.");
    }

    /**
     * Serves until {@link #close}, picking up machines that are enrolled meanwhile.
     *
     * @throws io.tarn.agent.FolderInUseException if another simulator has the folder
     */
    public void run() throws InterruptedException {
        throw new AgentException("Machines cannot be simulated yet.");
    }

    /** Makes {@link #run} return, from any thread. */
    @Override
    public void close() {}
}
