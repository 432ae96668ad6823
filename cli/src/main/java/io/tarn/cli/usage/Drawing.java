package io.tarn.cli.usage;

import io.tarn.api.v1.Statistic;
import io.tarn.api.v1.UsageHistory;
import io.tarn.cli.Shell;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Bars and sparklines, in the characters that the terminal has.
 *
 * @param levels of a sparkline, lowest first. None is blank, since a blank is a gap
 */
record Drawing(String filled, String empty, String levels) {
    static final int WIDTH = 40;
    private static final Drawing BLOCKS = new Drawing("█", "░", "▁▂▃▄▅▆▇█");
    private static final Drawing ASCII = new Drawing("#", ".", "_.:-=+*#");

    static Drawing of(Shell shell) {
        String locale = Stream.of("LC_ALL", "LC_CTYPE", "LANG")
                .map(shell::variable)
                .flatMap(Optional::stream)
                .findFirst()
                .orElse("C");
        return locale.toLowerCase(Locale.ROOT).matches(".*utf-?8.*") ? BLOCKS : ASCII;
    }

    /** Anything above 0 shows. */
    String bar(double value, double top) {
        int length = value > 0 ? (int) Math.min(WIDTH, Math.max(1, Math.round(value / top * WIDTH))) : 0;
        return filled.repeat(length) + empty.repeat(WIDTH - length);
    }

    /**
     * From the history's start to its end, and from 0 to {@code top} or the highest point. Periods that share a column
     * show their highest value, or in a history of minimums their lowest. A column with no point is blank.
     */
    String sparkline(UsageHistory history, List<UsageHistory.Point> points, double top) {
        long period = Math.max(1, history.getPeriod().getSeconds());
        long first = points.stream()
                .mapToLong(point -> point.getTime().getSeconds())
                .reduce(history.getStartTime().getSeconds(), Math::min);
        long periods = Math.max(1, (history.getEndTime().getSeconds() - first + period - 1) / period);
        double[] columns = new double[(int) Math.min(periods, WIDTH)];
        Arrays.fill(columns, Double.NaN);
        boolean lowest = history.getStatistic() == Statistic.MINIMUM;
        double scale = top;
        for (UsageHistory.Point point : points) {
            long slot = Math.min((point.getTime().getSeconds() - first) / period, periods - 1);
            int column = (int) (slot * columns.length / periods);
            if (Double.isNaN(columns[column]) || (point.getValue() < columns[column]) == lowest) {
                columns[column] = point.getValue();
            }
            scale = Math.max(scale, point.getValue());
        }
        StringBuilder line = new StringBuilder("|");
        for (double value : columns) {
            int level = value > 0 ? (int) Math.round(value / scale * (levels.length() - 1)) : 0;
            line.append(Double.isNaN(value) ? ' ' : levels.charAt(level));
        }
        return line.append('|').toString();
    }
}
