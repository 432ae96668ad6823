package io.tarn.job.jobs;

import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Rule;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads an array's indexes: numbers and ranges with an optional step, such as "1,3,5-7" or "0-15:4". */
@Rule
final class ArrayIndexes {
    private static final Pattern RANGE = Pattern.compile("([0-9]{1,9})(?:-([0-9]{1,9})(?::([0-9]{1,9}))?)?");

    private ArrayIndexes() {}

    /** In rising order. */
    static List<Integer> parse(String text, int mostTasks) {
        Set<Integer> indexes = new TreeSet<>();
        for (String part : text.split(",", -1)) {
            Matcher range = RANGE.matcher(part.strip());
            if (!range.matches()) {
                throw invalid("must be numbers from 0 to 999999999 and ranges, such as '1,3,5-7' or '0-15:4', unlike "
                        + Refusal.quote(part) + ".");
            }
            int first = Integer.parseInt(range.group(1));
            int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
            int step = range.group(3) == null ? 1 : Integer.parseInt(range.group(3));
            if (last < first || step == 0) {
                throw invalid("must have ranges that rise, in steps of 1 or more, unlike " + Refusal.quote(part) + ".");
            }
            if (indexes.size() + (last - first) / step >= mostTasks) {
                throw Refusal.overLimit("tasks an array", mostTasks);
            }
            for (int index = first; index <= last; index += step) {
                if (!indexes.add(index)) {
                    throw invalid("must name each index once, but has " + index + " twice.");
                }
            }
        }
        return List.copyOf(indexes);
    }

    private static Refusal invalid(String problem) {
        return Refusal.invalid("array.indexes", problem);
    }
}
