package io.tarn.agent;

import io.tarn.agent.accelerators.Watch;
import io.tarn.agent.containers.Containers;
import io.tarn.agent.files.WorkFolder;
import io.tarn.agent.health.Examination;
import io.tarn.agent.health.Monitor;
import io.tarn.agent.host.Addresses;
import io.tarn.agent.host.HostRoot;
import io.tarn.agent.host.Measurement;
import io.tarn.agent.identity.Enrolment;
import io.tarn.agent.identity.Fingerprint;
import io.tarn.agent.identity.Identity;
import io.tarn.agent.identity.SavedCredentials;
import io.tarn.agent.identity.StateFolder;
import io.tarn.agent.journal.Journal;
import io.tarn.agent.keeper.Keepers;
import io.tarn.agent.keeper.Scripts;
import io.tarn.agent.limits.Cgroups;
import io.tarn.agent.runs.ProcessWorkload;
import io.tarn.agent.runs.Shutdown;
import io.tarn.agent.runs.Timings;
import io.tarn.agent.session.Credentials;
import io.tarn.agent.session.Gateway;
import io.tarn.agent.session.Loop;
import io.tarn.agent.session.Outcome;
import io.tarn.agent.session.Session;
import io.tarn.agent.users.JobUsers;
import io.tarn.agent.v1.Host;
import io.tarn.api.v1.Size;
import io.tarn.contracts.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The agent of a real machine. */
public final class Agent implements AutoCloseable {
    /** The JVM flags that keep an agent's process small. */
    public static final List<String> JVM_FLAGS =
            List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xms12m", "-Xmn6m", "-Xmx128m");

    private static final Path HOST_FOLDER = Path.of("/var/lib/tarn");
    private static final Duration REJECTION_CHECK = Duration.ofMillis(100);
    private static final Duration FINDINGS_CHECK = Duration.ofMillis(10);

    private final AgentOptions options;
    private final Consumer<String> log;
    private final Path hostFolder;
    private final Timings timings;
    private final Duration patience;
    private final Outcome outcome = new Outcome();

    /** @param log takes sentences for the operator, from any thread */
    public Agent(AgentOptions options, Consumer<String> log) {
        this(options, log, HOST_FOLDER, Timings.withRetention(options.retention()), Session.PATIENCE);
    }

    Agent(AgentOptions options, Consumer<String> log, Path hostFolder, Timings timings, Duration patience) {
        this.options = options;
        this.log = log;
        this.hostFolder = hostFolder;
        this.timings = timings;
        this.patience = patience;
    }

    /**
     * Enrols if need be, and serves until {@link #close}. Waits for a control plane that is down.
     *
     * @throws FolderInUseException if another agent has the state folder
     * @throws AgentException for anything else that the operator has to put right
     */
    public void run() throws InterruptedException {
        JobUsers users = new JobUsers(options.users(), options.uidRange(), hostFolder);
        try (Gateway gateway = new Gateway(options.address(), options.trust());
                StateFolder folder = StateFolder.lock(options.stateFolder())) {
            Path state = folder.path();
            Cgroups cgroups = Cgroups.open(options.limits());
            log.accept(cgroups.enforcement().getMessage());
            Scripts scripts = Scripts.install(state);
            Path work = WorkFolder.createBase(workBase(state, users), users.isSingleUser());
            Optional<Containers> containers =
                    Containers.open(options.containers(), options.sharedPaths(), users.isSingleUser(), state, scripts);
            containers.map(Containers::describe).ifPresent(log);
            Watch watch =
                    new Watch(options.accelerators(), scripts, options.health().timeout(), log);
            Examination examination = new Examination(
                    () -> measure(state, users, cgroups, containers),
                    watch,
                    options.health(),
                    List.of(work, state),
                    scripts);
            try (watch;
                    MachineMeter meter = new MachineMeter(watch, work);
                    Monitor monitor = new Monitor(examination, log, outcome::fail)) {
                if (!awaitFirstFindings(monitor)) {
                    return;
                }
                Host host = monitor.latest().host();
                Enrolment enrolment = new Enrolment(options, state, gateway, host, outcome, log);
                Optional<Identity> identity = enrolment.loadOrEnrol();
                while (identity.isPresent()) {
                    var parts = new ProcessWorkload.Parts(
                            Journal.open(state.resolve(Enrolment.JOURNAL)),
                            new WorkFolder(work.resolve(identity.get().tag()), host.getSharedPathsList()),
                            scripts,
                            users,
                            timings,
                            cgroups,
                            containers,
                            () -> monitor.latest().host(),
                            watch::latest);
                    Optional<Refusal> rejection =
                            serve(gateway, new SavedCredentials(state, identity.get()), monitor, meter, parts);
                    identity = rejection.isPresent() ? enrolment.startAfresh(rejection.get()) : Optional.empty();
                }
            }
        } catch (IOException e) {
            throw Outcome.ofFiles(e);
        }
    }

    /** Makes {@link #run} return, from any thread. Jobs go on running. */
    @Override
    public void close() {
        outcome.stop();
    }

