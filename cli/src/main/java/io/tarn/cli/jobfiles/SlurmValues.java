package io.tarn.cli.jobfiles;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Slurm's spellings of times, sizes and lists of hosts. */
final class SlurmValues {
    private static final Pattern NO_LIMIT = Pattern.compile("(?i)unlimited|infinite|-1");
    private static final Pattern TIME = Pattern.compile("(?:(\\d{1,6})-)?(\\d{1,9})(?::(\\d{1,9}))?(?::(\\d{1,9}))?");
    private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,19}(?:\\.\\d{1,9})?)(?:([kmgtp])(?:i?b)?)?");
    private static final Pattern HOST_PIECE = Pattern.compile("([\\w.-]+)|\\[([\\d,-]+)]|([,\\s]+)");
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");
    private static final String HOSTS = "names of nodes, such as gpu1,gpu[03-05]";
    private static final int MOST_HOSTS = 1000;
    private static final int LONGEST_HOST = 253;

    private SlurmValues() {}

    /** From M, M:S, H:M:S, D-H, D-H:M or D-H:M:S. Zero is no limit. */
    static long seconds(Directive time) {
        if (NO_LIMIT.matcher(time.text()).matches()) {
            return 0;
        }
        Matcher parts = time.match(TIME, "minutes, MM:SS, HH:MM:SS, D-HH, D-HH:MM or D-HH:MM:SS");
        if (parts.group(1) == null && parts.group(4) == null) {
            return number(parts, 2) * 60 + number(parts, 3);
        }
        return number(parts, 1) * 86_400 + number(parts, 2) * 3600 + number(parts, 3) * 60 + number(parts, 4);
    }

    /** Every unit is binary, and none means mebibytes. */
    static long bytes(Directive size) {
        Matcher parts = size.match(SIZE, "a size such as 8000, 8000M or 64G");
        return size.bytes(parts.group(1), parts.group(2) == null ? "m" : parts.group(2), 1);
    }

    /** From "a,gpu[01-03,7]" or "rack[1-2]-n[1-4]". */
    static List<String> hosts(Directive list) {
        String text = list.text() + ",";
        Set<String> hosts = new LinkedHashSet<>();
        List<String> beginnings = List.of("");
        Matcher piece = HOST_PIECE.matcher(text);
        for (int at = 0; at < text.length(); at = piece.end()) {
            if (!piece.region(at, text.length()).lookingAt()) {
                throw list.mustBe(HOSTS);
            }
            if (piece.group(3) != null) {
                beginnings.stream().filter(host -> !host.isEmpty()).forEach(hosts::add);
                beginnings = List.of("");
                continue;
            }
            List<String> endings = piece.group(1) != null ? List.of(piece.group(1)) : numbers(list, piece.group(2));
            if (hosts.size() + beginnings.size() * endings.size() > MOST_HOSTS) {
                throw tooMany(list);
            }
            if (beginnings.get(0).length() + endings.get(0).length() > LONGEST_HOST) {
                throw list.mustBe(HOSTS);
            }
            beginnings = beginnings.stream()
                    .flatMap(beginning -> endings.stream().map(beginning::concat))
                    .toList();
        }
        return List.copyOf(hosts);
    }

    private static List<String> numbers(Directive list, String ranges) {
        List<String> numbers = new ArrayList<>();
        for (String range : ranges.split(",", -1)) {
            Matcher ends = RANGE.matcher(range);
            if (!ends.matches() || (ends.group(2) != null && number(ends, 2) < number(ends, 1))) {
                throw list.mustBe(HOSTS);
            }
            for (long number = number(ends, 1); number <= Math.max(number(ends, 1), number(ends, 2)); number++) {
                String digits = Long.toString(number);
                numbers.add("0".repeat(Math.max(0, ends.group(1).length() - digits.length())) + digits);
                if (numbers.size() > MOST_HOSTS) {
                    throw tooMany(list);
                }
            }
        }
        return numbers;
    }

    private static InvalidJobFile tooMany(Directive list) {
        return new InvalidJobFile(list.line(), list.name() + " may name at most 1,000 nodes.");
    }

    private static long number(Matcher parts, int group) {
        return parts.group(group) == null ? 0 : Long.parseLong(parts.group(group));
    }
}
