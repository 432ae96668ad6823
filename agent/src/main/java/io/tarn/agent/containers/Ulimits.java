package io.tarn.agent.containers;

import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The resource limits that a process job would inherit, where an engine would otherwise choose its own. */
final class Ulimits {
    private static final Map<String, String> NAMES =
            Map.of("open files", "nofile", "processes", "nproc", "locked memory", "memlock", "stack size", "stack");
    private static final Pattern LINE = Pattern.compile("Max (.+?) +(\\d{1,18}|unlimited) +(\\d{1,18}|unlimited)\\b.*");

    private Ulimits() {}

    /**
     * @param lines those of /proc/self/limits
     * @param mostProcesses the kernel's pid_max. Podman lowers its own limit to that, and may be unable to raise it again
     */
    static List<String> of(List<String> lines, long mostProcesses) {
        return lines.stream()
                .map(LINE::matcher)
                .filter(Matcher::matches)
                .filter(line -> NAMES.containsKey(line.group(1)))
                .map(line -> {
                    long most = line.group(1).equals("processes") ? mostProcesses : Long.MAX_VALUE;
                    return NAMES.get(line.group(1)) + "=" + atMost(line.group(2), most) + ":"
                            + atMost(line.group(3), most);
                })
                .toList();
    }

    /** -1 is no limit. */
    private static long atMost(String limit, long most) {
        long least = limit.equals("unlimited") ? most : Math.min(Long.parseLong(limit), most);
        return least == Long.MAX_VALUE ? -1 : least;
    }
}
