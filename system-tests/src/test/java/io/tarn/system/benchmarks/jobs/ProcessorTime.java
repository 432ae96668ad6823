package io.tarn.system.benchmarks.jobs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** The processor time used so far, from /proc, by the name of what used it. */
record ProcessorTime(Map<String, Long> ticks) {
    private static final int MILLIS_A_TICK = 10;

    /** Each process counts with its descendants, living or ended. */
    static ProcessorTime of(Map<String, ProcessHandle> processes) throws IOException {
        Map<String, Long> ticks = new LinkedHashMap<>();
        processes.forEach((name, process) -> {
            ticks.put(name, sum(process, 11, 12));
            ticks.put(
                    name + "'s children",
                    sum(process, 13, 14)
                            + process.descendants()
                                    .mapToLong(child -> sum(child, 11, 12, 13, 14))
                                    .sum());
        });
        ticks.put("the benchmark", sum(ProcessHandle.current(), 11, 12));
        // User, nice, system, interrupts and soft interrupts.
        long all = sum(Files.readAllLines(Path.of("/proc/stat")).get(0), 1, 2, 3, 6, 7);
        ticks.put(
                "the rest",
                all - ticks.values().stream().mapToLong(Long::longValue).sum());
        ticks.put("all", all);
        return new ProcessorTime(ticks);
    }

    /** After the name in a process's stat, 11 and 12 are its own times, and 13 and 14 those of children that ended. */
    private static long sum(ProcessHandle process, int... fields) {
        try {
            String stat = Files.readString(Path.of("/proc/" + process.pid() + "/stat"));
            return sum(stat.substring(stat.lastIndexOf(')') + 2), fields);
        } catch (IOException ended) {
            return 0;
        }
    }

    private static long sum(String line, int... fields) {
        String[] values = line.split(" +", -1);
        return IntStream.of(fields)
                .mapToLong(field -> Long.parseLong(values[field]))
                .sum();
    }

    /** Milliseconds a job since then, for whatever used any to speak of. */
    String describeSince(ProcessorTime before, int jobs) {
        List<String> parts = new ArrayList<>();
        ticks.forEach((name, now) -> {
            double millis = (now - before.ticks.get(name)) * (double) MILLIS_A_TICK / jobs;
            if (millis >= 0.005) {
                parts.add(String.format(Locale.ROOT, "%s %.2f", name, millis));
            }
        });
        return String.join(", ", parts);
    }
}
