package io.tarn.cli.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.tarn.agent.Agent;
import io.tarn.agent.AgentOptions;
import io.tarn.agent.FolderInUseException;
import io.tarn.agent.UidRange;
import io.tarn.agent.accelerators.Inspection;
import io.tarn.agent.accelerators.Sight;
import io.tarn.agent.host.HostMeter;
import io.tarn.agent.host.HostRoot;
import io.tarn.agent.host.Measurement;
import io.tarn.cli.Session;
import io.tarn.cli.Shell;
import io.tarn.cli.api.Address;
import io.tarn.cli.options.Converters;
import io.tarn.cli.output.Output;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "agent",
        description = {
            "Run this machine's agent in the foreground.",
            "It enrols the first time, and afterwards is the same machine. Jobs go on running when it stops."
        },
        customSynopsis = {
            "tarn agent [OPTIONS]",
            "       tarn agent inspect [OPTIONS]",
            "       tarn agent kubernetes [OPTIONS]"
        },
        subcommands = KubernetesCommand.class)
public final class AgentCommand implements Callable<Integer> {
    private final Session session;

    @Option(
            names = "--flavor",
            paramLabel = "FLAVOR",
            description = "The flavor to enrol with; by default the one that its size fits.")
    private @Nullable String flavor;

    @Option(
            names = "--cpus",
            paramLabel = "N",
            converter = Converters.Millis.class,
            description = "Cores to offer, in place of those measured.")
    private @Nullable Integer cpuMillis;

    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            converter = Converters.Memory.class,
            description = "Memory to offer, in place of that measured.")
    private @Nullable Long memoryBytes;

    @Option(names = "--name", paramLabel = "NAME", description = "The name to enrol with; by default the host's.")
    private @Nullable String name;

    @Mixin
    private EnrolmentOptions enrolment = new EnrolmentOptions();

    @Option(
            names = "--jobs-dir",
            paramLabel = "DIR",
            description = "Holds jobs' folders; by default /var/lib/tarn as root, else in the state folder.")
    private @Nullable Path workFolder;

    @Option(
            names = "--shared-path",
            paramLabel = "DIR",
            description = "Shared storage, where jobs may run with --workdir. Repeat it for several.")
    private List<Path> sharedPaths = new ArrayList<>();

    @Option(
            names = "--user",
            paramLabel = "USER=UNIX_USER",
            description = "As root: run this user's jobs as that Unix user. Repeat it for several.")
    private Map<String, String> users = new LinkedHashMap<>();

    @Option(
            names = "--uid-range",
            paramLabel = "FIRST-LAST",
            description = "As root: the Unix user ids to allot to everyone else (default 40000-59999).")
    private @Nullable String uidRange;

    @Option(names = "--no-limits", description = "Do not hold jobs to the CPU and memory that they asked for.")
    private boolean noLimits;

    @Option(
            names = "--retention",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "How long finished jobs' folders are kept (default 7d).")
    private @Nullable Duration retention;

    @Option(
            names = "--host-root",
            paramLabel = "DIR",
            description = "Where the host's os-release, machine-id and boot id are, as in a container (default /).")
    private Path hostRoot = HostRoot.OWN.path();

    @Mixin
    private DeviceOptions devices = new DeviceOptions();

    @Mixin
    private CheckOptions checks = new CheckOptions();

    @Mixin
    private EngineOptions engine = new EngineOptions();

    public AgentCommand(Session session) {
        this.session = session;
    }

    @Override
    public Integer call() throws InterruptedException {
        Address installation = enrolment.installation(session);
        Optional<Path> stateFolder = enrolment.stateFolder(session.shell());
        if (stateFolder.isPresent()) {
            serve(installation, stateFolder.get());
            return 0;
        }
        // The first folder that no running agent has: agents side by side are two machines, and a restart is the same
        // one.
        for (int number = 1; ; number++) {
            Path folder = session.home().agents().resolve(folderName(installation, number));
            try {
                serve(installation, folder);
                return 0;
            } catch (FolderInUseException e) {
                session.shell().tell("Another agent has " + folder + ", so this one is another machine.");
            }
        }
    }

    @Command(name = "inspect", description = "Print what the agent measures on this machine. It needs no server.")
    void inspect(
            @Mixin DeviceOptions found,
            @Option(
                            names = "--check-timeout",
                            paramLabel = "TIME",
                            defaultValue = "10s",
                            converter = Converters.Time.class,
                            description = "How long nvidia-smi and npu-smi may each take (default 10s).")
                    Duration timeout,
            @Mixin Output output)
            throws InterruptedException {
        Shell shell = session.shell();
        HostMeter meter = new HostMeter(Path.of("/proc"), absolute(requireNonNullElse(workFolder, Path.of("."))));
        Measurement host = Measurement.take(hostRoot());
        Sight sight = Inspection.take(found.read(shell), timeout, shell::tell);
        InspectionView view = new InspectionView(host, meter.read().build(), sight);
        (output.isJson() ? view.json() : view.lines()).forEach(shell::print);
    }

    private void serve(Address installation, Path folder) throws InterruptedException {
        Shell shell = session.shell();
        JoinTokens tokens = enrolment.joinTokens(session, installation);
        AgentOptions options = AgentOptions.builder(installation.uri(), folder)
                .trust(enrolment.trust(shell, installation))
                .joinTokens(tokens)
                .rejoinToken(tokens.forRejoining().orElse(null))
                .flavor(flavor)
                .name(name)
                .cpuMillis(cpuMillis)
                .memoryBytes(memoryBytes)
                .sharedPaths(sharedPaths.stream().map(this::absolute).toList())
                .workFolder(workFolder == null ? null : absolute(workFolder))
                .users(users)
                .uidRange(uidRange == null ? UidRange.DEFAULT : UidRange.parse(uidRange))
                .limits(!noLimits)
                .retention(requireNonNullElse(retention, AgentOptions.DEFAULT_RETENTION))
                .hostRoot(hostRoot())
                .accelerators(devices.read(shell))
                .health(checks.health(shell))
                .containers(engine.read(shell))
                .build();
        try (Agent agent =
                new Agent(options, sentence -> shell.tell(shell.clock().instant() + " " + sentence))) {
            shell.signals().beforeExit(agent::close);
            agent.run();
        }
    }

    /** Tells apart all that enrolment fixes, so that no agent wakes up as a machine of another kind or installation. */
    private String folderName(Address installation, int number) {
        return Stream.of(
                        session.signIns().isLocal(installation) ? "" : installation.fileName(),
                        name == null ? "" : "name-" + URLEncoder.encode(name, UTF_8),
                        flavor == null ? "" : "flavor-" + URLEncoder.encode(flavor, UTF_8),
                        "agent-" + number)
                .filter(part -> !part.isEmpty())
                .collect(joining("_"));
    }

    private HostRoot hostRoot() {
        return new HostRoot(absolute(hostRoot));
    }

    private Path absolute(Path path) {
        return session.shell().folder().resolve(path).normalize();
    }
}
