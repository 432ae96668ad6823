package io.tarn.event.usage;

import io.tarn.api.v1.Metric;
import io.tarn.kit.rules.Rule;
import java.util.LinkedHashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One subject's history over some equal steps: a cell for each device, metric and step in which something was measured.
 * A stored row is one, and so is the answer to a query.
 */
@Rule
final class Block {
    final long start;
    final long step;
    final int size;
    private final Map<Column, @Nullable Cell[]> columns = new LinkedHashMap<>();

    record Column(Device device, Metric metric) {}

    Block(long start, long step, int size) {
        this.start = start;
        this.step = step;
        this.size = size;
    }

    /** The empty block of a tier that a time falls in. */
    static Block of(Tier tier, long time) {
        return new Block(Tier.floor(time, tier.span), tier.step, tier.cells());
    }

    Map<Column, @Nullable Cell[]> columns() {
        return columns;
    }

    long timeOf(int position) {
        return start + position * step;
    }

    /** Notes the start and the end of each step before a time in which something was measured. */
    void measured(long before, LongSummaryStatistics times) {
        for (@Nullable Cell[] cells : columns.values()) {
            for (int position = 0; position < size && timeOf(position) < before; position++) {
                if (cells[position] != null) {
                    times.accept(timeOf(position));
                    times.accept(timeOf(position + 1));
                }
            }
        }
    }

    void add(long time, Device device, Values values) {
        for (Metric metric : Values.METRICS) {
            if (values.has(metric)) {
                add(new Column(device, metric), time, Cell.of(values.get(metric)));
            }
        }
    }

    /** Rolls up a block whose step divides this one's. Whatever lies outside is left out. */
    void add(Block finer) {
        finer.columns.forEach((column, cells) -> add(column, finer, cells));
    }

    void add(Column column, Block finer, @Nullable Cell[] cells) {
        for (int position = 0; position < cells.length; position++) {
            Cell cell = cells[position];
            if (cell != null) {
                add(column, finer.timeOf(position), cell);
            }
        }
    }

    void add(Column column, long time, Cell cell) {
        if (time >= start && time < timeOf(size)) {
            @Nullable Cell[] cells = columns.computeIfAbsent(column, absent -> new Cell[size]);
            int position = (int) ((time - start) / step);
            Cell present = cells[position];
            cells[position] = present == null ? cell : present.and(cell);
        }
    }
}
