package io.tarn.agent;

import io.tarn.contracts.Refusal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Unix user ids, both ends included, that a root agent allots to people whom the operator has not mapped. */
public record UidRange(int first, int last) {
    public static final UidRange DEFAULT = new UidRange(40_000, 59_999);

    private static final Pattern TEXT = Pattern.compile("(\\d{1,9}) *- *(\\d{1,9})");

    public UidRange {
        if (first < 1000 || last < first) {
            throw new AgentException(
                    "A uid range starts at 1000 or above and runs upwards, which " + first + "-" + last + " does not.");
        }
    }

    /** From "40000-59999". */
    public static UidRange parse(String text) {
        Matcher range = TEXT.matcher(text.strip());
        if (!range.matches()) {
            throw new AgentException("A uid range is written like " + DEFAULT + ", not " + Refusal.quote(text) + ".");
        }
        return new UidRange(Integer.parseInt(range.group(1)), Integer.parseInt(range.group(2)));
    }

    @Override
    public String toString() {
        return first + "-" + last;
    }
}
