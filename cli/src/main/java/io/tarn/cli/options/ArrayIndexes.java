package io.tarn.cli.options;

import static java.util.Objects.requireNonNullElse;

import io.tarn.api.v1.JobArray;
import io.tarn.contracts.Refusal;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads an array's indexes, and after a "%" how many of its tasks may run at once. */
public final class ArrayIndexes implements ITypeConverter<JobArray> {
    public static final String FORMS =
            "at most 100,000 indexes such as 0-99, 1,3,5-7 or 0-15:4, with %N after them to run N at a time";

    private static final int MOST = 100_000;
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9})(?::0*([1-9]\\d{0,8}))?)?");

    @Override
    public JobArray convert(String text) {
        String[] parts = text.split("%", 2);
        if (parts.length == 2 && !parts[1].strip().matches("\\d{1,9}")) {
            throw wrong(text);
        }
        return JobArray.newBuilder()
                .setIndexes(checked(parts[0]))
                .setMaxRunning(parts.length == 2 ? Integer.parseInt(parts[1].strip()) : 0)
                .build();
    }

    /** The indexes as the API takes them: with no spaces, and none of the brackets that some scripts have. */
    public static String checked(String indexes) {
        String plain = indexes.strip().replaceFirst("^\\[(.*)]$", "$1").replace(", ", ",");
        expand(plain);
        return plain;
    }

    public static NavigableSet<Integer> expand(String indexes) {
        NavigableSet<Integer> all = new TreeSet<>();
        long count = 0;
        for (String range : indexes.split(",", -1)) {
            Matcher parts = RANGE.matcher(range);
            if (!parts.matches()) {
                throw wrong(indexes);
            }
            int first = Integer.parseInt(parts.group(1));
            int last = Integer.parseInt(requireNonNullElse(parts.group(2), parts.group(1)));
            int step = Integer.parseInt(requireNonNullElse(parts.group(3), "1"));
            count += (last - first) / step + 1;
            if (last < first || count > MOST) {
                throw wrong(indexes);
            }
            for (int index = first; index <= last; index += step) {
                all.add(index);
            }
        }
        return all;
    }

    private static TypeConversionException wrong(String text) {
        return new TypeConversionException("it must be " + FORMS + ", not " + Refusal.quote(text) + ".");
    }
}
