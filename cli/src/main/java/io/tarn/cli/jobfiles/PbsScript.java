package io.tarn.cli.jobfiles;

import io.tarn.api.v1.BatchSystem;
import io.tarn.api.v1.JobDependency.After;
import io.tarn.api.v1.SubmitJobRequest;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** What each {@code #PBS} option, of OpenPBS or of Torque, means in Tarn. */
final class PbsScript {
    private static final String WITH_VALUE = "dJjlNpqrStvW";
    private static final String FLAGS = "fhInVXxz";
    private static final Pattern YES_OR_NO = Pattern.compile("(?i)y|n|yes|no");
    private static final Pattern SHELL = Pattern.compile("(/[^\\s@,]+)(?:[@,].*)?");
    private static final Map<String, After> DEPENDENCIES =
            Map.of("afterok", After.SUCCESS, "afternotok", After.FAILURE, "afterany", After.ANY);

    private final Draft draft;
    private final SubmitJobRequest.Builder request;
    private final PbsSize size;
    private int maxRunning;
    private String shell = "";

    private PbsScript(Draft draft) {
        this.draft = draft;
        this.request = draft.request().setBatchSystem(BatchSystem.PBS);
        this.size = new PbsSize(draft);
    }

    static void read(List<Directives.Line> lines, Draft draft) {
        PbsScript script = new PbsScript(draft);
        lines.forEach(line -> script.readLine(new Words(line)));
        script.finish();
    }

    private void readLine(Words words) {
        while (words.hasNext()) {
            String word = words.option();
            String option = word.substring(0, 2);
            String rest = word.substring(2);
            if (WITH_VALUE.indexOf(word.charAt(1)) >= 0) {
                apply(rest.isEmpty() ? words.valueOf(option) : words.directive(option, rest));
            } else if (FLAGS.indexOf(word.charAt(1)) >= 0) {
                words.putBack(rest);
                apply(words.directive(option, ""));
            } else {
                words.skipValue();
                apply(words.directive(option.equals("--") ? word : option, ""));
            }
        }
    }

    private void apply(Directive directive) {
        switch (directive.name()) {
            case "-N" -> request.setName(directive.text());
            case "-q" -> queue(directive);
            case "-l" -> directive.items().forEach(item -> resources(directive, item));
            case "-J", "-t" -> draft.array(directive);
            case "-W" -> attributes(directive);
            case "-v" -> directive.items().forEach(item -> draft.export(directive, item));
            case "-V" -> draft.ignore(directive, Draft.NAME_VARIABLES);
            case "-d" -> draft.workdir(directive);
            case "-h" -> request.setHold(true);
            case "-n" -> request.setExclusive(true);
            case "-p" -> request.setPriority(directive.integer());
            case "-r" -> rerunnable(directive);
            case "-S" ->
                shell = directive.match(SHELL, "the full path of a shell").group(1);
            case "-j" -> join(directive);
            case "-o", "-e", "-k" -> draft.ignore(directive, Draft.SEE_LOGS);
            case "-a" -> draft.ignore(directive, "The job may start at once; --hold keeps it back.");
            default -> draft.ignore(directive, "");
        }
    }

    /** "name=value" as a directive of its own, such as "-l name". */
    static Directive setting(Directive option, String item) {
        String[] parts = item.split("=", 2);
        return option.part(
                option.name().substring(0, 2) + " " + parts[0].strip().toLowerCase(Locale.ROOT),
                parts.length == 2 ? parts[1] : "");
    }

    /** Outside a chunk, older scripts also join resources with colons: "ncpus=4:mem=8gb". */
    private void resources(Directive option, String item) {
        boolean ownColons = item.matches("(?is)\\s*(select|nodes|place)\\s*=.*");
        for (String resource : ownColons ? List.of(item) : List.of(item.split(":(?=[A-Za-z_]+=)", -1))) {
            size.add(setting(option, resource));
        }
    }

    private void queue(Directive directive) {
        String queue = directive.text().split("@", -1)[0];
        draft.queues(queue.isEmpty() ? List.of() : List.of(queue));
    }

    private void rerunnable(Directive directive) {
        if (directive.match(YES_OR_NO, "y or n").group().matches("[nN].*")) {
            request.setMaxRequeues(0);
        } else {
            request.clearMaxRequeues();
        }
    }

    private void join(Directive directive) {
        if (!directive.value().matches("oe|eo")) {
            draft.ignore(directive, "Standard output and error are always merged.");
        }
    }

    private void attributes(Directive directive) {
        boolean inDependencies = false;
        for (String item : directive.items()) {
            Directive attribute = setting(directive, item);
            if (attribute.name().equals("-W depend")) {
                inDependencies = true;
                dependencies(attribute);
            } else if (inDependencies && !item.contains("=")) {
                dependencies(directive.part("-W depend", item));
            } else if (attribute.name().equals("-W max_run_subjobs")) {
                maxRunning = attribute.count(0);
            } else {
                draft.ignore(attribute, "");
            }
        }
    }

    private void dependencies(Directive depend) {
        for (String item : depend.text().split(",", -1)) {
            List<String> parts = List.of(item.split(":", -1));
            String type = parts.get(0);
            After after = DEPENDENCIES.get(type.replaceFirst("array$", ""));
            if (after != null && parts.size() > 1) {
                parts.stream().skip(1).forEach(job -> draft.dependOn(depend.part(jobId(job)), after));
            } else if (type.matches("after(start(array)?)?|before[a-z]*|on|runone|sync(count|with)")) {
                draft.ignore(depend.part("-W depend=" + type, ""), "No job will wait for it.");
            } else {
                throw depend.part(item).mustBe("afterok:JOB, afternotok:JOB or afterany:JOB");
            }
        }
    }

    /** From "id.server", "id[]" for an array, or "id[4]" for its task. */
    private static String jobId(String job) {
        return job.split("[.@]", -1)[0].replace("[]", "").replaceFirst("\\[(\\d+)]$", "_$1");
    }

    private void finish() {
        size.finish();
        draft.variable("PBS_O_HOST", draft.submitter().host());
        if (maxRunning > 0 && request.hasArray()) {
            request.getArrayBuilder().setMaxRunning(maxRunning);
        }
        // Bash runs a script that names no interpreter.
        if (!shell.isEmpty() && !shell.endsWith("/bash") && !request.getScript().startsWith("#!")) {
            request.setScript("#!" + shell + "\n" + request.getScript());
        }
    }
}
