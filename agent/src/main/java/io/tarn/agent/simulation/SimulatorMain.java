package io.tarn.agent.simulation;

import io.tarn.agent.Launch;
import java.nio.file.Path;
import java.util.List;

/**
 * The simulator for a supervisor to start:
 *
 * <pre>SimulatorMain --address URL --state FOLDER</pre>
 *
 * The folder may be empty or missing. Any signal may end the process.
 */
public final class SimulatorMain {
    private SimulatorMain() {}

    public static void main(String[] arguments) throws InterruptedException {
        Launch.run(arguments, List.of("--address", "--state"), given -> {
            try (Simulator simulator =
                    new Simulator(given.address(), Path.of(given.required("--state")), Launch::log)) {
                simulator.run();
            }
        });
    }
}
