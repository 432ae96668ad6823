package io.tarn.cli.jobfiles;

import static io.tarn.cli.jobfiles.Draft.ceiling;

import io.tarn.cli.output.Cells;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns Slurm's tasks and totals into a number of nodes, and the same amounts on each. Zero stands for not given. */
final class SlurmSize {
    private static final Pattern NODES = Pattern.compile("(\\d+)(?:-(\\d+))?");
    private static final Pattern ACCELERATOR = Pattern.compile("(?is)(?:gres[:/])?[gn]pu(?:[:=](.*))?");

    private final Draft draft;
    private final Map<String, Directive> given = new HashMap<>();
    private @Nullable Directive memory;
    private int lastLine = 1;

    SlurmSize(Draft draft) {
        this.draft = draft;
    }

    void add(Directive directive) {
        lastLine = directive.line();
        if (!directive.name().startsWith("--mem")) {
            given.put(directive.name(), directive);
            return;
        }
        if (memory != null && !memory.name().equals(directive.name())) {
            draft.warn(memory.line(), memory.name() + " is ignored, as " + directive.name() + " follows it.");
        }
        memory = directive;
    }

    void finish() {
        Submitter submitter = draft.submitter();
        long gpusInAll = gpus("--gpus");
        long gpusOfTask = gpus("--gpus-per-task");
        long gpusOfNode = Math.max(gres(), gpus("--gpus-per-node"));
        long tasks = count("--ntasks") == 0 && gpusOfTask > 0 ? ceiling(gpusInAll, gpusOfTask) : count("--ntasks");
        List<String> hosts = hosts();
        long nodes = submitter.nodes().isPresent()
                ? submitter.nodes().getAsInt()
                : nodes(tasks, hosts.size(), gpusOfNode > 0 ? ceiling(gpusInAll, gpusOfNode) : 0);

        long tasksOfNode = tasks > 0 ? ceiling(tasks, nodes) : count("--ntasks-per-node");
        long gpus = Math.max(gpusOfNode, Math.max(ceiling(gpusInAll, nodes), gpusOfTask * Math.max(1, tasksOfNode)));
        long tasksOfGpu = count("--ntasks-per-gpu");
        gpus = or(submitter.gpus(), gpus == 0 && tasksOfGpu > 0 ? ceiling(tasksOfNode, tasksOfGpu) : gpus);
        tasksOfNode = tasksOfNode == 0 ? tasksOfGpu * gpus : tasksOfNode;
        if (Math.max(gpus, tasksOfNode) > Directive.LARGEST_COUNT) {
            throw new InvalidJobFile(lastLine, "The directives ask for more than any pool has.");
        }
        long cpus = or(submitter.cpus(), cpus(tasksOfNode, gpus));

        draft.size(lastLine, nodes, cpus, memory(Math.max(1, cpus), gpus), gpus);
        askFor(hosts, nodes);
        if (gpusInAll % nodes != 0 && submitter.gpus().isEmpty()) {
            draft.warn(
                    line("--gpus"),
                    "--gpus does not divide among " + nodes + " nodes, so each gets " + Cells.count(gpus, "GPU") + ".");
        }
        setVariables(nodes, tasks > 0 ? tasks : tasksOfNode * nodes, cpus / Math.max(1, tasksOfNode));
    }

    /** The fewest that the directives allow. */
    private long nodes(long tasks, long hosts, long neededForGpus) {
        long tasksOfNode = count("--ntasks-per-node");
        long needed = Math.max(neededForGpus, tasksOfNode > 0 ? ceiling(tasks, tasksOfNode) : 0);
        Directive nodes = given.get("--nodes");
        if (nodes == null) {
            return Math.max(Math.max(1, needed), tasks > 0 ? Math.min(tasks, hosts) : hosts);
        }
        Matcher range = nodes.match(NODES, "a number of nodes, or a range such as 2-4");
        long least = nodes.part(range.group(1)).count(1);
        long most = range.group(2) == null ? least : nodes.part(range.group(2)).count((int) least);
        if (needed > most) {
            throw new InvalidJobFile(
                    nodes.line(), "--nodes allows " + most + ", but the other directives need " + needed + " nodes.");
        }
        if (tasks > 0 && tasks < least) {
            draft.warn(nodes.line(), "--nodes is lowered to " + tasks + ", as there are no more tasks than that.");
            return Math.max(tasks, needed);
        }
        return Math.max(least, needed);
    }

    private long cpus(long tasksOfNode, long gpus) {
        long ofTask = count("--cpus-per-task");
        long forTasks = ofTask > 0 ? ofTask * Math.max(1, tasksOfNode) : tasksOfNode;
        return Math.max(forTasks, Math.max(count("--cpus-per-gpu") * gpus, count("--mincpus")));
    }

