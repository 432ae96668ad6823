package io.tarn.cli.jobfiles;

import io.tarn.contracts.Refusal;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One option of a batch script, or one resource in it.
 *
 * @param name as messages call it: "--mem", "-l walltime"
 * @param written its value, with any quotes
 */
record Directive(int line, String name, String written) {
    /** Of nodes, tasks, CPUs or GPUs. Any three multiplied fit a long. */
    static final int LARGEST_COUNT = 1_000_000;

    static final long LARGEST_SIZE = 1L << 60;

    private static final Pattern COUNT = Pattern.compile("\\d{1,7}");
    private static final Pattern INTEGER = Pattern.compile("[-+]?\\d{1,10}");

    String value() {
        return Words.unquoted(written).strip();
    }

    /** A value that may not be empty. */
    String text() {
        if (value().isEmpty()) {
            throw new InvalidJobFile(line, name + " needs a value.");
        }
        return value();
    }

    /** The parts between commas. A comma stays inside its part in both {@code A="1,2"} and {@code "A='1,2',B=3"}. */
    List<String> items() {
        List<String> items = new ArrayList<>();
        for (String part : Words.split(written, character -> character == ',')) {
            boolean whollyQuoted = part.startsWith("\"") || part.startsWith("'");
            for (String item :
                    whollyQuoted ? Words.split(Words.unquoted(part), character -> character == ',') : List.of(part)) {
                if (!item.isBlank()) {
                    items.add(Words.unquoted(item.stripLeading()));
                }
            }
        }
        if (items.isEmpty()) {
            throw new InvalidJobFile(line, name + " needs a value.");
        }
        return items;
    }

    /** A piece of the value, under its own name. */
    Directive part(String partName, String value) {
        return new Directive(line, partName, value.replaceAll("[\\\\'\"]", "\\\\$0"));
    }

    Directive part(String value) {
        return part(name, value);
    }

    int count(int least) {
        String text = text();
        if (!COUNT.matcher(text).matches()
                || Integer.parseInt(text) < least
                || Integer.parseInt(text) > LARGEST_COUNT) {
            throw mustBe("a whole number from " + least + " to 1,000,000");
        }
        return Integer.parseInt(text);
    }

    int integer() {
        if (!INTEGER.matcher(text()).matches() || Math.abs(Long.parseLong(text())) > Integer.MAX_VALUE) {
            throw mustBe("a whole number");
        }
        return Integer.parseInt(text());
    }

    Matcher match(Pattern form, String description) {
        Matcher parts = form.matcher(text());
        if (!parts.matches()) {
            throw mustBe(description);
        }
        return parts;
    }

    /** So many units, in bytes. The prefix is one of "kmgtp", for a power of 1,024, or empty. */
    long bytes(String number, String prefix, int unitBytes) {
        int power = prefix.isEmpty() ? 0 : "kmgtp".indexOf(Character.toLowerCase(prefix.charAt(0))) + 1;
        BigDecimal bytes = new BigDecimal(number).multiply(BigDecimal.valueOf((long) unitBytes << (10 * power)));
        if (bytes.compareTo(BigDecimal.valueOf(LARGEST_SIZE)) > 0) {
            throw tooLarge();
        }
        return bytes.setScale(0, RoundingMode.CEILING).longValue();
    }

    /** This size for each of so many. */
    long times(long bytes, long count) {
        if (count > 0 && bytes > LARGEST_SIZE / count) {
            throw tooLarge();
        }
        return bytes * count;
    }

    InvalidJobFile mustBe(String description) {
        return new InvalidJobFile(
                line,
                name + " must be " + description + ", not " + Refusal.quote(value()) + "."
                        + (value().contains("$") ? " No shell reads a directive, so variables are not expanded." : ""));
    }

    InvalidJobFile tooLarge() {
        return new InvalidJobFile(line, name + " asks for more than any pool has.");
    }
}
