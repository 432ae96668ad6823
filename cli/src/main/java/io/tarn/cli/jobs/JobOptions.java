package io.tarn.cli.jobs;

import io.tarn.api.v1.JobType;
import io.tarn.api.v1.ListQueuesRequest;
import io.tarn.api.v1.ListSecretsRequest;
import io.tarn.api.v1.Queue;
import io.tarn.api.v1.QueueServiceGrpc;
import io.tarn.api.v1.Secret;
import io.tarn.api.v1.SecretServiceGrpc;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.Shell;
import io.tarn.cli.api.Api;
import io.tarn.cli.files.Folder;
import io.tarn.cli.files.Uploader;
import io.tarn.cli.jobfiles.JobFile;
import io.tarn.cli.jobfiles.JobFiles;
import io.tarn.cli.jobfiles.Submitter;
import io.tarn.cli.options.JobTypeChoice;
import io.tarn.cli.pools.PoolChoice;
import io.tarn.contracts.Refusal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The options that describe a job, laid over its file if it has one. */
final class JobOptions {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec = CommandSpec.create();

    @Mixin
    private PoolChoice pools = new PoolChoice();

    @Option(
            names = {"-f", FileArgument.OPTION},
            paramLabel = "FILE",
            description = "A job in YAML or JSON, or a script, which may have #SBATCH or #PBS lines.")
    private @Nullable String file;

    @Mixin
    private JobSize size = new JobSize();

    @Mixin
    private JobTiming timing = new JobTiming();

    @Option(
            names = "--env",
            paramLabel = "NAME[=VALUE]",
            description = "Set a variable; with no value, to what it is here. Repeat it for several.")
    private List<String> variables = new ArrayList<>();

    @Option(
            names = "--secret",
            paramLabel = "NAME",
            split = ",",
            description = "Set the variable of this name to the project's secret. Repeat it for several.")
    private List<String> secrets = new ArrayList<>();

    @Option(
            names = "--type",
            paramLabel = "TYPE",
            converter = JobTypeChoice.class,
            description = "training (the default), inference or notebook. The pool must allow it.")
    private @Nullable JobType type;

    @Option(names = "--name", paramLabel = "NAME", description = "A name to show in lists.")
    private @Nullable String name;

    @Option(
            names = "--image",
            paramLabel = "IMAGE",
            description = "Run in a container of this image, on nodes that have a container engine.")
    private @Nullable String image;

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

    @Option(names = "--dry-run", description = "Print the request as JSON, and neither upload nor submit.")
    private boolean dryRun;

    @Parameters(
            paramLabel = "COMMAND",
            arity = "0..*",
            description = "The program and its arguments, or a script's arguments. No shell reads them.")
    private List<String> command = new ArrayList<>();

    boolean isDryRun() {
        return dryRun;
    }

    String idempotencyKey() {
        if (key == null) {
            key = Api.newKey();
        } else if (!key.matches("[!-~]+")) {
            throw Failure.usage("--idempotency-key must be ASCII letters, digits and punctuation, with no spaces.");
        }
        return key;
    }

    /** Sends the folder, if there is one and this is no dry run, and returns the request that names it. */
    SubmitJobRequest prepare(Session session) {
        if (upload != null && workdir != null) {
            throw Failure.usage("Give --upload or --workdir, not both.");
        }
        if (image != null && image.isEmpty()) {
            throw Failure.usage("--image is empty. Name an image, or leave the option out to run on the host.");
        }
        if (secrets.stream().anyMatch(secret -> secret.contains("="))) {
            throw Failure.usage("--secret takes only a name. Store the value first, with 'tarn secret set NAME'.");
        }
        Shell shell = session.shell();
        String idempotencyKey = idempotencyKey();
        JobFile written = readFile(shell);
        SubmitJobRequest.Builder request = overridden(written, shell);
        if (upload == null) {
            Slips.unsentFile(request, shell.folder()).ifPresent(shell::tell);
        }
        if (file != null) {
            Slips.strayOption(command, spec).ifPresent(shell::tell);
        }
        if (dryRun && session.chosenProject().isEmpty()) {
            // Not signed in: a file can still be checked.
            if (!timing.namesQueue() && !written.queues().isEmpty()) {
                request.setQueue(written.queues().get(0));
            }
            return request.build();
        }
        request.setProject(
                request.getProject().isEmpty() ? session.project() : session.projectOr(request.getProject()));
        if (request.getPool().isEmpty()) {
            request.setPool(pools.one(session));
        }
        if (!timing.namesQueue() && !written.queues().isEmpty()) {
            chooseQueue(session, request, written.queues());
        }
        if (request.getSecretsCount() > 0 && !dryRun) {
            requireSecrets(session, request);
        }
        if (upload != null && !dryRun) {
            Folder folder =
                    Folder.scan(shell.folder().resolve(upload), session.home().root(), shell::tell);
            request.setUpload(new Uploader(session.api(), shell)
                    .upload(request.getProject(), folder, idempotencyKey)
                    .getId());
        }
        return request.build();
    }

