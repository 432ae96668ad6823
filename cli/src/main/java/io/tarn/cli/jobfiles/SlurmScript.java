package io.tarn.cli.jobfiles;

import io.tarn.api.v1.BatchSystem;
import io.tarn.api.v1.JobDependency.After;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.cli.options.ArrayIndexes;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What each {@code #SBATCH} option means in Tarn. As in sbatch, the last of the same option counts. */
final class SlurmScript {
    private static final int USUAL_NICENESS = 100;
    private static final Pattern STEPPED = Pattern.compile("\\d+-\\d+:0*(\\d+)");
    private static final Map<String, After> DEPENDENCIES = Map.of(
            "afterok", After.SUCCESS, "afternotok", After.FAILURE, "afterany", After.ANY, "aftercorr", After.SUCCESS);

    private final Draft draft;
    private final SubmitJobRequest.Builder request;
    private final SlurmSize size;

    private SlurmScript(Draft draft) {
        this.draft = draft;
        this.request = draft.request().setBatchSystem(BatchSystem.SLURM);
        this.size = new SlurmSize(draft);
    }

    static void read(List<Directives.Line> lines, Draft draft) {
        SlurmScript script = new SlurmScript(draft);
        lines.forEach(line -> SlurmOptions.read(line, script::apply, script::ignore));
        script.size.finish();
        script.setVariables();
    }

    private void setVariables() {
        draft.variable("SLURM_SUBMIT_HOST", draft.submitter().host());
        draft.submitter().array().ifPresent(request::setArray);
        if (request.hasArray()) {
            NavigableSet<Integer> indexes =
                    ArrayIndexes.expand(request.getArray().getIndexes());
            draft.variable("SLURM_ARRAY_TASK_COUNT", indexes.size());
            draft.variable("SLURM_ARRAY_TASK_MIN", indexes.first());
            draft.variable("SLURM_ARRAY_TASK_MAX", indexes.last());
            Matcher stepped = STEPPED.matcher(request.getArray().getIndexes());
            draft.variable("SLURM_ARRAY_TASK_STEP", stepped.matches() ? stepped.group(1) : "1");
        }
    }

    private void apply(Directive directive) {
        switch (directive.name()) {
            case "--job-name" -> request.setName(directive.text());
            case "--partition" -> draft.queues(directive.items());
            case "--time" -> draft.timeLimit(directive, SlurmValues.seconds(directive));
            case "--array" -> draft.array(directive);
            case "--dependency" -> dependencies(directive);
            case "--chdir" -> draft.workdir(directive);
            case "--export" -> export(directive);
            case "--hold" -> request.setHold(true);
            case "--requeue" -> request.clearMaxRequeues();
            case "--no-requeue" -> request.setMaxRequeues(0);
            case "--nice" -> request.setPriority(directive.value().isEmpty() ? -USUAL_NICENESS : -directive.integer());
            case "--priority" -> priority(directive);
            case "--exclusive" -> exclusive(directive);
            case "--parsable", "--ignore-pbs" -> {
                // Tarn always does both.
            }
            default -> size.add(directive);
        }
    }

    /** The directive's value is its long name. */
    private void ignore(Directive directive) {
        draft.ignore(
                directive,
                switch (directive.value()) {
                    case "output", "error" -> Draft.SEE_LOGS;
                    case "constraint" -> "To ask for a model of GPU, give --gpu-model.";
                    case "container" -> "To run in a container, give --image.";
                    case "begin" -> "The job may start at once; --hold keeps it back.";
                    case "test-only" -> "To submit nothing, give --dry-run.";
                    case "reservation" -> "Your jobs use your reservations without naming them.";
                    default -> "";
                });
    }

    private void priority(Directive directive) {
        if (directive.value().equalsIgnoreCase("top")) {
            draft.ignore(directive.part("--priority=TOP", ""), "Give a number.");
        } else {
            request.setPriority(directive.integer());
        }
    }

    private void exclusive(Directive directive) {
        if (directive.value().isEmpty()) {
            request.setExclusive(true);
        } else {
            draft.ignore(directive.part("--exclusive=" + directive.value(), ""), "The job may share its nodes.");
        }
    }

    private void export(Directive directive) {
        for (String item : directive.items()) {
            switch (item.toUpperCase(Locale.ROOT)) {
                case "ALL" -> draft.ignore(directive.part("--export=ALL", ""), Draft.NAME_VARIABLES);
                case "NONE", "NIL" -> {
                    // A job gets only the variables that are named.
                }
                default -> draft.export(directive, item);
            }
        }
    }

    private void dependencies(Directive directive) {
        request.clearDependencies();
        if (directive.value().isEmpty()) {
            return;
        }
        if (directive.value().contains("?")) {
            draft.ignore(directive.part("--dependency with '?'", ""), "The job will not wait.");
            return;
        }
        for (String item : directive.items()) {
            List<String> parts = List.of(item.split(":", -1));
            String type = parts.get(0).toLowerCase(Locale.ROOT);
            After after = DEPENDENCIES.get(type);
            if (after != null && parts.size() > 1) {
                parts.stream().skip(1).forEach(job -> draft.dependOn(directive.part(job.replace("_*", "")), after));
                if (type.equals("aftercorr")) {
                    draft.warn(directive.line(), "--dependency=aftercorr waits for the whole array to succeed.");
                }
            } else if (List.of("after", "afterburstbuffer", "expand", "singleton")
                    .contains(type)) {
                draft.ignore(directive.part("--dependency=" + type, ""), "The job will not wait for it.");
            } else if (after == null && parts.size() == 1) {
                draft.dependOn(directive.part(item), After.ANY);
            } else {
                throw directive.part(item).mustBe("afterok:JOB, afternotok:JOB or afterany:JOB");
            }
        }
    }
}
