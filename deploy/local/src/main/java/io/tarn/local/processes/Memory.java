package io.tarn.local.processes;

import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How much memory processes hold, where Linux says. */
public final class Memory {
    private static final Pattern RESIDENT = Pattern.compile("(?m)^Rss:\\s+(\\d+) kB");
    private static final Pattern SHARE = Pattern.compile("(?m)^Pss:\\s+(\\d+) kB");

    private Memory() {}

    public static Optional<Long> residentBytes(ProcessId process) {
        return bytes(process, RESIDENT);
    }

    /** For a server of many processes, which counts the pages that they share once. */
    public static Optional<Long> residentBytesOfTree(ProcessId process) {
        return bytes(process, SHARE)
                .map(own -> own
                        + process.descendants().stream()
                                .mapToLong(child -> bytes(child, SHARE).orElse(0L))
                                .sum());
    }

    private static Optional<Long> bytes(ProcessId process, Pattern field) {
        return ProcessId.read(Path.of("/proc", Long.toString(process.pid()), "smaps_rollup"))
                .map(field::matcher)
                .filter(Matcher::find)
                .map(found -> Long.parseLong(found.group(1)) * 1024);
    }
}
