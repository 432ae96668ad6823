package io.tarn.agent.containers;

import io.tarn.agent.AgentException;
import io.tarn.agent.files.WorkFolder;
import io.tarn.agent.host.Disk;
import io.tarn.agent.keeper.Request;
import io.tarn.agent.keeper.Scripts;
import io.tarn.agent.limits.Limits;
import io.tarn.agent.users.UnixUser;
import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.RunSpec;
import io.tarn.contracts.ImageName;
import io.tarn.contracts.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A machine's way to run the jobs that name an image. */
public final class Containers {
    /** A runtime needs some memory just to start one. */
    private static final long LEAST_MEMORY_BYTES = 16 << 20;

    private static final long LEAST_SHARED_MEMORY_BYTES = 64 << 20;
    private static final Path USERS = Path.of("/etc/passwd");
    private static final Path GROUPS = Path.of("/etc/group");

    private final Engine engine;
    private final Path folder;
    private final List<Mount> mounts;
    private final List<Mount> mountedFiles;
    private final ContainerOptions options;
    private final Optional<String> earlyMountsCause;
    private final List<String> ulimits;

    private Containers(Engine engine, Path folder, List<Mount> mounts, ContainerOptions options) throws IOException {
        this.engine = engine;
        this.folder = folder;
        this.mounts = mounts;
        this.mountedFiles = mounts.stream()
                .filter(mount -> !Files.isDirectory(mount.source()))
                .toList();
        this.options = options;
        this.earlyMountsCause =
                LateMounts.obstacle(options.kernel(), mounts, List.of(StartScript.OUTPUT, USERS, GROUPS));
        this.ulimits = Ulimits.of(
                Files.readAllLines(Path.of("/proc/self/limits")),
                Long.parseLong(
                        Files.readAllLines(Path.of("/proc/sys/kernel/pid_max")).get(0)));
    }

    /** Empty if the operator has named no engine. */
    public static Optional<Containers> open(
            ContainerOptions options, List<Path> sharedPaths, boolean singleUser, Path state, Scripts scripts)
            throws IOException, InterruptedException {
        if (options.program() == null) {
            return Optional.empty();
        }
        if (singleUser) {
            throw new AgentException("Only an agent that runs as root can run jobs in containers.");
        }
        // The operator's own mount of a path takes the place of its mount as a shared one.
        Map<Path, Mount> byTarget = new LinkedHashMap<>();
        for (Path shared : sharedPaths) {
            Mount named = Mount.inPlace(shared.toAbsolutePath().normalize()).resolved();
            byTarget.put(named.target(), named);
            byTarget.put(named.source(), Mount.inPlace(named.source()));
        }
        for (Mount mount : options.mounts()) {
            byTarget.put(mount.target(), mount.resolved());
        }
        return Optional.of(new Containers(
                Engine.find(options.program(), scripts),
                Disk.createFolders(state.resolve("containers"), Disk.PRIVATE),
                List.copyOf(byTarget.values()),
                options));
    }

    /** For the operator. */
    public String describe() {
        return engine.describe()
                + earlyMountsCause
                        .map(cause -> " Since " + cause + ", an image's links can make empty files in writable mounts.")
                        .orElse("");
    }

    public void addTo(Host.Builder host) {
        host.setContainerEngine(engine.kind().label()).setContainerEngineSizeEnforced(engine.enforcesSize());
    }

    /** What a container is held to, in place of these. */
    public static Limits atLeastToStart(Limits limits) {
        return new Limits(
                limits.cpuMillis(), limits.memoryBytes() == 0 ? 0 : Math.max(limits.memoryBytes(), LEAST_MEMORY_BYTES));
    }

    /**
     * Tells a keeper how to run the container, and returns what the journal must hold of it.
     *
     * @throws AgentException with a sentence for the job's submitter
     */
    public Map<String, String> plan(
            RunSpec run,
            UnixUser user,
            Limits limits,
            Map<String, String> variables,
            WorkFolder folders,
            Request request) {
        RunContainer container = new RunContainer(engine.program(), folder.resolve("tarn-run-" + run.getRunId()));
        List<Mount> outerFirst = Stream.concat(mounts.stream(), Stream.of(Mount.inPlace(folders.of(run.getRunId()))))
                .sorted(Comparator.comparing(Mount::target))
                .toList();
        // The keeper mounts these once an image's links can no longer lead the runtime into them.
        List<Mount> laterMounts = earlyMountsCause.isEmpty() ? outerFirst : List.of();
        EngineCommand command = new EngineCommand(
                container.name(),
                container.folder().resolve("id"),
                imageOf(run),
                user,
                limits,
                Math.max(Math.max(run.getMemoryBytes(), limits.memoryBytes()), LEAST_SHARED_MEMORY_BYTES),
                engine.enforcesSize() ? run.getContainerEngineGib() : 0,
                engineMounts(container, earlyMountsCause.isEmpty() ? fileStandIns() : outerFirst),
                laterMounts.stream()
                        .filter(mount -> !mountedFiles.contains(mount))
                        .map(Mount::target)
                        .toList(),
                ContainerDevices.names(run, options.deviceKind()),
                ulimits);
        String workdir =
                run.getWorkdir().isEmpty() ? folders.work(run.getRunId()).toString() : run.getWorkdir();
        Map<String, String> inside = ContainerDevices.renumbered(run, variables);
        inside.forEach((name, value) -> request.with("variable", name + "=" + value));
        container.addTo(request);
        container.cgroups().addTo(request, new Limits(0, 0));
        request.withAll("word", command.words(engine.kind()))
                .withAll("mount", laterMounts.stream().map(Mount::order).toList())
                .with("vet", engine.kind() == Engine.Kind.PODMAN ? command.image() : null)
                .with("greeting", options.greeting().toSeconds())
                .with("passwd", Accounts.users(user, folders.home(run.getRunId())))
                .with("groups", Accounts.groups(user))
                .with("script", StartScript.of(run.getCommandList(), inside, workdir));
        return container.journalValues();
    }

    private List<Mount> fileStandIns() {
        return mountedFiles.stream()
                .map(file -> new Mount(Path.of("/dev/null"), file.target(), true))
                .toList();
    }

    private static List<Mount> engineMounts(RunContainer container, List<Mount> others) {
        List<Mount> all = new ArrayList<>(others);
        all.add(new Mount(container.folder().resolve("output"), StartScript.OUTPUT, true));
        all.add(new Mount(container.folder().resolve("passwd"), USERS, true));
        all.add(new Mount(container.folder().resolve("groups"), GROUPS, true));
        return all;
    }

    private static ImageName imageOf(RunSpec run) {
        try {
            return ImageName.parse(run.getImage());
        } catch (Refusal refusal) {
            throw new AgentException(String.valueOf(refusal.getMessage()));
        }
    }
}