    private long memory(long cpus, long gpus) {
        if (memory == null) {
            return 0;
        }
        long bytes = SlurmValues.bytes(memory);
        if (bytes == 0) {
            draft.request().setExclusive(true);
            draft.warn(memory.line(), memory.name() + "=0 asks for all of a node's memory, so the job is exclusive.");
            return 0;
        }
        if (memory.name().equals("--mem")) {
            return bytes;
        }
        boolean byCpu = memory.name().equals("--mem-per-cpu");
        draft.variable(byCpu ? "SLURM_MEM_PER_CPU" : "SLURM_MEM_PER_GPU", ceiling(bytes, 1 << 20));
        if (!byCpu && gpus == 0) {
            draft.warn(memory.line(), "--mem-per-gpu is ignored, as the job has no GPU.");
        }
        return memory.times(bytes, byCpu ? cpus : gpus);
    }

    private List<String> hosts() {
        Directive list = given.get("--nodelist");
        if (list != null && list.value().contains("/")) {
            draft.ignore(list.part("--nodelist with a file", ""), "Name the nodes.");
            return List.of();
        }
        return list == null || list.value().isEmpty() ? List.of() : SlurmValues.hosts(list);
    }

    private void askFor(List<String> hosts, long nodes) {
        if (hosts.size() >= nodes) {
            draft.request().addAllAskedNodes(hosts);
        } else if (!hosts.isEmpty()) {
            draft.warn(line("--nodelist"), "--nodelist is ignored, as it names fewer nodes than the job needs.");
        }
    }

    private long gres() {
        Directive gres = given.get("--gres");
        if (gres == null) {
            return 0;
        }
        List<String> accelerators = new ArrayList<>();
        for (String item : gres.items()) {
            Matcher accelerator = ACCELERATOR.matcher(item);
            if (accelerator.matches()) {
                accelerators.add(accelerator.group(1) == null ? "1" : accelerator.group(1));
            } else if (!item.equalsIgnoreCase("none")) {
                draft.ignore(gres.part("--gres=" + item, ""), "");
            }
        }
        return gpus(gres, accelerators);
    }

    private long gpus(String option) {
        Directive directive = given.get(option);
        return directive == null ? 0 : gpus(directive, directive.items());
    }

    /** Each item is COUNT, MODEL or MODEL:COUNT. */
    private long gpus(Directive directive, List<String> items) {
        if (items.size() > 100) {
            throw directive.tooLarge();
        }
        long gpus = 0;
        for (String item : items) {
            int colon = item.lastIndexOf(':');
            if (colon < 0 && item.matches("(?i)[a-z][\\w.-]*|\\d+[a-z][\\w.-]+")) {
                draft.gpuModel(item);
                gpus++;
            } else {
                gpus += directive.part(item.substring(colon + 1)).count(0);
                draft.gpuModel(item.substring(0, Math.max(0, colon)));
            }
        }
        if (items.size() > 1) {
            draft.warn(directive.line(), directive.name() + " names several kinds of GPU: the job gets any of them.");
        }
        return gpus;
    }

    /** Those that sbatch sets only where a script has the option, and which the request's fields do not tell. */
    private void setVariables(long nodes, long tasks, long cpusOfTask) {
        if (tasks > 0) {
            draft.variable("SLURM_NTASKS", tasks);
            draft.variable("SLURM_NPROCS", tasks);
            draft.variable("SLURM_TASKS_PER_NODE", spread(tasks, nodes));
        }
        if (given.containsKey("--cpus-per-task")) {
            boolean overridden = draft.submitter().cpus().isPresent();
            draft.variable("SLURM_CPUS_PER_TASK", overridden ? Math.max(1, cpusOfTask) : count("--cpus-per-task"));
        }
        echo("--ntasks-per-node", "SLURM_NTASKS_PER_NODE");
        if (draft.submitter().gpus().isEmpty()) {
            echo("--gpus", "SLURM_GPUS");
            echo("--gpus-per-node", "SLURM_GPUS_PER_NODE");
            echo("--gpus-per-task", "SLURM_GPUS_PER_TASK");
            echo("--ntasks-per-gpu", "SLURM_NTASKS_PER_GPU");
        }
        if (draft.submitter().cpus().isEmpty()) {
            echo("--cpus-per-gpu", "SLURM_CPUS_PER_GPU");
        }
    }

    /** "3,2(x2)" for seven tasks on three nodes. */
    private static String spread(long tasks, long nodes) {
        String rest = repeated(tasks / nodes, nodes - tasks % nodes);
        return tasks % nodes == 0 ? rest : repeated(tasks / nodes + 1, tasks % nodes) + "," + rest;
    }

    private static String repeated(long tasks, long nodes) {
        return nodes == 1 ? Long.toString(tasks) : tasks + "(x" + nodes + ")";
    }

    private void echo(String option, String variable) {
        Directive directive = given.get(option);
        if (directive != null) {
            draft.variable(variable, directive.value());
        }
    }

    private long count(String option) {
        Directive directive = given.get(option);
        return directive == null ? 0 : directive.count(1);
    }

    private int line(String option) {
        Directive directive = given.get(option);
        return directive == null ? lastLine : directive.line();
    }

    private static long or(OptionalInt chosen, long otherwise) {
        return chosen.isPresent() ? chosen.getAsInt() : otherwise;
    }
}
