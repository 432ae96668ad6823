package io.tarn.system.benchmarks.jobs;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Times the same jobs on each system in turn: see docs/reference/performance.md. system-tests/job-benchmark runs it. */
public final class JobBenchmark {
    private JobBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        if (List.of(arguments).contains("--help")) {
            System.out.println(Options.USAGE);
            return;
        }
        try {
            run(Options.parse(List.of(arguments)));
        } catch (BenchmarkFailure failure) {
            System.err.println(failure.getMessage());
            System.exit(1);
        }
    }

    private static void run(Options options) throws Exception {
        Map<Contender, Integer> contenders = new LinkedHashMap<>();
        for (Map.Entry<String, Integer> system : options.systems().entrySet()) {
            find(system.getKey(), options).forEach(contender -> contenders.put(contender, system.getValue()));
        }
        Path folder = Workspace.createFolder(Path.of(System.getProperty("java.io.tmpdir")), "tarn-benchmark");
        System.out.println("Working in " + folder + ", which is kept if anything fails.");
        Report report = new Report();
        // Taking turns spreads a machine's slow spells over all the systems.
        for (int run = 1; run <= options.runs(); run++) {
            for (Map.Entry<Contender, Integer> entry : contenders.entrySet()) {
                Contender contender = entry.getKey();
                System.out.println(contender.name() + ", run " + run);
                int jobs = entry.getValue();
                report.add(contender.name(), contender.role(), jobs, measure(contender, jobs, options, folder));
            }
        }
        System.out.println();
        report.lines().forEach(System.out::println);
        Programs.output(new ProcessBuilder("rm", "-rf", "--one-file-system", folder.toString()));
    }

    /** Before anything starts, so that a missing peer is named at once. */
    private static List<Contender> find(String system, Options options) throws Exception {
        return switch (system) {
            case "tarn" -> List.of(new Tarn(options.running()));
            case "slurm" -> List.of(new Slurm(Slurm.Tuning.EAGER), new Slurm(Slurm.Tuning.DEFERRING));
            case "nomad" -> List.of(new Nomad());
            default -> List.of(new Xargs());
        };
    }

    private static List<Figures> measure(Contender contender, int jobs, Options options, Path folder) throws Exception {
        List<Figures> rounds = new ArrayList<>();
        try (Workspace workspace = new Workspace(folder, contender.getClass().getSimpleName())) {
            Round round = new Round(contender, workspace, contender.start(workspace));
            for (int number = 1; number <= options.rounds(); number++) {
                Round.Result result = round.measure(jobs, options.singleJobs());
                System.out.println("  round " + number + ": " + result.figures().describe());
                System.out.println("    CPU ms a job: " + result.processorTime());
                rounds.add(result.figures());
            }
        }
        return rounds;
    }
}
