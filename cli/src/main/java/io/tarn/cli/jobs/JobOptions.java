package io.tarn.cli.jobs;

import io.tarn.api.v1.JobResources;
import io.tarn.api.v1.JobType;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.Shell;
import io.tarn.cli.api.Api;
import io.tarn.cli.files.Folder;
import io.tarn.cli.files.Uploader;
import io.tarn.cli.options.Converters;
import io.tarn.cli.options.JobTypeChoice;
import io.tarn.cli.pools.PoolChoice;
import io.tarn.contracts.Quantities;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that describe a job. */
final class JobOptions {
    @Mixin
    private PoolChoice pools = new PoolChoice();

    @Option(
            names = "--cpus",
            paramLabel = "N",
            converter = Converters.Millis.class,
            description = "Cores, such as 4 or 0.5 (default 1).")
    private @Nullable Integer cpuMillis;

    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            converter = Converters.Memory.class,
            description = "Memory, such as 512Mi or 16Gi (default 256Mi).")
    private @Nullable Long memoryBytes;

    @Option(
            names = "--gpus",
            paramLabel = "N",
            converter = Converters.Millis.class,
            description = "Accelerators (default 0).")
    private @Nullable Integer gpuMillis;

    @Option(
            names = "--time-limit",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "Stop it after running this long: 90s, 10m, 1h30m, 2d.")
    private @Nullable Duration timeLimit;

    @Option(
            names = "--env",
            paramLabel = "NAME[=VALUE]",
            description = "Set a variable; with no value, to what it is here. Repeat it for several.")
    private List<String> variables = new ArrayList<>();

    @Option(names = "--priority", paramLabel = "N", description = "Higher goes first (default 0).")
    private int priority;

    @Option(names = "--nodes", paramLabel = "NODE", split = ",", description = "Run on one of these nodes.")
    private List<String> nodes = new ArrayList<>();

    @Option(names = "--exclusive", description = "Share the node with no other job.")
    private boolean exclusive;

    @Option(
            names = "--type",
            paramLabel = "TYPE",
            converter = JobTypeChoice.class,
            description = "training (the default), inference or notebook. The pool must allow it.")
    private JobType type = JobType.JOB_TYPE_UNSPECIFIED;

    @Option(names = "--name", paramLabel = "NAME", description = "A name to show in lists.")
    private String name = "";

    @Option(
            names = "--upload",
            paramLabel = "DIR",
            description = "Start in a copy of this folder, less what .gitignore leaves out.")
    private @Nullable Path upload;

    @Option(
            names = "--workdir",
            paramLabel = "DIR",
            description = "Run in this folder, on storage that the node shares.")
    private @Nullable Path workdir;

    @Option(
            names = "--idempotency-key",
            paramLabel = "KEY",
            description = "Make one job, however often the command is repeated with this key.")
    private @Nullable String key;

    @Parameters(
            paramLabel = "COMMAND",
            arity = "1..*",
            description = "The program and its arguments. No shell reads them.")
    private List<String> command = new ArrayList<>();

    String idempotencyKey() {
        if (key == null) {
            key = Api.newKey();
        } else if (!key.matches("[!-~]+")) {
            throw Failure.usage("--idempotency-key must be ASCII letters, digits and punctuation, with no spaces.");
        }
        return key;
    }

    /** Sends the folder, if there is one, and returns the request that names it. */
    SubmitJobRequest prepare(Session session) {
        if (upload != null && workdir != null) {
            throw Failure.usage("Give --upload or --workdir, not both.");
        }
        Shell shell = session.shell();
        String idempotencyKey = idempotencyKey();
        SubmitJobRequest.Builder request = SubmitJobRequest.newBuilder()
                .addAllCommand(command)
                .setResources(resources())
                .putAllEnvironment(environment(shell))
                .setPriority(priority)
                .addAllAskedNodes(nodes.stream().map(String::strip).toList())
                .setExclusive(exclusive)
                .setType(type)
                .setName(name);
        if (timeLimit != null) {
            request.getTimeLimitBuilder().setSeconds(timeLimit.toSeconds());
        }
        if (workdir != null) {
            request.setWorkdir(shell.folder().resolve(workdir).normalize().toString());
        }
        request.setProject(session.project()).setPool(pools.one(session));
        if (upload != null) {
            Folder folder =
                    Folder.scan(shell.folder().resolve(upload), session.home().root(), shell::tell);
            request.setUpload(new Uploader(session.api(), shell)
                    .upload(request.getProject(), folder, idempotencyKey)
                    .getId());
        }
        return request.build();
    }

    private JobResources resources() {
        JobResources.Builder resources = JobResources.newBuilder();
        Optional.ofNullable(cpuMillis).map(Quantities::formatMillis).ifPresent(resources::setCpu);
        Optional.ofNullable(memoryBytes).map(Quantities::formatBytes).ifPresent(resources::setMemory);
        Optional.ofNullable(gpuMillis).map(Quantities::formatMillis).ifPresent(resources::setGpu);
        return resources.build();
    }

    private Map<String, String> environment(Shell shell) {
        Map<String, String> environment = new TreeMap<>();
        for (String variable : variables) {
            String[] parts = variable.split("=", 2);
            String value = parts.length == 2 ? parts[1] : shell.environment().get(variable);
            if (value == null) {
                throw Failure.usage("--env " + variable + " has no value, and that variable is not set here.");
            }
            environment.put(parts[0], value);
        }
        return environment;
    }
}
