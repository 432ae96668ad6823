package io.tarn.cli.usage;

import static java.util.stream.Collectors.toMap;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import io.tarn.api.v1.Metric;
import io.tarn.api.v1.UsageHistory;
import io.tarn.api.v1.UsageHistory.Point;
import io.tarn.api.v1.UsageHistory.Series;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Table;
import io.tarn.cli.output.Text;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A history of use, for people. */
final class HistoryViews {
    private HistoryViews() {}

    /** Without its unit, since values are shown in cores and Gi: "cpu-used". */
    static String name(Metric metric) {
        return metric.name()
                .substring(0, metric.name().lastIndexOf('_'))
                .toLowerCase(Locale.ROOT)
                .replace('_', '-');
    }

    static String span(UsageHistory history) {
        return "from " + Cells.time(history.getStartTime()) + " to " + Cells.time(history.getEndTime());
    }

    static List<String> charts(UsageHistory history, Drawing drawing) {
        List<Series> all = measured(history);
        Table<Series> table = new Table<Series>().column("METRIC", series -> name(series.getMetric()));
        if (all.stream().anyMatch(series -> !series.getAccelerator().isEmpty())) {
            table.column("DEVICE", Series::getAccelerator);
        }
        table.column("LOWEST", series -> show(series, values(series).getMin()))
                .column("MEAN", series -> show(series, values(series).getAverage()))
                .column("HIGHEST", series -> show(series, values(series).getMax()))
                .column(
                        "OVER-TIME",
                        series -> drawing.sparkline(
                                history,
                                series.getPointsList(),
                                Measure.of(series.getMetric()) == Measure.PERCENT ? 100 : 0));
        List<String> lines = new ArrayList<>(table.lines(all));
        lines.add("");
        lines.add("The " + history.getStatistic().name().toLowerCase(Locale.ROOT) + " of each "
                + Cells.duration(history.getPeriod().getSeconds()) + " " + span(history)
                + ". A blank was not measured.");
        return lines;
    }

    /** A row for each period in which anything was measured, and a column for each series. */
    static List<String> points(UsageHistory history) {
        Table<Timestamp> table = new Table<Timestamp>().column("TIME", Cells::time);
        for (Series series : measured(history)) {
            Map<Timestamp, String> cells = series.getPointsList().stream()
                    .collect(toMap(Point::getTime, point -> show(series, point.getValue())));
            String device = series.getAccelerator().isEmpty() ? "" : ":" + Text.harmless(series.getAccelerator());
            table.column(
                    name(series.getMetric()).toUpperCase(Locale.ROOT) + device, time -> cells.getOrDefault(time, ""));
        }
        return table.lines(measured(history).stream()
                .flatMap(series -> series.getPointsList().stream())
                .map(Point::getTime)
                .distinct()
                .sorted(Timestamps.comparator())
                .toList());
    }

    /** Less the metrics that are newer than this command. */
    private static List<Series> measured(UsageHistory history) {
        return history.getSeriesList().stream()
                .filter(series -> series.getPointsCount() > 0
                        && !Cells.choice(series.getMetric()).isEmpty())
                .toList();
    }

    private static DoubleSummaryStatistics values(Series series) {
        return series.getPointsList().stream().mapToDouble(Point::getValue).summaryStatistics();
    }

    private static String show(Series series, double value) {
        return Measure.of(series.getMetric()).show(value);
    }
}
