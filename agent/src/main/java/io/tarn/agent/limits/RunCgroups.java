package io.tarn.agent.limits;

import io.tarn.agent.keeper.Request;
import io.tarn.agent.limits.Counter.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One run's cgroups: the files that limit it and those that measure it. Its keeper makes and removes them. */
public record RunCgroups(Map<Tree, Path> folders) {
    private static final long PERIOD_MICROS = 100_000;

    /** The v2 tree, and those of v1. */
    public enum Tree {
        UNIFIED("cgroup"),
        MEMORY("memorycgroup"),
        CPU("cpucgroup"),
        CPUACCT("cpuacctcgroup");

        private final String label;

        Tree(String label) {
            this.label = label;
        }
    }

    /** @param needed false where some kernels lack the file or refuse the value, and the limit holds without it */
    record Setting(Path file, String value, boolean needed) {}

    /** From a journal entry's values. */
    public static RunCgroups among(Map<String, String> values) {
        Map<Tree, Path> folders = new EnumMap<>(Tree.class);
        for (Tree tree : Tree.values()) {
            Optional.ofNullable(values.get(tree.label)).ifPresent(folder -> folders.put(tree, Path.of(folder)));
        }
        return new RunCgroups(folders);
    }

    public Map<String, String> journalValues() {
        Map<String, String> values = new HashMap<>();
        folders.forEach((tree, folder) -> values.put(tree.label, folder.toString()));
        return values;
    }

    /** The v2 cgroup first. Controllers that are mounted together share a folder. */
    public List<Path> all() {
        return Stream.of(Tree.values())
                .flatMap(tree -> in(tree).stream())
                .distinct()
                .toList();
    }

    /** Tells a keeper what to make, what to set before the job joins, and what to read at the end. */
    public void addTo(Request request, Limits limits) {
        request.withAll("cgroup", all());
        for (Setting setting : settings(limits)) {
            request.with(setting.needed() ? "limit" : "setting", setting.file() + "\n" + setting.value());
        }
        for (Source source : sources()) {
            request.with(
                    "counter",
                    source.file() + "\n" + source.key() + "\n" + source.scale() + "\n"
                            + source.counter().label());
        }
    }

    /** Leaves out what this kernel does not count, and everything once the cgroups have gone. */
    public Map<Counter, Long> read() {
        Map<Path, Map<String, String>> files = new HashMap<>();
        Map<Counter, Long> counters = new EnumMap<>(Counter.class);
        for (Source source : sources()) {
            String number =
                    files.computeIfAbsent(source.file(), RunCgroups::numbers).get(source.key());
            if (number != null && number.matches("\\d{1,18}")) {
                counters.put(source.counter(), Long.parseLong(number) * source.scale());
            }
        }
        return counters;
    }

    /** Swap is barred, or a job could pass its limit by as much as the machine has. */
    List<Setting> settings(Limits limits) {
        List<Setting> settings = new ArrayList<>();
        if (limits.memoryBytes() > 0) {
            String bytes = Long.toString(limits.memoryBytes());
            in(Tree.MEMORY)
                    .ifPresent(folder -> settings.addAll(List.of(
                            new Setting(folder.resolve("memory.limit_in_bytes"), bytes, true),
                            new Setting(folder.resolve("memory.memsw.limit_in_bytes"), bytes, false),
                            new Setting(folder.resolve("memory.swappiness"), "0", false),
                            // Inherited, and if set a job would hang at its limit.
                            new Setting(folder.resolve("memory.oom_control"), "0", false))));
            unifiedFor(Tree.MEMORY)
                    .ifPresent(folder -> settings.addAll(List.of(
                            new Setting(folder.resolve("memory.max"), bytes, true),
                            new Setting(folder.resolve("memory.swap.max"), "0", false))));
        }
        if (limits.cpuMillis() > 0) {
            long quota = limits.cpuMillis() * PERIOD_MICROS / 1000;
            // A new v1 cgroup has this period. It refuses a quota above its parent's, which then is the limit.
            in(Tree.CPU)
                    .ifPresent(folder ->
                            settings.add(new Setting(folder.resolve("cpu.cfs_quota_us"), Long.toString(quota), false)));
            unifiedFor(Tree.CPU)
                    .ifPresent(folder ->
                            settings.add(new Setting(folder.resolve("cpu.max"), quota + " " + PERIOD_MICROS, true)));
        }
        return settings;
    }

    private List<Source> sources() {
        List<Source> sources = new ArrayList<>();
        in(Tree.UNIFIED)
                .ifPresent(in -> sources.add(new Source(Counter.CPU, in.resolve("cpu.stat"), "usage_usec", 1000)));
        in(Tree.CPUACCT).ifPresent(in -> sources.add(source(Counter.CPU, in, "cpuacct.usage", "")));
        unifiedFor(Tree.CPU)
                .ifPresent(in ->
                        sources.add(new Source(Counter.THROTTLED, in.resolve("cpu.stat"), "throttled_usec", 1000)));
        in(Tree.CPU).ifPresent(in -> sources.add(source(Counter.THROTTLED, in, "cpu.stat", "throttled_time")));
        unifiedFor(Tree.MEMORY)
                .ifPresent(in -> sources.addAll(List.of(
                        source(Counter.CHARGED, in, "memory.current", ""),
                        source(Counter.MOST_CHARGED, in, "memory.peak", ""),
                        source(Counter.OOM_KILLS, in, "memory.events", "oom_kill"),
                        source(Counter.MAPPED, in, "memory.stat", "file_mapped"),
                        source(Counter.RECLAIMABLE_SLAB, in, "memory.stat", "slab_reclaimable"))));
        in(Tree.MEMORY)
                .ifPresent(in -> sources.addAll(List.of(
                        source(Counter.CHARGED, in, "memory.usage_in_bytes", ""),
                        source(Counter.MOST_CHARGED, in, "memory.max_usage_in_bytes", ""),
                        source(Counter.OOM_KILLS, in, "memory.oom_control", "oom_kill"),
                        source(Counter.MAPPED, in, "memory.stat", "mapped_file"))));
        in(Tree.MEMORY)
                .or(() -> in(Tree.UNIFIED))
                .ifPresent(in -> sources.addAll(List.of(
                        source(Counter.ACTIVE_FILE, in, "memory.stat", "active_file"),
                        source(Counter.INACTIVE_FILE, in, "memory.stat", "inactive_file"),
                        source(Counter.SHARED, in, "memory.stat", "shmem"),
                        source(Counter.PAGE_FAULTS, in, "memory.stat", "pgfault"))));
        return sources;
    }

    private static Source source(Counter counter, Path folder, String file, String key) {
        return new Source(counter, folder.resolve(file), key, 1);
    }

    private Optional<Path> in(Tree tree) {
        return Optional.ofNullable(folders.get(tree));
    }

    /** The v2 cgroup, unless v1 has this controller. */
    private Optional<Path> unifiedFor(Tree version1) {
        return folders.containsKey(version1) ? Optional.empty() : in(Tree.UNIFIED);
    }

    private static Map<String, String> numbers(Path file) {
        Map<String, String> numbers = new HashMap<>();
        try {
            for (String line : Files.readAllLines(file)) {
                int space = line.indexOf(' ');
                numbers.put(line.substring(0, Math.max(space, 0)), line.substring(space + 1));
            }
            return numbers;
        } catch (IOException e) {
            return Map.of();
        }
    }
}
