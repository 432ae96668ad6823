package io.tarn.agent.simulation;

import io.tarn.agent.identity.StateFolder;
import io.tarn.agent.session.Gateway;
import io.tarn.agent.session.Loop;
import io.tarn.agent.session.Outcome;
import io.tarn.agent.session.Session;
import io.tarn.agent.session.Trust;
import io.tarn.agent.v1.EnrolResponse;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Runs every simulated machine of one state folder, on a few threads and shared connections. */
public final class Simulator implements AutoCloseable {
    private static final int LOOPS = 4;

    private static final int MACHINES_A_CONNECTION = 1000;

    private static final Duration SEARCH_PERIOD = Duration.ofMillis(500);

    private static final Duration ORDER_PERIOD = Duration.ofMillis(100);

    private final URI address;
    private final Trust trust;
    private final Path folder;
    private final Consumer<String> log;
    private final Outcome outcome = new Outcome();
    private final Map<Path, SimulatedMachine> running = new HashMap<>();
    private final List<Loop> loops = new ArrayList<>();
    private final List<Gateway> gateways = new ArrayList<>();

    /** @param log takes sentences for the operator, from any thread */
    public Simulator(URI address, Path folder, Consumer<String> log) {
        this(address, Trust.SYSTEM, folder, log);
    }

    public Simulator(URI address, Trust trust, Path folder, Consumer<String> log) {
        this.address = address;
        this.trust = trust;
        this.folder = folder;
        this.log = log;
    }

    /** Adds machines to the inventory and to the folder, whether or not a simulator is running there. */
    public static List<EnrolResponse> enrol(
            URI address, Trust trust, Path folder, String joinToken, SimulatedMachines machines)
            throws InterruptedException {
        try (Gateway gateway = new Gateway(address, trust)) {
            return new SimulatedEnrolment(gateway, folder, joinToken).enrol(machines);
        } catch (IOException e) {
            throw Outcome.ofFiles(e);
        }
    }

    /**
     * Returns once the order has taken effect on every machine named, or fails having changed none.
     *
     * @param patience how long to wait for the folder's simulator, which may be starting
     */
    public static void order(Path folder, Order order, List<String> machineNames, Duration patience)
            throws InterruptedException {
        try {
            new Orders(folder).give(order, machineNames, patience);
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
                Orders orders = new Orders(state.path());
                long nextSearch = System.nanoTime();
                do {
                    List<Path> waiting = orders.waiting();
                    if (!waiting.isEmpty() || System.nanoTime() - nextSearch >= 0) {
                        startNewMachines(state.path());
                        nextSearch = System.nanoTime() + SEARCH_PERIOD.toNanos();
                    }
                    for (Path order : waiting) {
                        orders.carryOut(order, running.values());
                    }
                } while (!outcome.await(ORDER_PERIOD));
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

    private void startNewMachines(Path state) throws IOException {
        int before = running.size();
        for (Path machine : SimulatedEnrolment.machinesIn(state)) {
            if (!running.containsKey(machine)) {
                running.put(machine, start(machine, running.size()));
            }
        }
        if (running.size() > before) {
            log.accept("Simulated machines: " + running.size() + ".");
        }
    }

    private SimulatedMachine start(Path machine, int index) throws IOException {
        if (index < LOOPS) {
            loops.add(new Loop("simulator-" + index, outcome::fail));
        }
        if (index % MACHINES_A_CONNECTION == 0) {
            gateways.add(new Gateway(address, trust));
        }
        Loop loop = loops.get(index % LOOPS);
        Gateway gateway = gateways.get(index / MACHINES_A_CONNECTION);
        // One machine's word on the connection stands for all.
        var listener = new Session.Listener(
                index == 0 ? log : notice -> {},
                refusal -> log.accept("The simulated machine in " + machine + " has stopped: " + refusal.getMessage()));
        return SimulatedMachine.start(machine, gateway, loop, listener);
    }
}
