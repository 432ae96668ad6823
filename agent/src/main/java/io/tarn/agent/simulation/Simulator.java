package io.tarn.agent.simulation;

import io.tarn.agent.AgentException;
import io.tarn.agent.host.Disk;
import io.tarn.agent.identity.Identity;
import io.tarn.agent.identity.StateFolder;
import io.tarn.agent.journal.Journal;
import io.tarn.agent.session.Gateway;
import io.tarn.agent.session.Loop;
import io.tarn.agent.session.Outcome;
import io.tarn.agent.session.Session;
import io.tarn.agent.v1.EnrolResponse;
import io.tarn.agent.v1.Host;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Runs every simulated machine of one state folder, on a few threads and shared connections. */
public final class Simulator implements AutoCloseable {
    private static final int LOOPS = 4;

    private static final int MACHINES_A_CONNECTION = 1000;

    private static final Duration SEARCH_PERIOD = Duration.ofMillis(500);

    private final URI address;
    private final Path folder;
    private final Consumer<String> log;
    private final Outcome outcome = new Outcome();
    private final Set<Path> running = new HashSet<>();
    private final List<Loop> loops = new ArrayList<>();
    private final List<Gateway> gateways = new ArrayList<>();

    /** @param log takes sentences for the operator, from any thread */
    public Simulator(URI address, Path folder, Consumer<String> log) {
        this.address = address;
        this.folder = folder;
        this.log = log;
    }

    /** Adds machines to the inventory and to the folder, whether or not a simulator is running there. */
    public static List<EnrolResponse> enrol(URI address, Path folder, String joinToken, SimulatedMachines machines)
            throws InterruptedException {
        try (Gateway gateway = new Gateway(address)) {
            return new SimulatedEnrolment(gateway, folder, joinToken).enrol(machines);
        } catch (IOException e) {
            throw Outcome.ofFiles(e);
        }
    }

    /** Whether a simulator, in any process, has the folder. */
    public static boolean isRunning(Path folder) {
        try {
            return StateFolder.isLocked(folder);
        } catch (IOException e) {
            throw Outcome.ofFiles(e);
        }
    }

    /**
     * Serves until {@link #close}, picking up machines that are enrolled meanwhile.
     *
     * @throws io.tarn.agent.FolderInUseException if another simulator has the folder
     */
    public void run() throws InterruptedException {
        try (StateFolder state = StateFolder.lock(folder)) {
            try {
                do {
                    startNewMachines(state.path().resolve(SimulatedEnrolment.MACHINES));
                } while (!outcome.await(SEARCH_PERIOD));
            } finally {
                loops.forEach(Loop::close);
                gateways.forEach(Gateway::close);
            }
        } catch (IOException e) {
            throw Outcome.ofFiles(e);
        }
    }

    /** Makes {@link #run} return, from any thread. */
    @Override
    public void close() {
        outcome.stop();
    }

    private void startNewMachines(Path machines) throws IOException {
        int before = running.size();
        for (Path machine : Disk.list(machines)) {
            if (!machine.getFileName().toString().startsWith(".") && running.add(machine)) {
                start(machine, running.size() - 1);
            }
        }
        if (running.size() > before) {
            log.accept("Simulated machines: " + running.size() + ".");
        }
    }

    private void start(Path machine, int index) throws IOException {
        if (index < LOOPS) {
            loops.add(new Loop("simulator-" + index, outcome::fail));
        }
        if (index % MACHINES_A_CONNECTION == 0) {
            gateways.add(new Gateway(address));
        }
        Loop loop = loops.get(index % LOOPS);
        Gateway gateway = gateways.get(index / MACHINES_A_CONNECTION);
        Identity identity = Identity.load(machine)
                .orElseThrow(() -> new AgentException(machine + " is not a simulated machine's folder. Delete it."));
        Host host = SimulatedEnrolment.loadHost(machine);
        // One machine's word on the connection stands for all.
        var listener = new Session.Listener(
                index == 0 ? log : notice -> {},
                refusal -> log.accept("The simulated machine in " + machine + " has stopped: " + refusal.getMessage()));
        loop.execute(() -> {
            SimulatedWorkload workload = new SimulatedWorkload(loop, Journal.open(machine.resolve("journal")));
            workload.resume();
            new Session(gateway, loop, identity.credential(), host, workload, Session.PATIENCE, listener).start();
        });
    }
}
