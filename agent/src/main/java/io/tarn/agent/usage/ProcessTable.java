package io.tarn.agent.usage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tarn.agent.host.Disk;
import io.tarn.agent.limits.Counter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The host's processes at one time, for the runs that no cgroup measures. */
final class ProcessTable {
    /** The kernel shows times in hundredths of a second, whatever its own clock. */
    private static final long TICK_NANOS = 10_000_000;

    private static final Pattern PAGE_SIZE = Pattern.compile("KernelPageSize:\\s+(\\d+) kB");

    private final Map<Long, List<Row>> children = new HashMap<>();
    private final Map<Long, Row> keepers = new HashMap<>();

    private record Row(long pid, long ownTicks, long reapedTicks, long pages) {}

    ProcessTable(Path proc) throws IOException {
        for (Path folder : Disk.list(proc)) {
            if (Character.isDigit(folder.getFileName().toString().charAt(0))) {
                add(stat(folder));
            }
        }
    }

    static long pageBytes() throws IOException {
        try (Stream<String> lines = Files.lines(Path.of("/proc/self/smaps"), ISO_8859_1)) {
            return lines.map(PAGE_SIZE::matcher)
                    .filter(Matcher::matches)
                    .mapToLong(size -> Long.parseLong(size.group(1)) << 10)
                    .findFirst()
                    .orElse(4096);
        }
    }

    /** Of all that descends from a keeper, which orphans still do. Empty if there is no such keeper. */
    Map<Counter, Long> below(long keeperPid, long pageBytes) {
        Row keeper = keepers.get(keeperPid);
        List<Row> tree = new ArrayList<>(children.getOrDefault(keeperPid, List.of()));
        if (keeper == null || tree.isEmpty()) {
            return Map.of();
        }
        long ticks = keeper.reapedTicks();
        long pages = 0;
        for (int next = 0; next < tree.size(); next++) {
            Row row = tree.get(next);
            ticks += row.ownTicks() + row.reapedTicks();
            pages += row.pages();
            tree.addAll(children.getOrDefault(row.pid(), List.of()));
        }
        return Map.of(Counter.CPU, ticks * TICK_NANOS, Counter.RESIDENT, pages * pageBytes);
    }

    /** A process names itself, with any characters, between the brackets. */
    private void add(String stat) {
        int name = stat.indexOf(" (");
        String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1);
        if (name < 0 || fields.length < 22) {
            return;
        }
        Row row = new Row(
                Long.parseLong(stat.substring(0, name)),
                Long.parseLong(fields[11]) + Long.parseLong(fields[12]),
                Long.parseLong(fields[13]) + Long.parseLong(fields[14]),
                Long.parseLong(fields[21]));
        children.computeIfAbsent(Long.parseLong(fields[1]), parent -> new ArrayList<>())
                .add(row);
        if (stat.startsWith(" (tarn-keeper", name)) {
            keepers.put(row.pid(), row);
        }
    }

    /** Empty for one that has just gone. */
    private static String stat(Path folder) {
        try {
            return Files.readString(folder.resolve("stat"), ISO_8859_1);
        } catch (IOException e) {
            return "";
        }
    }
}
