package io.tarn.system.benchmarks.jobs;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What the command line asks for. Systems maps each to the jobs in its bursts, in the order of their turns. */
record Options(Map<String, Integer> systems, int runs, int rounds, int singleJobs, boolean running) {
    static final String USAGE = """
            Usage: system-tests/job-benchmark [OPTION]...
              --systems LIST  which to measure, each as NAME or NAME=JOBS, with the jobs in a burst
                              (default tarn,slurm,nomad,xargs, with 2000 each)
              --runs N        starts of each system (default 3)
              --rounds N      rounds after each start: the first is cold and the last warm (default 2)
              --singles N     single jobs timed to their start in each round (default 20)
              --running       use the Tarn that runs in TARN_HOME; the defaults are then --systems tarn --runs 1""";

    private static final List<String> SYSTEMS = List.of("tarn", "slurm", "nomad", "xargs");
    private static final int JOBS = 2_000;

    static Options parse(List<String> arguments) {
        List<String> words = new ArrayList<>(arguments);
        boolean running = words.remove("--running");
        Map<String, String> values = new HashMap<>(Map.of(
                "--systems",
                running ? "tarn" : String.join(",", SYSTEMS),
                "--runs",
                running ? "1" : "3",
                "--rounds",
                "2",
                "--singles",
                "20"));
        for (int index = 0; index < words.size(); index += 2) {
            String name = words.get(index);
            if (!values.containsKey(name)) {
                throw new BenchmarkFailure("There is no option " + name + ".\n" + USAGE);
            }
            if (index + 1 == words.size()) {
                throw new BenchmarkFailure(name + " needs a value.");
            }
            values.put(name, words.get(index + 1));
        }
        return new Options(
                systems(values.get("--systems")),
                count("--runs", values.get("--runs")),
                count("--rounds", values.get("--rounds")),
                count("--singles", values.get("--singles")),
                running);
    }

    private static Map<String, Integer> systems(String list) {
        Map<String, Integer> systems = new LinkedHashMap<>();
        for (String item : list.split(",", -1)) {
            String[] parts = item.split("=", 2);
            if (!SYSTEMS.contains(parts[0])) {
                throw new BenchmarkFailure("The systems are tarn, slurm, nomad and xargs, and not '" + parts[0] + "'.");
            }
            systems.put(parts[0], parts.length == 1 ? JOBS : count(parts[0], parts[1]));
        }
        return systems;
    }

    private static int count(String name, String text) {
        if (!text.matches("[1-9][0-9]{0,5}")) {
            throw new BenchmarkFailure(name + " takes a number from 1 to 999999, and not '" + text + "'.");
        }
        return Integer.parseInt(text);
    }
}
