package io.tarn.agent.accelerators;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * The table of devices that {@code npu-smi info} draws. Its header takes several lines, as does each device, and one
 * cell can hold several columns.
 */
final class NpuTable {
    private static final Pattern HEADING =
            Pattern.compile("(?i)(?:AI )?[^\\s(]+(?: (?:ID|Util|Usage)\\b)?(?: ?\\([^)]*\\))?");
    /** A word, or "used / total" however it is spaced. */
    private static final Pattern VALUE = Pattern.compile("(?:N/A|[^\\s/]++)(?: *+/ *+(?:N/A|[^\\s/]++))?");

    private static final Pattern UNIT = Pattern.compile("\\(([KMG]i?B)\\)");
    private static final int LONGEST_LINE = 1000;

    private NpuTable() {}

    /**
     * Each device's values by their headings, in small letters with no unit or punctuation: "hbmusage". A size has its
     * heading's unit after it. Empty if there is no such table.
     */
    static Optional<List<Map<String, String>>> read(String output) {
        List<String> header = new ArrayList<>();
        List<Map<String, String>> devices = new ArrayList<>();
        boolean inBody = false;
        int row = 0;
        List<String> lines = output.lines()
                .map(String::strip)
                .filter(line -> line.length() <= LONGEST_LINE && line.matches("[+|].*"))
                .toList();
        for (String line : lines) {
            if (line.startsWith("+")) {
                inBody = !header.isEmpty();
                row = 0;
            } else if (header.isEmpty()) {
                if (key(line).contains("health")) {
                    header.add(line);
                }
            } else if (key(line).contains("process")) {
                // The next table, in which jobs choose the words.
                break;
            } else if (!inBody && line.chars().noneMatch(Character::isDigit)) {
                header.add(line);
            } else {
                inBody = true;
                if (row == 0) {
                    devices.add(new HashMap<>());
                }
                readLine(header.get(row), line, devices.get(devices.size() - 1));
                row = (row + 1) % header.size();
            }
        }
        return header.isEmpty() ? Optional.empty() : Optional.of(devices);
    }

    private static void readLine(String header, String line, Map<String, String> device) {
        String[] headings = header.split("\\|", -1);
        String[] cells = line.split("\\|", -1);
        for (int cell = 0; cell < Math.min(headings.length, cells.length); cell++) {
            readCell(
                    HEADING.matcher(headings[cell]).results().toList(),
                    VALUE.matcher(cells[cell]).results().toList(),
                    device);
        }
    }

    /** Values are not always aligned with their headings, so places count only where one is blank or has a space. */
    private static void readCell(List<MatchResult> headings, List<MatchResult> values, Map<String, String> device) {
        for (int place = 0; place < values.size() && !headings.isEmpty(); place++) {
            MatchResult value = values.get(place);
            MatchResult heading = headings.size() == values.size() ? headings.get(place) : above(value, headings);
            String unit = UNIT.matcher(heading.group())
                    .results()
                    .map(found -> " " + found.group(1))
                    .findFirst()
                    .orElse("");
            device.merge(key(heading.group()), value.group() + unit, (first, second) -> first + " " + second);
        }
    }

    private static MatchResult above(MatchResult value, List<MatchResult> headings) {
        return headings.stream()
                .filter(heading -> heading.start() <= value.start() + 1)
                .reduce(headings.get(0), (earlier, later) -> later);
    }

    private static String key(String heading) {
        return heading.replaceAll("\\([^)]*\\)|[^A-Za-z]", "").toLowerCase(Locale.ROOT);
    }
}
