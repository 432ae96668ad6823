package io.tarn.agent.accelerators;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A kernel's message in a file, as syslog, journalctl or dmesg writes it. */
final class LogLine {
    private static final Pattern LINE =
            Pattern.compile("(?:(?:(?<iso>\\d{4}-\\S+)|(?<local>[A-Z][a-z]{2} +\\d+ [\\d:]{8})\\S*)"
                    + " (?:\\S*[^\\s:] )?kernel: |kernel: |[0-7],\\d+,\\d+,[^;]*;)?(?:\\[[^]]*] )?(?<message>.*)");
    private static final DateTimeFormatter LOCAL = DateTimeFormatter.ofPattern("uuuu MMM d HH:mm:ss", Locale.ENGLISH);

    private LogLine() {}

    /** @param written the latest time at which the line can have been written, which stands in where it has none */
    static Optional<Xid> xidIn(String line, Instant written) {
        Matcher parts = LINE.matcher(line);
        return parts.matches() ? Xid.in(parts.group("message"), time(parts, written)) : Optional.empty();
    }

    private static Instant time(Matcher parts, Instant written) {
        try {
            if (parts.group("iso") != null) {
                return OffsetDateTime.parse(parts.group("iso").replaceFirst("([+-]\\d\\d)(\\d\\d)$", "$1:$2"))
                        .toInstant();
            }
            if (parts.group("local") == null) {
                return written;
            }
            ZoneId zone = ZoneId.systemDefault();
            LocalDateTime latest = LocalDateTime.ofInstant(written, zone);
            LocalDateTime time = LocalDateTime.parse(
                    latest.getYear() + " " + parts.group("local").replaceAll(" +", " "), LOCAL);
            return (time.isAfter(latest.plusDays(1)) ? time.minusYears(1) : time)
                    .atZone(zone)
                    .toInstant();
        } catch (DateTimeException e) {
            return written;
        }
    }
}
