package io.tarn.contracts;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The API's spellings of CPU, memory and accelerator amounts. Each parser throws a {@link Refusal} naming the field. */
public final class Quantities {
    private static final Pattern AMOUNT = Pattern.compile("(\\d{1,19}(?:\\.\\d{1,9})?|\\.\\d{1,9}) ?([a-zA-Z]{0,3})");
    private static final Pattern BYTE_UNIT = Pattern.compile("(?:([kmgtp])(i?))?b?");
    private static final String PREFIXES = "kmgtp";
    private static final List<String> BINARY_UNITS = List.of("", "Ki", "Mi", "Gi", "Ti", "Pi");
    private static final BigDecimal MOST_MILLIS = BigDecimal.valueOf(1_000_000_000);
    private static final BigDecimal MOST_BYTES = BigDecimal.valueOf(1L << 60);

    private Quantities() {}

    /** Thousandths, from "2", "0.5" or "500m". */
    public static int parseMillis(String field, String text) {
        Matcher amount = AMOUNT.matcher(text.strip());
        if (!amount.matches() || !(amount.group(2).isEmpty() || amount.group(2).equals("m"))) {
            throw Refusal.invalid(field, "must be a number such as 2, 0.5 or 500m, not " + Refusal.quote(text) + ".");
        }
        BigDecimal millis =
                new BigDecimal(amount.group(1)).movePointRight(amount.group(2).isEmpty() ? 3 : 0);
        if (millis.stripTrailingZeros().scale() > 0) {
            throw Refusal.invalid(field, "is counted in thousandths, and " + Refusal.quote(text) + " is finer.");
        }
        return atMost(MOST_MILLIS, millis, field, text).intValueExact();
    }

    /** Bytes, from "1024", "1.5Gi", "2GiB" or "500M", in either letter case. Part of a byte rounds up. */
    public static long parseBytes(String field, String text) {
        Matcher amount = AMOUNT.matcher(text.strip());
        Matcher unit = BYTE_UNIT.matcher(amount.matches() ? amount.group(2).toLowerCase(Locale.ROOT) : "?");
        if (!unit.matches()) {
            throw Refusal.invalid(field, "must be a size such as 512Mi, 4Gi or 500M, not " + Refusal.quote(text) + ".");
        }
        BigDecimal bytes = new BigDecimal(amount.group(1));
        if (unit.group(1) != null) {
            BigDecimal base = BigDecimal.valueOf(unit.group(2).isEmpty() ? 1000 : 1024);
            bytes = bytes.multiply(base.pow(PREFIXES.indexOf(unit.group(1)) + 1));
        }
        return atMost(MOST_BYTES, bytes.setScale(0, RoundingMode.CEILING), field, text)
                .longValueExact();
    }

    /** "2" or "0.5". */
    public static String formatMillis(long millis) {
        return BigDecimal.valueOf(millis, 3).stripTrailingZeros().toPlainString();
    }

    /** Exactly, in the largest binary unit that divides it: "1536Mi". */
    public static String formatBytes(long bytes) {
        int unit = bytes == 0 ? 0 : Math.min(Long.numberOfTrailingZeros(bytes) / 10, BINARY_UNITS.size() - 1);
        return (bytes >> (10 * unit)) + BINARY_UNITS.get(unit);
    }

    /** For people: at most four digits, rounded down, so that the amount shown can be asked for. "1.5Gi". */
    public static String describeBytes(long bytes) {
        int unit = bytes == 0 ? 0 : Math.min((63 - Long.numberOfLeadingZeros(bytes)) / 10, BINARY_UNITS.size() - 1);
        BigDecimal amount = BigDecimal.valueOf(bytes)
                .divide(BigDecimal.valueOf(1L << (10 * unit)), new MathContext(4, RoundingMode.DOWN));
        return amount.stripTrailingZeros().toPlainString() + BINARY_UNITS.get(unit);
    }

    private static BigDecimal atMost(BigDecimal most, BigDecimal amount, String field, String text) {
        if (amount.compareTo(most) > 0) {
            throw Refusal.invalid(field, "is too large: " + Refusal.quote(text) + ".");
        }
        return amount;
    }
}
