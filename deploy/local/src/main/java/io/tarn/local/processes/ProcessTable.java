package io.tarn.local.processes;

import io.tarn.local.home.Layout;
import io.tarn.local.home.LocalFailure;
import io.tarn.local.home.PrivateFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The installation's processes as files under run/, so that listing and stopping them needs no supervisor. */
public final class ProcessTable {
    public static final String SUPERVISOR = "supervisor";

    private static final String ENTRY = ".process";
    private static final String FAILURE = ".failure";
    private static final Duration GRACE = Duration.ofSeconds(30);

    private final Path folder;

    /**
     * A program that should be running.
     *
     * @param id its latest process, or null before the first
     * @param serving whether that process ever finished starting
     */
    public record Entry(
            String name,
            List<String> needs,
            Probe probe,
            String stopSignal,
            String launch,
            @Nullable ProcessId id,
            boolean serving) {

        static Entry of(Program program, Launch launch) {
            return new Entry(
                    program.name(),
                    program.needs(),
                    program.probe(),
                    program.stopSignal(),
                    launch.fingerprint(),
                    null,
                    false);
        }

        Entry with(ProcessId process, boolean isServing) {
            return new Entry(name, needs, probe, stopSignal, launch, process, isServing);
        }

        public Optional<ProcessId> living() {
            return Optional.ofNullable(id).filter(ProcessId::isAlive);
        }

        public Health health() {
            if (living().isEmpty()) {
                return Health.DOWN;
            }
            if (!serving) {
                return Health.STARTING;
            }
            return probe.passes() ? Health.UP : Health.UNHEALTHY;
        }
    }

    public enum Health {
        UP,
        STARTING,
        UNHEALTHY,
        DOWN
    }

    public ProcessTable(Layout home) {
        folder = home.run();
    }

    public List<Entry> entries() {
        return files(ENTRY).stream()
                .flatMap(file -> PrivateFiles.readJson(file, Entry.class).stream())
                .toList();
    }

    public Optional<Entry> find(String name) {
        return PrivateFiles.readJson(folder.resolve(name + ENTRY), Entry.class);
    }

    public Optional<ProcessId> living(String name) {
        return find(name).flatMap(Entry::living);
    }

    public boolean anyLiving() {
        return entries().stream().anyMatch(entry -> entry.living().isPresent());
    }

    void put(Entry entry) {
        PrivateFiles.writeJson(folder.resolve(entry.name() + ENTRY), entry);
    }

    /** Starts a supervisor and records it at once, so that no second one starts while it loads. */
    public void startSupervisor(Launch launch, Path log) {
        ProcessId.of(launch.detach(log).pid()).ifPresent(id -> put(supervisor(id, false)));
    }

    static Entry supervisor(ProcessId id, boolean serving) {
        return new Entry(SUPERVISOR, List.of(), Probe.NONE, "TERM", "", id, serving);
    }

    /** Why each program that cannot start cannot. */
    public List<String> failures() {
        return files(FAILURE).stream()
                .flatMap(file -> PrivateFiles.read(file).stream())
                .toList();
    }

    public void forgetFailures() {
        files(FAILURE).forEach(PrivateFiles::delete);
    }

    /** The first word on a program stands, so that its own is not replaced by the supervisor's. */
    public void putFailure(String name, String sentence) {
        Path file = folder.resolve(name + FAILURE);
        if (!Files.exists(file)) {
            PrivateFiles.write(file, sentence);
        }
    }

    /** Stops the supervisor, and then whatever it left or an earlier one orphaned. */
    public void stopAll() throws InterruptedException {
        Optional<Entry> supervisor = find(SUPERVISOR);
        if (supervisor.isPresent()) {
            stopTogether(List.of(supervisor.get()), GRACE.multipliedBy(5));
        }
        stop(entries());
        forgetFailures();
    }

    /** Stops each of these after those of them that need it, and forgets them. */
    public void stop(List<Entry> entries) throws InterruptedException {
        List<Entry> left = new ArrayList<>(entries);
        while (!left.isEmpty()) {
            Set<String> needed =
                    left.stream().flatMap(entry -> entry.needs().stream()).collect(Collectors.toSet());
            List<Entry> unneeded = left.stream()
                    .filter(entry -> !needed.contains(entry.name()))
                    .toList();
            stopTogether(unneeded, GRACE);
            left.removeAll(unneeded);
        }
    }

    private void stopTogether(List<Entry> entries, Duration grace) throws InterruptedException {
        List<ProcessId> processes = new ArrayList<>();
        for (Entry entry : entries) {
            for (ProcessId process : entry.living().stream().toList()) {
                process.signal(entry.stopSignal());
                processes.add(process);
            }
        }
        if (!Waiting.until(grace, () -> processes.stream().noneMatch(ProcessId::isAlive))) {
            processes.forEach(ProcessId::kill);
            if (!Waiting.until(GRACE, () -> processes.stream().noneMatch(ProcessId::isAlive))) {
                throw new LocalFailure("These processes could not be stopped: %s."
                        .formatted(processes.stream()
                                .filter(ProcessId::isAlive)
                                .map(ProcessId::pid)
                                .toList()));
            }
        }
        entries.forEach(entry -> PrivateFiles.delete(folder.resolve(entry.name() + ENTRY)));
    }

    private List<Path> files(String suffix) {
        return PrivateFiles.list(folder).stream()
                .filter(file -> file.toString().endsWith(suffix))
                .toList();
    }
}
