package io.tarn.cli.jobfiles;

import com.google.protobuf.util.Durations;
import io.tarn.api.v1.JobDependency;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.cli.options.ArrayIndexes;
import io.tarn.cli.output.Cells;
import io.tarn.contracts.Quantities;
import io.tarn.contracts.Refusal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** The job that a batch script's directives have described so far, and the steps that Slurm's and PBS's share. */
final class Draft {
    static final Pattern VARIABLE = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
    static final String SEE_LOGS = "Read the job's output with 'tarn job logs'.";
    static final String NAME_VARIABLES = "Name the variables that the job needs, or give --env NAME.";

    private static final Pattern LAUNCHER = Pattern.compile("\\b(mpirun|mpiexec|pbsdsh|aprun)\\b");
    private static final Pattern JOB_ID = Pattern.compile("[A-Za-z0-9_-]+");

    private final String script;
    private final Submitter submitter;
    private final SubmitJobRequest.Builder request = SubmitJobRequest.newBuilder();
    private final List<JobFile.Warning> warnings = new ArrayList<>();
    private final Set<String> warned = new HashSet<>();
    private List<String> queues = List.of();

    Draft(String script, Submitter submitter) {
        this.script = script;
        this.submitter = submitter;
        request.setScript(script);
    }

    static long ceiling(long total, long parts) {
        return -Math.floorDiv(-total, parts);
    }

    SubmitJobRequest.Builder request() {
        return request;
    }

    Submitter submitter() {
        return submitter;
    }

    /** Says each thing once, at its first line. */
    void warn(int line, String message) {
        if (warned.add(message)) {
            warnings.add(new JobFile.Warning(line, message));
        }
    }

    void ignore(Directive directive, String advice) {
        String name = Cells.shortened(directive.name(), 80);
        warn(directive.line(), (name + " has no equivalent in Tarn, and is ignored. " + advice).strip());
    }

    void queues(List<String> names) {
        queues = names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    }

    /** Zero is no limit. */
    void timeLimit(Directive time, long seconds) {
        if (!Durations.isValid(seconds, 0)) {
            throw time.mustBe("a time that a job can have");
        }
        request.clearTimeLimit();
        if (seconds > 0) {
            request.getTimeLimitBuilder().setSeconds(seconds);
        }
    }

    void array(Directive directive) {
        try {
            request.setArray(new ArrayIndexes().convert(directive.text()));
        } catch (TypeConversionException wrong) {
            throw directive.mustBe(ArrayIndexes.FORMS);
        }
    }

    void dependOn(Directive job, JobDependency.After after) {
        request.addDependenciesBuilder()
                .setJob(job.match(JOB_ID, "the id of a job").group())
                .setAfter(after);
    }

    /** "NAME=VALUE", or "NAME" for its value here. */
    void export(Directive directive, String item) {
        String[] parts = item.split("=", 2);
        if (!VARIABLE.matcher(parts[0]).matches()) {
            throw directive.part(item).mustBe("NAME or NAME=VALUE");
        }
        String value = parts.length == 2 ? parts[1] : submitter.environment().get(item);
        if (value == null) {
            warn(directive.line(), directive.name() + " names " + Refusal.quote(item) + ", which is not set here.");
        } else {
            request.putEnvironment(parts[0], value);
        }
    }

    /** Unless the script exports a value of its own. */
    void variable(String name, Object value) {
        if (!request.containsEnvironment(name)) {
            request.putEnvironment(name, value.toString());
        }
    }

    /** "." is where the job starts anyway. */
    void workdir(Directive directive) {
        if (directive.text().contains("$")) {
            throw directive.mustBe("a folder's path");
        }
        try {
            Path folder = Path.of(directive.text()).normalize();
            request.setWorkdir(
                    folder.toString().isEmpty()
                            ? ""
                            : submitter.folder().resolve(folder).normalize().toString());
        } catch (InvalidPathException e) {
            throw directive.mustBe("a folder's path");
        }
    }

    void gpuModel(String type) {
        String model = type.strip();
        if (!model.isEmpty()
                && !request.getResourcesBuilder().getGpuModelsList().contains(model)) {
            request.getResourcesBuilder().addGpuModels(model);
        }
    }

    /** What each node gives. A zero leaves Tarn's default. */
    void size(int line, long nodes, long cpus, long memoryBytes, long gpus) {
        if (Math.max(nodes, Math.max(cpus, gpus)) > Directive.LARGEST_COUNT) {
            throw new InvalidJobFile(line, "The directives ask for more than any pool has.");
        }
        request.setNodeCount((int) nodes);
        if (cpus > 0) {
            request.getResourcesBuilder().setCpu(Long.toString(cpus));
        }
        if (memoryBytes > 0) {
            request.getResourcesBuilder().setMemory(Quantities.formatBytes(memoryBytes));
        }
        if (gpus > 0) {
            request.getResourcesBuilder().setGpu(Long.toString(gpus));
        } else if (request.hasResources()) {
            request.getResourcesBuilder().clearGpuModels();
        }
    }

    /** Slurm and PBS run a script on its first node, and leave the others to such programs. */
    private void warnOfLaunchers() {
        List<String> lines = List.of(script.split("\n", -1));
        for (int index = 0; index < lines.size(); index++) {
            Matcher launcher = LAUNCHER.matcher(lines.get(index).split("#", 2)[0]);
            if (launcher.find()) {
                warn(
                        index + 1,
                        launcher.group()
                                + " cannot reach the job's other nodes: Tarn runs the script on each of them.");
            }
        }
    }

    JobFile finish() {
        if (request.getNodeCount() > 1) {
            warnOfLaunchers();
        }
        warnings.sort(Comparator.comparingInt(JobFile.Warning::line));
        return new JobFile(request.build(), queues, List.copyOf(warnings));
    }
}
