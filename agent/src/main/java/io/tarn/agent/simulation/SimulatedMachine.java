package io.tarn.agent.simulation;

import io.tarn.agent.AgentException;
import io.tarn.agent.identity.Identity;
import io.tarn.agent.journal.Journal;
import io.tarn.agent.session.Gateway;
import io.tarn.agent.session.Loop;
import io.tarn.agent.session.Machine;
import io.tarn.agent.session.Session;
import io.tarn.agent.v1.Health;
import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.Provision;
import io.tarn.agent.v1.Provision.Action;
import io.tarn.agent.v1.Provisioned;
import io.tarn.api.v1.Reading;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** One simulated machine's life: its boots, its steps and the orders that it is given. Confined to its loop. */
final class SimulatedMachine implements Machine {
    private static final Duration BOOT_TIME = Duration.ofMillis(300);

    private final Loop loop;
    private final Host enrolled;
    private final MachineState state;
    private final SimulatedWorkload workload;
    private final Session session;
    private final String savedName;
    private Runnable cancelStep = () -> {};

    private SimulatedMachine(Path folder, Gateway gateway, Loop loop, Session.Listener listener) throws IOException {
        Identity identity = Identity.load(folder)
                .orElseThrow(() -> new AgentException(folder + " is not a simulated machine's folder. Delete it."));
        this.loop = loop;
        this.enrolled = SimulatedEnrolment.loadHost(folder);
        this.state = MachineState.load(folder, enrolled);
        this.savedName = state.name;
        this.workload = new SimulatedWorkload(loop, Journal.open(folder.resolve("journal")), enrolled.getSize());
        this.session = new Session(gateway, loop, identity.credential(), this, workload, Session.PATIENCE, listener);
    }

    /** From any thread. */
    static SimulatedMachine start(Path folder, Gateway gateway, Loop loop, Session.Listener listener)
            throws IOException {
        SimulatedMachine machine = new SimulatedMachine(folder, gateway, loop, listener);
        loop.execute(() -> {
            machine.workload.resume();
            machine.scheduleStep();
            machine.connectAfter(Duration.ZERO);
        });
        return machine;
    }

    /** From any thread. Empty until Tarn has told it. */
    String name() {
        return session.machineName().isEmpty() ? savedName : session.machineName();
    }

    /** From any thread. */
    Optional<String> objectionTo(Order order) {
        return Troubles.objection(order, enrolled).map(why -> "Machine " + name() + " " + why);
    }

    /** From any thread. Completes once the order has taken effect, and would outlast the simulator. */
    CompletableFuture<Void> take(Order order) {
        CompletableFuture<Void> taken = new CompletableFuture<>();
        loop.execute(() -> {
            try {
                obey(order);
                taken.complete(null);
            } catch (IOException | RuntimeException e) {
                taken.completeExceptionally(e);
            }
        });
        return taken;
    }

    @Override
    public Host host() {
        return state.host;
    }

    @Override
    public Health health() {
        return state.troubles.health(enrolled, state.host);
    }

    @Override
    public CompletableFuture<Reading> read(Duration patience) {
        return CompletableFuture.completedFuture(
                SimulatedReadings.of(host(), health(), workload.loads(), Instant.now()));
    }

    @Override
    public Provisioned lastProvisioned() {
        return state.lastProvisioned;
    }

    @Override
    public void provision(Provision step) throws IOException {
        if (!step.getId().equals(state.step.getId())) {
            state.step = step;
            state.stepStart = Instant.now();
            scheduleStep();
            publish();
        }
    }

    private void obey(Order order) throws IOException {
        boolean wasSilent = state.troubles.isSilent();
        if (order instanceof Order.Reboot) {
            // The step is cut short, and begins afresh when node-service repeats it.
            state.step = Provision.getDefaultInstance();
            workload.loseAll();
            boot(state.host.toBuilder());
        } else {
            state.troubles = state.troubles.after(order);
        }
        if (order instanceof Order.Revive) {
            state.host = SimulatedHosts.withAccelerators(state.host, enrolled, Set.of());
        }
        if (wasSilent != state.troubles.isSilent()) {
            connectAfter(Duration.ZERO);
        }
        scheduleStep();
        publish();
    }

    private void scheduleStep() {
        cancelStep.run();
        if (!state.step.getId().isEmpty()) {
            Instant due = state.stepStart.plus(state.troubles.stepTime());
            cancelStep = loop.after(Duration.between(Instant.now(), due), this::finishStep);
        }
    }

    private void finishStep() throws IOException {
        Provision step = state.step;
        Provisioned.Builder outcome = Provisioned.newBuilder().setId(step.getId());
        Optional<Order.Fail> failure = state.troubles.failureOf(step.getAction());
        if (failure.isEmpty()) {
            outcome.setFailure(perform(step));
        } else if (!failure.get().quietly()) {
            outcome.setFailure("The simulated machine was told to fail this step.");
        }
        if (step.getAction() == Action.WIPE && outcome.getFailure().isEmpty()) {
            outcome.setHost(host()).setHealth(health());
        }
        state.step = Provision.getDefaultInstance();
        state.lastProvisioned = outcome.build();
        publish();
    }

    /** Returns why it cannot be done, or nothing. */
    private String perform(Provision step) throws IOException {
        Host.Builder next = state.host.toBuilder();
        if (!step.getDriverVersion().isEmpty() && enrolled.getAcceleratorsCount() > 0) {
            next.setDriverVersion(step.getDriverVersion());
        }
        switch (step.getAction()) {
            case WIPE -> workload.stopAll();
            case REBOOT, INSTALL_DRIVER -> {
                workload.loseAll();
                boot(next);
            }
            case INSTALL_SYSTEM -> {
                workload.forgetAll();
                boot(next.setOperatingSystem(step.getOperatingSystem()));
            }
            case ACTION_UNSPECIFIED, UNRECOGNIZED -> {
                return "The simulator does not know this step.";
            }
        }
        return "";
    }

    private void boot(Host.Builder host) {
        state.troubles = state.troubles.after(new Order.Reboot());
        state.host = SimulatedHosts.withAccelerators(
                host.setBootId(UUID.randomUUID().toString()).build(), enrolled, state.troubles.missingAccelerators());
        connectAfter(BOOT_TIME);
    }

    /** Drops the session that there is. A silent machine opens no other. */
    private void connectAfter(Duration delay) {
        if (state.troubles.isSilent()) {
            session.disconnect();
        } else {
            session.connectAfter(delay);
        }
    }

    private void publish() throws IOException {
        state.name = name();
        state.save();
        session.machineChanged();
    }
}
