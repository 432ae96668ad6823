package io.tarn.cli.replay;

import com.google.gson.GsonBuilder;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.Shell;
import io.tarn.cli.options.Converters;
import io.tarn.cli.output.Output;
import io.tarn.contracts.Refusal;
import io.tarn.scheduler.model.Models;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "replay",
        description = "Run a trace of jobs through the scheduler. Needs no server.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  tarn replay --nodes nodes.csv --jobs jobs.csv --fill --placements placed.csv",
            "  tarn replay --nodes nodes.csv --jobs jobs.csv --seeds 10",
            "  tarn replay --nodes nodes.csv --jobs jobs.csv --timed --add-nodes T4=10"
        })
public final class ReplayCommand implements Callable<Integer> {
    private static final int MOST_SEEDS = 1_000;
    private static final double SLOWEST = 0.001;
    private static final double FASTEST = 1e9;

    private final Shell shell;

    @Option(
            names = "--nodes",
            paramLabel = "CSV",
            required = true,
            order = 1,
            description = "The nodes: sn, cpu_milli, memory_mib, gpu, and optionally model.")
    private Path nodeFile;

    @Option(
            names = "--jobs",
            paramLabel = "CSV",
            required = true,
            order = 2,
            description = "The jobs: name, cpu_milli, memory_mib, num_gpu, gpu_milli, and optionally gpu_spec.")
    private Path jobFile;

    @Option(names = "--fill", order = 3, description = "Place the jobs in file order, none leaving.")
    private boolean fill;

    @Option(
            names = "--placements",
            paramLabel = "OUT",
            order = 4,
            description = "With --fill: write name,node,gpus for each job to this file.")
    private @Nullable Path placements;

    @Option(
            names = "--seeds",
            paramLabel = "N",
            converter = Converters.Positive.class,
            order = 5,
            description = "Fill N times, with the jobs shuffled and brought to 1.3 times the GPUs.")
    private @Nullable Integer seeds;

    @Option(
            names = "--first-seed",
            paramLabel = "N",
            converter = Converters.Sequence.class,
            order = 6,
            description = "With --seeds: where they start (default 1).")
    private @Nullable Long firstSeed;

    @Option(
            names = "--timed",
            order = 7,
            description = "Let jobs arrive and leave by creation_time, deletion_time and scheduled_time.")
    private boolean timed;

    @Option(names = "--speed", paramLabel = "X", order = 8, description = "With --timed: jobs arrive X times as fast.")
    private @Nullable Double speed;

    @Option(
            names = "--time-limits",
            order = 9,
            description = "With --timed: each job gives its duration as its time limit.")
    private boolean timeLimits;

    @Option(
            names = "--policy",
            paramLabel = "POLICY",
            split = ",",
            converter = Policy.Converter.class,
            order = 10,
            description = "pack, spread, best-fit or first-fit. Default: pack, and with --seeds both fits too.")
    private List<Policy> policies = new ArrayList<>();

    @Mixin
    private NodeChanges nodeChanges = new NodeChanges();

    @Mixin
    private Output output = new Output();

    public ReplayCommand(Session session) {
        this.shell = session.shell();
    }

    @Override
    public Integer call() throws IOException {
        checkOptions();
        List<TraceNode> given = TraceNode.read(resolve(nodeFile));
        List<TraceNode> nodes = nodeChanges.applyTo(given);
        if (timed) {
            print(timed(given, nodes), ReplayViews::timed);
        } else if (seeds != null) {
            print(seeded(nodes, seeds), ReplayViews::seeded);
        } else {
            print(fills(nodes), ReplayViews::fills);
        }
        return 0;
    }

