package io.tarn.system.benchmarks.jobs;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** The medians of all runs as a Markdown table, and Tarn's ratios to the best of the peers in each column. */
final class Report {
    /** A target and a goal are ratios to the best peer; below 1 where less is better. */
    private record Column(String title, ToDoubleFunction<Figures> figure, double target, double goal) {
        boolean lessIsBetter() {
            return target < 1;
        }

        String verdict(double ratio, double bound) {
            return (lessIsBetter() ? ratio <= bound : ratio >= bound) ? "met" : "missed";
        }
    }

    private static final List<Column> COLUMNS = List.of(
            new Column("submit to start, ms", Figures::startMillis, 0.5, 0.25),
            new Column("jobs run a second", Figures::runASecond, 2, 5),
            new Column("accepted a second", Figures::acceptedASecond, 2, 5));

    private record Row(Contender.Role role, int jobs, List<Figures> cold, List<Figures> warm) {}

    private final Map<String, Row> rows = new LinkedHashMap<>();

    /** One run's rounds, of which the first is the cold one and the last the warm one. */
    void add(String name, Contender.Role role, int jobs, List<Figures> rounds) {
        Row row = rows.computeIfAbsent(name, absent -> new Row(role, jobs, new ArrayList<>(), new ArrayList<>()));
        row.cold().add(rounds.get(0));
        if (rounds.size() > 1) {
            row.warm().add(rounds.get(rounds.size() - 1));
        }
    }

    List<String> lines() {
        List<String> lines = new ArrayList<>();
        lines.add("| Warm (cold) | jobs a round | "
                + COLUMNS.stream().map(Column::title).collect(Collectors.joining(" | ")) + " |");
        lines.add("| --- | --- | --- | --- | --- |");
        rows.forEach((name, row) -> lines.add("| " + name + " | " + row.jobs() + " | "
                + COLUMNS.stream().map(column -> cell(row, column)).collect(Collectors.joining(" | ")) + " |"));

        List<String> ratios =
                COLUMNS.stream().flatMap(column -> ratio(column).stream()).toList();
        if (!ratios.isEmpty()) {
            lines.addAll(List.of("", "| Warm | Best peer | Tarn's ratio | Target | Goal |", lines.get(1)));
            lines.addAll(ratios);
        }
        return lines;
    }

    private static String cell(Row row, Column column) {
        double cold = median(row.cold(), column);
        return Double.isNaN(cold)
                ? "-"
                : Figures.format(median(row.warm(), column)) + " (" + Figures.format(cold) + ")";
    }

    private Optional<String> ratio(Column column) {
        return best(Contender.Role.TARN, column)
                .flatMap(tarn -> best(Contender.Role.PEER, column).map(peer -> {
                    double ratio = tarn.getValue() / peer.getValue();
                    return String.format(
                            Locale.ROOT,
                            "| %s | %s | %.2f | %s: %s | %s: %s |",
                            column.title(),
                            peer.getKey(),
                            ratio,
                            column.target(),
                            column.verdict(ratio, column.target()),
                            column.goal(),
                            column.verdict(ratio, column.goal()));
                }));
    }

    private Optional<Map.Entry<String, Double>> best(Contender.Role role, Column column) {
        Comparator<Double> bestFirst = column.lessIsBetter() ? Comparator.naturalOrder() : Comparator.reverseOrder();
        return rows.entrySet().stream()
                .filter(row -> row.getValue().role() == role)
                .map(row -> Map.entry(row.getKey(), median(row.getValue().warm(), column)))
                .filter(figure -> !figure.getValue().isNaN())
                .min(Map.Entry.comparingByValue(bestFirst));
    }

    private static double median(List<Figures> runs, Column column) {
        return Figures.percentile(50, runs.stream().mapToDouble(column.figure()));
    }
}