    /** The id of the machine that the state folder is enrolled as. */
    public static Optional<String> machineId(Path stateFolder) {
        try {
            return Identity.load(stateFolder).filter(Identity::isEnrolled).map(Identity::machineId);
        } catch (IOException e) {
            throw Outcome.ofFiles(e);
        }
    }

    /** The ids of the machines that the state folder was enrolled as before it was moved or copied. */
    public static List<String> formerMachineIds(Path stateFolder) {
        try {
            return Enrolment.formerIdentities(stateFolder).stream()
                    .map(Identity::machineId)
                    .toList();
        } catch (IOException e) {
            throw Outcome.ofFiles(e);
        }
    }

    /** How many runs of the state folder have their keeper, whether or not an agent is running. */
    public static int livingRuns(Path stateFolder) {
        Path journal = stateFolder.resolve(Enrolment.JOURNAL);
        try {
            return Files.isDirectory(journal) ? Keepers.countLiving(Journal.open(journal)) : 0;
        } catch (IOException e) {
            throw Outcome.ofFiles(e);
        }
    }

    /**
     * Ends the runs of an agent that has stopped (TERM, then KILL) and waits until their processes are gone. Its next
     * start reports them as lost.
     *
     * @throws FolderInUseException if the agent is running
     */
    public static void endRuns(Path stateFolder) throws InterruptedException {
        if (Files.isDirectory(stateFolder.resolve(Enrolment.JOURNAL))) {
            try (StateFolder folder = StateFolder.lock(stateFolder)) {
                Shutdown.endRuns(
                        Scripts.install(folder.path()),
                        Journal.open(folder.path().resolve(Enrolment.JOURNAL)));
            } catch (IOException e) {
                throw Outcome.ofFiles(e);
            }
        }
    }

    /** So that no machine is offered unchecked. False if the agent is closed first. */
    private boolean awaitFirstFindings(Monitor monitor) throws InterruptedException {
        CompletableFuture<Void> measured = monitor.measure();
        var unused = measured.whenComplete((done, failure) -> {
            if (failure != null) {
                outcome.fail(failure);
            }
        });
        while (!outcome.await(FINDINGS_CHECK)) {
            if (measured.isDone() && !measured.isCompletedExceptionally()) {
                monitor.checkEvery(options.health().interval());
                return true;
            }
        }
        return false;
    }

    /** Returns why node-service rejected the identity, or empty once the agent is closed. */
    private Optional<Refusal> serve(
            Gateway gateway, Credentials credentials, Monitor monitor, MachineMeter meter, ProcessWorkload.Parts parts)
            throws InterruptedException {
        CompletableFuture<Refusal> rejection = new CompletableFuture<>();
        Loop loop = new Loop("agent", outcome::fail);
        try (ProcessWorkload workload = new ProcessWorkload(loop, gateway, parts, log, outcome::fail);
                loop) {
            var listener = new Session.Listener(log, rejection::complete);
            RealMachine machine = new RealMachine(loop, workload, monitor, meter);
            Session session = new Session(gateway, loop, credentials, machine, workload, patience, listener);
            machine.onChange(session::machineChanged);
            session.start();
            while (!outcome.await(REJECTION_CHECK)) {
                if (rejection.isDone()) {
                    return Optional.of(rejection.join());
                }
            }
            return Optional.empty();
        }
    }

    /** A root agent's state is closed to its jobs, so their folders cannot be inside it. */
    private Path workBase(Path state, JobUsers users) {
        return Objects.requireNonNullElse(
                options.workFolder(), users.isSingleUser() ? state.resolve(Enrolment.WORK) : hostFolder);
    }

    private Host measure(Path state, JobUsers users, Cgroups cgroups, Optional<Containers> containers)
            throws IOException {
        HostRoot root = options.hostRoot();
        if (!Files.isDirectory(root.path())) {
            throw new AgentException("The host's root " + root.path() + " is not a folder.");
        }
        Measurement measured = Measurement.take(root);
        Size size = measured.size();
        Host.Builder host = Host.newBuilder()
                .setName(Objects.requireNonNullElse(options.name(), measured.hostName()))
                .setFingerprint(Fingerprint.of(state, root.identifiers()))
                .setBootId(root.bootId())
                .addAllAddresses(Addresses.ofThisHost())
                .setSize(size.toBuilder()
                        .setCpuMillis(Objects.requireNonNullElse(options.cpuMillis(), size.getCpuMillis()))
                        .setMemoryBytes(Objects.requireNonNullElse(options.memoryBytes(), size.getMemoryBytes())))
                .setOperatingSystem(measured.operatingSystem())
                .setEnforcement(cgroups.enforcement())
                .setSingleUser(users.isSingleUser());
        containers.ifPresent(engine -> engine.addTo(host));
        for (Path shared : options.sharedPaths()) {
            if (!Files.isDirectory(shared)) {
                throw new AgentException("The shared path " + shared + " is not a folder on this host.");
            }
            // Submitters may know it by either name.
            for (Path name : new LinkedHashSet<>(List.of(shared.toAbsolutePath().normalize(), shared.toRealPath()))) {
                host.addSharedPaths(name.toString());
            }
        }
        return host.build();
    }
}
