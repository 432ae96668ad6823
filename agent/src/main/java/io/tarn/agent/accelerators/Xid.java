package io.tarn.agent.accelerators;

import static java.util.Map.entry;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An error that NVIDIA's driver has logged for a GPU.
 *
 * @param slot as {@link #slotOf} gives it
 */
record Xid(String slot, int code, Instant time) {
    /**
     * Those after which NVIDIA's catalogue has the GPU reset or the machine restarted, and not just the program. It has
     * 109 among them too, a time-out that a program's own kernel can cause.
     */
    private static final Map<Integer, String> HARDWARE = Map.ofEntries(
            entry(46, "it stopped processing"),
            entry(48, "a double-bit ECC error"),
            entry(62, "its micro-controller halted"),
            entry(64, "bad memory could not be remapped"),
            entry(74, "an NVLink error"),
            entry(79, "it fell off the bus"),
            entry(95, "an uncontained memory error"),
            entry(110, "a security fault"),
            entry(119, "its system processor timed out"),
            entry(120, "an error in its system processor"),
            entry(136, "a link could not be trained"),
            entry(140, "an unrecovered ECC error"),
            entry(143, "it could not be initialised"),
            entry(155, "an NVLink went down"),
            entry(156, "a part of it was retired"),
            entry(158, "a fatal time-out"));

    private static final Pattern MESSAGE = Pattern.compile("NVRM: Xid \\((?:PCI:)?([^ )]+)[^)]*\\): (\\d{1,4})\\b");
    private static final Pattern BUS_ID =
            Pattern.compile("(\\p{XDigit}{1,8}):(\\p{XDigit}{2}):(\\p{XDigit}{2})(?:\\.\\d)?");

    /** Only from the start of a message, since jobs can choose words in the middle of others, such as files' names. */
    static Optional<Xid> in(String message, Instant time) {
        Matcher xid = MESSAGE.matcher(message);
        return xid.lookingAt()
                ? slotOf(xid.group(1)).map(slot -> new Xid(slot, Integer.parseInt(xid.group(2)), time))
                : Optional.empty();
    }

    /** The same for the log's "0000:3b:00" and the report's "00000000:3B:00.0". */
    static Optional<String> slotOf(String busId) {
        Matcher id = BUS_ID.matcher(busId);
        return id.matches()
                ? Optional.of(Long.toHexString(Long.parseLong(id.group(1) + id.group(2) + id.group(3), 16)))
                : Optional.empty();
    }

    /** What is wrong with the GPU; empty for an Xid that a program can cause, or that calls for nothing. */
    Optional<String> problem() {
        return Optional.ofNullable(HARDWARE.get(code)).map(what -> "The kernel logged Xid " + code + ": " + what + ".");
    }
}
