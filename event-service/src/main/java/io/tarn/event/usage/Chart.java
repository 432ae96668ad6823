package io.tarn.event.usage;

import static java.util.Comparator.comparing;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Durations;
import io.tarn.api.v1.Metric;
import io.tarn.api.v1.Statistic;
import io.tarn.api.v1.UsageHistory;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Rule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gathers a subject's blocks into the series that a query asks for. */
@Rule
final class Chart {
    /** Keeps a reply under the 4 MiB that gRPC clients take by default. */
    private static final int MOST_POINTS_A_REPLY = 150_000;

    private final Question question;
    private final Block gathered;
    /** A UUID stays one series when its index changes. */
    private final Map<String, Device> byName = new HashMap<>();

    Chart(Question question, Window window) {
        this.question = question;
        this.gathered = new Block(window.start(), window.period(), window.points());
    }

    void add(Block block) {
        block.columns().forEach((column, cells) -> {
            if (question.wants(column)) {
                Device device = byName.computeIfAbsent(column.device().name(), name -> column.device());
                gathered.add(new Block.Column(device, column.metric()), block, cells);
            }
        });
        if ((long) gathered.columns().size() * gathered.size > MOST_POINTS_A_REPLY) {
            throw Refusal.overLimit(
                    "points a reply: ask for fewer metrics or devices, or for a longer period", MOST_POINTS_A_REPLY);
        }
    }

    UsageHistory toProto() {
        Map<Block.Column, @Nullable Cell[]> columns = new HashMap<>(gathered.columns());
        if (question.accelerator().isEmpty()) {
            for (Metric named : question.metrics()) {
                columns.putIfAbsent(new Block.Column(Device.NONE, named), new Cell[0]);
            }
        }
        List<Metric> order = question.metrics().isEmpty() ? Values.METRICS : question.metrics();
        return UsageHistory.newBuilder()
                .setStartTime(time(0))
                .setEndTime(time(gathered.size))
                .setPeriod(Durations.fromSeconds(gathered.step))
                .setStatistic(question.statistic())
                .addAllSeries(columns.entrySet().stream()
                        .sorted(Map.Entry.comparingByKey(
                                comparing((Block.Column column) -> order.indexOf(column.metric()))
                                        .thenComparing(column -> column.device().index())
                                        .thenComparing(column -> column.device().uuid())))
                        .map(column -> series(column.getKey(), column.getValue(), question.statistic()))
                        .toList())
                .build();
    }

    private UsageHistory.Series series(Block.Column column, @Nullable Cell[] cells, Statistic statistic) {
        UsageHistory.Series.Builder series = UsageHistory.Series.newBuilder()
                .setMetric(column.metric())
                .setAccelerator(column.device().name());
        for (int position = 0; position < cells.length; position++) {
            Cell cell = cells[position];
            if (cell != null) {
                series.addPoints(UsageHistory.Point.newBuilder()
                        .setTime(time(position))
                        .setValue(toHundredths(cell.value(statistic))));
            }
        }
        return series.build();
    }

    private static double toHundredths(double value) {
        return value == Math.rint(value) ? value : Math.rint(value * 100) / 100;
    }

    private Timestamp time(int position) {
        return Timestamp.newBuilder().setSeconds(gathered.timeOf(position)).build();
    }
}