    private JobFile readFile(Shell shell) {
        if (file == null) {
            return JobFile.NONE;
        }
        JobFile written = JobFiles.read(
                file,
                new Submitter(
                        shell.environment(),
                        shell.folder(),
                        Submitter.thisHost(),
                        size.nodeCount(),
                        size.wholeCpus(),
                        size.wholeGpus(),
                        timing.array()));
        written.warnings()
                .forEach(warning -> shell.tell(file + ":" + warning.line() + ": warning: " + warning.message()));
        return written;
    }

    private SubmitJobRequest.Builder overridden(JobFile written, Shell shell) {
        SubmitJobRequest.Builder request = written.request().toBuilder();
        if (!command.isEmpty()) {
            request.clearCommand().addAllCommand(command);
        }
        if (request.getCommandCount() == 0 && request.getScript().isEmpty()) {
            throw Failure.usage(
                    file == null
                            ? "Missing required parameter: 'COMMAND'. Give a command after '--', or a job file."
                            : file + " has neither 'command' nor 'script'. Add one, or give a command after '--'.");
        }
        size.applyTo(request);
        timing.applyTo(request);
        request.putAllEnvironment(environment(shell));
        secrets.stream()
                .filter(secret -> !request.getSecretsList().contains(secret))
                .forEach(request::addSecrets);
        pools.named().ifPresent(request::setPool);
        Optional.ofNullable(type).ifPresent(request::setType);
        Optional.ofNullable(name).ifPresent(request::setName);
        Optional.ofNullable(image).ifPresent(request::setImage);
        if (upload != null) {
            request.clearWorkdir().clearUpload();
        } else if (workdir != null) {
            request.clearUpload().setWorkdir(absolute(shell, workdir.toString()));
        } else if (!request.getWorkdir().isEmpty()) {
            request.setWorkdir(absolute(shell, request.getWorkdir()));
        }
        return request;
    }

    /** The installation would find one missing only when the job's turn has come. */
    private static void requireSecrets(Session session, SubmitJobRequest.Builder request) {
        ListSecretsRequest all =
                ListSecretsRequest.newBuilder().setProject(request.getProject()).build();
        List<String> missing = new ArrayList<>(request.getSecretsList());
        missing.removeAll(session.api().list(SecretServiceGrpc.getListSecretsMethod(), all).getSecretsList().stream()
                .map(Secret::getName)
                .toList());
        if (!missing.isEmpty()) {
            throw new Failure("Project " + request.getProject() + " has no secret " + Refusal.quote(missing.get(0))
                    + ". See 'tarn secret list'.");
        }
    }

    /** A batch script's partitions are often those of the cluster that it was written for. */
    private void chooseQueue(Session session, SubmitJobRequest.Builder request, List<String> wanted) {
        ListQueuesRequest all = ListQueuesRequest.newBuilder()
                .setProject(request.getProject())
                .setPool(request.getPool())
                .build();
        List<String> existing = session.api().list(QueueServiceGrpc.getListQueuesMethod(), all).getQueuesList().stream()
                .map(Queue::getName)
                .toList();
        wanted.stream()
                .filter(existing::contains)
                .findFirst()
                .ifPresentOrElse(
                        request::setQueue,
                        () -> session.shell()
                                .tell(file + ": warning: Pool " + request.getPool() + " has no partition or queue "
                                        + Refusal.quote(String.join(",", wanted))
                                        + ", so the job goes to the queue 'default'."));
    }

    private static String absolute(Shell shell, String path) {
        return shell.folder().resolve(path).normalize().toString();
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
