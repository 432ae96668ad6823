package io.tarn.cli.local;

import io.tarn.agent.Agent;
import io.tarn.agent.AgentException;
import io.tarn.agent.AgentOptions;
import io.tarn.agent.accelerators.AcceleratorOptions;
import io.tarn.agent.accelerators.ListedDevices;
import io.tarn.agent.containers.ContainerOptions;
import io.tarn.agent.containers.Mount;
import io.tarn.contracts.AgentCredentials;
import io.tarn.local.Installation;
import io.tarn.local.home.Layout;
import io.tarn.local.home.LocalFailure;
import io.tarn.local.home.PrivateFiles;
import io.tarn.local.home.Settings;
import io.tarn.local.processes.Jvm;
import io.tarn.local.processes.Launch;
import io.tarn.local.processes.Probe;
import io.tarn.local.processes.ProcessTable;
import io.tarn.local.processes.Program;
import io.tarn.local.processes.Supervisor;
import io.tarn.local.processes.Waiting;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** This machine's agent, which starts once it is enrolled or {@code up} has left it a join token. */
record LocalAgent(Layout home, Installation installation, Path jar) implements Program {
    static final String NAME = "agent";

    private static final String SHARED_PATHS = "TARN_LOCAL_SHARED_PATHS";
    private static final String USERS = "TARN_LOCAL_USERS";
    private static final String JOBS_FOLDER = "TARN_LOCAL_JOBS_DIR";
    private static final String LIMITS = "TARN_LOCAL_LIMITS";
    private static final String NVIDIA_SMI = "TARN_LOCAL_NVIDIA_SMI";
    private static final String NPU_SMI = "TARN_LOCAL_NPU_SMI";
    private static final String ACCELERATORS = "TARN_LOCAL_ACCELERATORS";
    private static final String KERNEL_LOG = "TARN_LOCAL_KERNEL_LOG";
    private static final String CONTAINER_ENGINE = "TARN_LOCAL_CONTAINER_ENGINE";
    private static final String CONTAINER_MOUNTS = "TARN_LOCAL_CONTAINER_MOUNTS";

    /** The agent's own process. Arguments: the home and the gateway's address. */
    public static void main(String[] arguments) throws InterruptedException {
        serve(new Layout(Path.of(arguments[0])), arguments[1], new Settings(System.getenv()));
        System.exit(1);
    }

    /** Returns only once the agent has failed, leaving its sentence where {@code up} looks. */
    static void serve(Layout home, String address, Settings settings) throws InterruptedException {
        try (Agent agent = new Agent(options(home, address, settings), Supervisor::log)) {
            agent.run();
        } catch (AgentException | LocalFailure e) {
            String sentence = "This machine's agent stopped. " + e.getMessage();
            Supervisor.log(sentence);
            new ProcessTable(home).putFailure(NAME, sentence);
        }
    }

    static Path joinToken(Layout home) {
        return home.secretFile("join-token");
    }

    static Path rejoinToken(Layout home) {
        return home.secretFile("rejoin-token");
    }

    static AgentOptions options(Layout home, String address, Settings settings) {
        Map<String, String> users = new TreeMap<>();
        for (String pair : settings.list(USERS)) {
            String[] names = pair.split("\\s*=\\s*", -1);
            if (names.length != 2 || names[0].isEmpty() || names[1].isEmpty()) {
                throw new LocalFailure(
                        USERS + " lists pairs of the form USER=UNIX_USER, and '" + pair + "' is not one.");
            }
            users.put(names[0], names[1]);
        }
        String limits = settings.get(LIMITS).orElse("on");
        if (!List.of("on", "off").contains(limits)) {
            throw new LocalFailure(LIMITS + " is 'on' or 'off', and not '" + limits + "'.");
        }
        return AgentOptions.builder(URI.create(address), home.localAgent())
                .joinTokens(() -> awaitToken(joinToken(home)))
                .rejoinTokens(
                        refusal -> AgentCredentials.isRevocation(refusal) ? awaitRejoinToken(home) : Optional.empty())
                .sharedPaths(settings.list(SHARED_PATHS).stream()
                        .map(path -> folder(SHARED_PATHS, path))
                        .toList())
                .workFolder(settings.get(JOBS_FOLDER)
                        .map(path -> folder(JOBS_FOLDER, path))
                        .orElse(null))
                .users(users)
                .limits(limits.equals("on"))
                .accelerators(accelerators(settings))
                .containers(new ContainerOptions(
                        settings.get(CONTAINER_ENGINE).orElse(null),
                        settings.list(CONTAINER_MOUNTS).stream()
                                .map(Mount::parse)
                                .toList(),
                        ContainerOptions.NONE.deviceKind()))
                .build();
    }

    private static AcceleratorOptions accelerators(Settings settings) {
        List<String> listed = Stream.of(settings.get(ACCELERATORS).orElse("").split(";", -1))
                .filter(entry -> !entry.isBlank())
                .toList();
        try {
            return new AcceleratorOptions(
                    settings.get(NVIDIA_SMI).orElse(null),
                    settings.get(NPU_SMI).orElse(null),
                    ListedDevices.parse(listed),
                    settings.get(KERNEL_LOG).orElse(null),
                    AcceleratorOptions.DEFAULT.faultTime());
        } catch (AgentException e) {
            throw new LocalFailure(ACCELERATORS + " is refused. " + e.getMessage());
        }
    }

    /** Were a revoked agent to stop, every start of the installation would fail with it. */
    private static Optional<String> awaitRejoinToken(Layout home) {
        Supervisor.log("This machine's credential has been revoked. 'tarn up' lets it in again.");
        Optional<String> token = awaitToken(rejoinToken(home));
        PrivateFiles.delete(rejoinToken(home));
        return token;
    }

    /** The agent of a moved home finds that it needs a token before {@code up} has been able to get one. */
    private static Optional<String> awaitToken(Path file) {
        try {
            Waiting.until(Waiting.FOR_EVER, () -> Files.exists(file));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return PrivateFiles.read(file).map(String::strip);
    }

    private static Path folder(String setting, String path) {
        if (!Path.of(path).isAbsolute() || !Files.isDirectory(Path.of(path))) {
            throw new LocalFailure(setting + " names '" + path + "', which is not the absolute path of a folder.");
        }
        return Path.of(path);
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<String> needs() {
        return installation.agentNeeds();
    }

    @Override
    public boolean isWanted() {
        return Files.exists(joinToken(home))
                || Agent.machineId(home.localAgent()).isPresent();
    }

    @Override
    public Launch launch() {
        Map<String, String> settings = new TreeMap<>(installation.settings().values());
        settings.keySet()
                .retainAll(List.of(
                        SHARED_PATHS,
                        USERS,
                        LIMITS,
                        JOBS_FOLDER,
                        NVIDIA_SMI,
                        NPU_SMI,
                        ACCELERATORS,
                        KERNEL_LOG,
                        CONTAINER_ENGINE,
                        CONTAINER_MOUNTS));
        List<String> arguments = List.of(
                "-cp", jar.toString(), LocalAgent.class.getName(), home.root().toString(), installation.address());
        return Jvm.withHeap(128)
                .with(Agent.JVM_FLAGS)
                .with(installation.settings().jvmOptions(NAME))
                .launch(arguments, settings, home.root());
    }

    @Override
    public Probe probe() {
        return Probe.NONE;
    }
}
