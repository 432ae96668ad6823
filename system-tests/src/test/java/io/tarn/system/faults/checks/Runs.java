package io.tarn.system.faults.checks;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.system.faults.history.Act;
import io.tarn.system.faults.history.FinalState;
import io.tarn.system.faults.history.History;
import io.tarn.system.faults.history.Mark;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * By real jobs' own marks, none started twice, each that succeeded had run, and no node ran more than it has CPUs for. Nor
 * did the API ever show a node overcommitted.
 */
final class Runs {
    private Runs() {}

    static void check(History history, FinalState state, Consumer<String> report) {
        checkStarts(history, "Run", Mark::run, report);
        // No fault here lasts long enough for a run to be given up, which alone could start a real job again.
        checkStarts(history, "Job", Mark::job, report);
        Set<String> ran = history.marks().stream()
                .filter(mark -> !mark.start())
                .map(Mark::job)
                .collect(toSet());
        Checker.with(state.all(FinalState.Pool::jobs), "state", "SUCCEEDED").stream()
                .filter(job -> job.at("/command/0").asText().equals("bash"))
                .map(job -> job.path("id").asText())
                .filter(job -> !ran.contains(job))
                .forEach(job -> report.accept("Job " + job + " succeeded without running to its end"));
        state.all(FinalState.Pool::nodes).forEach(node -> checkLoad(history, node, report));
        history.requests(Act.READ_NODES)
                .flatMap(read -> read.acknowledgement().stream())
                .flatMap(reply -> reply.path("nodes").valueStream())
                .filter(node -> Stream.of("cpuMillis", "memoryBytes", "acceleratorMillis")
                        .map(node::path)
                        .anyMatch(amounts -> amounts.path("used").asLong()
                                > amounts.path("total").asLong()))
                .forEach(node -> report.accept("A node was shown overcommitted: " + node));
    }

    private static void checkStarts(History history, String kind, Function<Mark, String> id, Consumer<String> report) {
        history.marks().stream()
                .filter(Mark::start)
                .collect(groupingBy(id, counting()))
                .forEach((one, starts) -> {
                    if (starts > 1) {
                        report.accept(kind + " " + one + " started " + starts + " times");
                    }
                });
    }

    /** A run that left no mark of its end holds its CPUs for ever. */
    private static void checkLoad(History history, JsonNode node, Consumer<String> report) {
        String name = node.path("name").asText();
        Map<String, Integer> asked = cpuMillisByJob(history);
        Map<String, Integer> running = new HashMap<>();
        List<Mark> marks = history.marks().stream()
                .filter(mark -> mark.node().equals(name))
                .sorted(Comparator.comparingLong(Mark::micros))
                .toList();
        for (Mark mark : marks) {
            if (!mark.start()) {
                running.remove(mark.run());
            } else if (!asked.containsKey(mark.job())) {
                report.accept("Job " + mark.job() + " ran, and nobody was told of it");
            } else {
                running.put(mark.run(), asked.get(mark.job()));
                if (running.values().stream().mapToInt(Integer::intValue).sum()
                        > node.at("/cpuMillis/total").asInt()) {
                    report.accept("Node " + name + " was overcommitted by the runs " + running);
                }
            }
        }
    }

    /** The clients ask in millicores. */
    private static Map<String, Integer> cpuMillisByJob(History history) {
        Map<String, Integer> asked = new HashMap<>();
        history.requests(Act.SUBMIT)
                .forEach(submission -> submission
                        .acknowledgement()
                        .ifPresent(job -> asked.put(
                                job.path("id").asText(),
                                Integer.parseInt(submission
                                        .body()
                                        .at("/resources/cpu")
                                        .asText()
                                        .replace("m", "")))));
        return asked;
    }
}
