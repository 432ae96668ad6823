package io.tarn.cli.local;

import io.tarn.agent.AgentException;
import io.tarn.agent.simulation.Simulator;
import io.tarn.local.Installation;
import io.tarn.local.home.Layout;
import io.tarn.local.home.PrivateFiles;
import io.tarn.local.processes.Jvm;
import io.tarn.local.processes.Launch;
import io.tarn.local.processes.Probe;
import io.tarn.local.processes.Program;
import io.tarn.local.processes.Supervisor;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The process behind this home's simulated machines, which starts once there are any. */
record LocalSimulator(Layout home, Installation installation, Path jar) implements Program {
    /** The simulator's own process. Arguments: the home and the gateway's address. */
    public static void main(String[] arguments) throws InterruptedException {
        Path folder = new Layout(Path.of(arguments[0])).simulator();
        try (Simulator simulator = new Simulator(URI.create(arguments[1]), folder, Supervisor::log)) {
            simulator.run();
        } catch (AgentException e) {
            Supervisor.log("The simulator stopped. " + e.getMessage());
            System.exit(1);
        }
    }

    @Override
    public String name() {
        return "simulator";
    }

    @Override
    public List<String> needs() {
        return installation.agentNeeds();
    }

    @Override
    public boolean isWanted() {
        return !PrivateFiles.list(home.simulator().resolve("machines")).isEmpty();
    }

    @Override
    public Launch launch() {
        List<String> arguments = List.of(
                "-cp",
                jar.toString(),
                LocalSimulator.class.getName(),
                home.root().toString(),
                installation.address());
        return Jvm.withHeap(512)
                .quickToStart()
                .with(List.of("-Xms16m"))
                .with(installation.settings().jvmOptions(name()))
                .launch(arguments, Map.of(), home.root());
    }

    @Override
    public Probe probe() {
        return Probe.NONE;
    }
}
