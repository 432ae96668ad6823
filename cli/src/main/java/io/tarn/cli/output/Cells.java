package io.tarn.cli.output;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.Timestamp;
import io.tarn.api.v1.Money;
import io.tarn.api.v1.Role;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How values are spelt in tables and details. */
public final class Cells {
    private static final Pattern PLAIN_WORD = Pattern.compile("[\\p{L}\\p{N}_@%+=:,./-]+");

    private Cells() {}

    public static Instant instant(Timestamp time) {
        return Instant.ofEpochSecond(time.getSeconds(), time.getNanos());
    }

    /** In UTC, to the second; empty if unset. */
    public static String time(Timestamp time) {
        return time.getSeconds() == 0
                ? ""
                : Instant.ofEpochSecond(time.getSeconds()).toString();
    }

    /** In the largest whole unit: "3h". */
    public static String age(Timestamp time, Clock clock) {
        if (time.getSeconds() == 0) {
            return "";
        }
        long seconds = Math.max(0, clock.instant().getEpochSecond() - time.getSeconds());
        long unit = seconds >= 86_400 ? 86_400 : seconds >= 3600 ? 3600 : seconds >= 60 ? 60 : 1;
        return duration(seconds - seconds % unit);
    }

    /** As an option takes it: "1h30m". */
    public static String duration(long seconds) {
        Duration time = Duration.ofSeconds(seconds);
        String text = part(time.toDays(), "d")
                + part(time.toHoursPart(), "h")
                + part(time.toMinutesPart(), "m")
                + part(time.toSecondsPart(), "s");
        return text.isEmpty() ? "0s" : text;
    }

    private static String part(long count, String unit) {
        return count == 0 ? "" : count + unit;
    }

    public static String count(long count, String thing) {
        return count + " " + thing + (count == 1 ? "" : "s");
    }

    /** "446.17 USD"; empty if unset. */
    public static String money(Money money) {
        return (money.getAmount() + " " + money.getCurrency()).strip();
    }

    /** "3 months" or "2 years". */
    public static String months(int months) {
        return months % 12 == 0 ? count(months / 12, "year") : count(months, "month");
    }

    /** Empty if unset, or if this command does not know the value. */
    public static String choice(Enum<?> value) {
        return value.name().endsWith("_UNSPECIFIED") || value.name().equals("UNRECOGNIZED") ? "" : value.name();
    }

    /** Quoted so that a shell would read the same words. */
    public static String command(List<String> words) {
        return words.stream()
                .map(word -> PLAIN_WORD.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'")
                .collect(joining(" "));
    }

    public static String shortened(String text, int length) {
        return text.codePointCount(0, text.length()) <= length
                ? text
                : text.substring(0, text.offsetByCodePoints(0, length - 3)) + "...";
    }

    public static List<String> pairs(Map<String, String> map) {
        return new TreeMap<>(map)
                .entrySet().stream()
                        .map(pair -> pair.getKey() + "=" + pair.getValue())
                        .toList();
    }

    public static String roles(List<Role> roles) {
        return roles.stream().map(role -> role.name().toLowerCase(Locale.ROOT)).collect(joining(","));
    }

    /** Such as 3/8. Either may be empty, for unknown. */
    public static String outOf(String part, String whole) {
        return whole.isEmpty() ? part : (part.isEmpty() ? "-" : part) + "/" + whole;
    }

    /** What sets a machine apart from an ordinary one. */
    public static String marks(boolean simulated, boolean singleUser) {
        return Stream.of(simulated ? "simulated" : "", singleUser ? "single-user" : "")
                .filter(mark -> !mark.isEmpty())
                .collect(joining(","));
    }
}
