package io.tarn.cli.output;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Aligned columns, one row for each item. */
public final class Table<T> {
    private static final int GAP = 3;

    private final Map<String, Function<T, ?>> columns = new LinkedHashMap<>();

    public Table<T> column(String heading, Function<T, ?> cell) {
        columns.put(heading, cell);
        return this;
    }

    /** The headings, then the rows. An empty cell shows as "-", so that every row has every column. */
    public List<String> lines(List<T> items) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.copyOf(columns.keySet()));
        for (T item : items) {
            rows.add(columns.values().stream()
                    .map(column -> Text.harmless(column.apply(item).toString()))
                    .map(cell -> cell.isEmpty() ? "-" : cell)
                    .toList());
        }
        return align(rows);
    }

    static List<String> align(List<List<String>> rows) {
        int[] widths = new int[rows.isEmpty() ? 0 : rows.get(0).size()];
        for (List<String> row : rows) {
            Arrays.setAll(widths, column -> Math.max(widths[column], Text.width(row.get(column))));
        }
        List<String> lines = new ArrayList<>();
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < widths.length - 1; column++) {
                String cell = row.get(column);
                line.append(cell).append(" ".repeat(widths[column] - Text.width(cell) + GAP));
            }
            lines.add(line.append(row.get(widths.length - 1)).toString());
        }
        return lines;
    }
}