    private void checkOptions() {
        require(
                Stream.of(fill, seeds != null, timed).filter(chosen -> chosen).count() == 1,
                "Choose one of --fill, --seeds N and --timed.");
        require(placements == null || fill, "--placements goes with --fill.");
        require(placements == null || policies.size() <= 1, "--placements takes one --policy.");
        require(firstSeed == null || seeds != null, "--first-seed goes with --seeds.");
        require(seeds == null || seeds <= MOST_SEEDS, "--seeds is at most " + MOST_SEEDS + ".");
        require(timed || (speed == null && !timeLimits), "--speed and --time-limits go with --timed.");
        require(speed == null || (speed >= SLOWEST && speed <= FASTEST), "--speed must be from 0.001 to 1e9.");
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw Failure.usage(otherwise);
        }
    }

    private List<Fill.Summary> fills(List<TraceNode> nodes) throws IOException {
        List<TraceJob> jobs = TraceJob.read(resolve(jobFile));
        warnOfAbsentModels(jobs, nodes);
        if (placements != null && Files.exists(resolve(placements))) {
            for (Path input : List.of(nodeFile, jobFile)) {
                require(
                        !Files.isSameFile(resolve(input), resolve(placements)),
                        "--placements would overwrite " + input + ".");
            }
        }
        List<Fill.Summary> results = new ArrayList<>();
        for (Policy policy : policiesOr(Policy.PACK)) {
            Fill filled = Fill.run(nodes, jobs, policy);
            if (placements != null) {
                PlacementsFile.write(resolve(placements), filled);
            }
            results.add(filled.summary());
        }
        return results;
    }

    private List<SeededFills.Summary> seeded(List<TraceNode> nodes, int count) throws IOException {
        List<TraceJob> jobs = TraceJob.read(resolve(jobFile));
        warnOfAbsentModels(jobs, nodes);
        long first = Objects.requireNonNullElse(firstSeed, 1L);
        return policiesOr(Policy.PACK, Policy.BEST_FIT, Policy.FIRST_FIT).stream()
                .map(policy -> SeededFills.run(nodes, jobs, policy, first, count))
                .toList();
    }

    /** Changed nodes are shown below the given ones, under the same load. */
    private List<Timeline.Summary> timed(List<TraceNode> given, List<TraceNode> changed) throws IOException {
        double faster = Objects.requireNonNullElse(speed, 1.0);
        List<TimedJob> jobs = TimedJob.read(resolve(jobFile)).stream()
                .map(job -> job.arrivingFaster(faster))
                .toList();
        warnOfAbsentModels(jobs.stream().map(TimedJob::job).toList(), given);
        List<Timeline.Summary> results = new ArrayList<>();
        for (Policy policy : policiesOr(Policy.PACK)) {
            results.add(Timeline.run("given", given, jobs, policy, timeLimits));
            if (!nodeChanges.isEmpty()) {
                results.add(Timeline.run("changed", changed, jobs, policy, timeLimits));
            }
        }
        return results;
    }

    /** It is likelier to be a slip, such as NA for none or a comma between models, than meant. */
    private void warnOfAbsentModels(List<TraceJob> jobs, List<TraceNode> nodes) {
        List<String> models = nodes.stream().map(TraceNode::model).distinct().toList();
        Map<Set<String>, Boolean> absent = new HashMap<>();
        List<TraceJob> homeless = jobs.stream()
                .filter(job -> absent.computeIfAbsent(job.demand().models(), asked -> isAbsent(asked, models)))
                .toList();
        if (!homeless.isEmpty()) {
            shell.tell(jobFile + ": warning: No node has a model in the gpu_spec of " + homeless.size()
                    + " of the jobs, such as "
                    + Refusal.quote(String.join(
                            "|", new TreeSet<>(homeless.get(0).demand().models()))) + ".");
        }
    }

    private static boolean isAbsent(Set<String> asked, List<String> models) {
        return !asked.isEmpty()
                && asked.stream().noneMatch(one -> models.stream().anyMatch(model -> Models.matches(one, model)));
    }

    private List<Policy> policiesOr(Policy... usual) {
        return policies.isEmpty() ? List.of(usual) : policies;
    }

    private Path resolve(Path file) {
        return shell.folder().resolve(file);
    }

    private <T> void print(List<T> results, Function<List<T>, List<String>> table) {
        Stream<String> lines = output.isJson()
                ? new GsonBuilder()
                        .setPrettyPrinting()
                        .create()
                        .toJson(Map.of("results", results))
                        .lines()
                : table.apply(results).stream();
        lines.forEach(shell::print);
    }
}
