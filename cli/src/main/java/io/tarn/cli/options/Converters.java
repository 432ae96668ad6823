package io.tarn.cli.options;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import io.tarn.api.v1.Role;
import io.tarn.contracts.Quantities;
import io.tarn.contracts.Refusal;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Readers of options' values. What they refuse is a usage error. */
public final class Converters {
    private Converters() {}

    /** A whole number from 1. */
    public static final class Positive implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return wholeNumber(text, 1);
        }
    }

    /** A whole number from 0. */
    public static final class Count implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return wholeNumber(text, 0);
        }
    }

    /** A whole number from 0 that may be large. */
    public static final class Sequence implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            if (!text.strip().matches("\\d{1,18}")) {
                throw new TypeConversionException("it must be a whole number from 0, not " + Refusal.quote(text) + ".");
            }
            return Long.parseLong(text.strip());
        }
    }

    /** "2027-01". */
    public static final class Month implements ITypeConverter<String> {
        @Override
        public String convert(String text) {
            if (!text.strip().matches("\\d{4}-(0[1-9]|1[0-2])")) {
                throw new TypeConversionException(
                        "it must be a month such as 2027-01, not " + Refusal.quote(text) + ".");
            }
            return text.strip();
        }
    }

    /** A date and time with its offset, which is needed because the command does not know the billing time zone. */
    public static final class Moment implements ITypeConverter<Timestamp> {
        @Override
        public Timestamp convert(String text) {
            try {
                return Timestamps.fromSeconds(OffsetDateTime.parse(text.strip()).toEpochSecond());
            } catch (DateTimeParseException | IllegalArgumentException e) {
                throw new TypeConversionException("it must be a date and time with its offset, such as"
                        + " 2027-01-01T10:30:00Z or 2027-01-01T10:30+08:00, not " + Refusal.quote(text) + ".");
            }
        }
    }

    /** Thousandths of a CPU or an accelerator. */
    public static final class Millis implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return quantity(() -> Quantities.parseMillis("it", text));
        }
    }

    /** Bytes of memory. */
    public static final class Memory implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            long bytes = quantity(() -> Quantities.parseBytes("it", text));
            String number = text.strip();
            // Other schedulers read a bare number as mebibytes, and no one means a few bytes.
            if (bytes > 0 && bytes < 1 << 20 && Character.isDigit(number.charAt(number.length() - 1))) {
                throw new TypeConversionException(
                        Refusal.quote(text) + " needs a unit, as in " + number + "Mi or " + number + "Gi.");
            }
            return bytes;
        }
    }

    /** "90s", "10m", "1h30m" or "2d". */
    public static final class Time implements ITypeConverter<Duration> {
        private static final Pattern PARTS = Pattern.compile(
                "(?:(\\d{1,5}) ?d)? ?(?:(\\d{1,7}) ?h)? ?(?:(\\d{1,9}) ?m)? ?(?:(\\d{1,9}) ?s)?",
                Pattern.CASE_INSENSITIVE);
        private static final List<Long> SECONDS = List.of(86_400L, 3600L, 60L, 1L);

        @Override
        public Duration convert(String text) {
            String spelt = text.strip();
            if (spelt.matches("\\d+")) {
                throw new TypeConversionException(Refusal.quote(text) + " is ambiguous: give a unit, as in " + spelt
                        + "s, " + spelt + "m or " + spelt + "h.");
            }
            Matcher parts = PARTS.matcher(spelt);
            if (spelt.isEmpty() || !parts.matches()) {
                throw new TypeConversionException(
                        "it must be a time such as 90s, 10m, 1h30m or 2d, not " + Refusal.quote(text) + ".");
            }
            long seconds = 0;
            for (int unit = 0; unit < SECONDS.size(); unit++) {
                seconds += Long.parseLong(requireNonNullElse(parts.group(unit + 1), "0")) * SECONDS.get(unit);
            }
            if (seconds == 0) {
                throw new TypeConversionException("it must be longer than " + Refusal.quote(text) + ".");
            }
            return Duration.ofSeconds(seconds);
        }
    }

    /** One of an API enum's values, in either letter case and with hyphens or underscores. */
    public abstract static class Choice<E extends Enum<E>> implements ITypeConverter<E> {
        private final Map<String, E> choices = new LinkedHashMap<>();

        protected Choice(Class<E> type) {
            for (E value : type.getEnumConstants()) {
                if (!value.name().endsWith("_UNSPECIFIED") && !value.name().equals("UNRECOGNIZED")) {
                    choices.put(spelling(value.name()), value);
                }
            }
        }

        @Override
        public E convert(String text) {
            E value = choices.get(spelling(text));
            if (value == null) {
                throw new TypeConversionException("it must be one of " + String.join(", ", choices.keySet()) + ", not "
                        + Refusal.quote(text) + ".");
            }
            return value;
        }

        private static String spelling(String name) {
            return name.strip().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** A role within a project. */
    public static final class Roles extends Choice<Role> {
        public Roles() {
            super(Role.class);
        }
    }

    private static int wholeNumber(String text, int least) {
        if (!text.strip().matches("\\d{1,9}") || Integer.parseInt(text.strip()) < least) {
            throw new TypeConversionException(
                    "it must be a whole number from " + least + ", not " + Refusal.quote(text) + ".");
        }
        return Integer.parseInt(text.strip());
    }

    private static <T> T quantity(Supplier<T> parser) {
        try {
            return parser.get();
        } catch (Refusal refusal) {
            throw new TypeConversionException(refusal.getMessage());
        }
    }
}
