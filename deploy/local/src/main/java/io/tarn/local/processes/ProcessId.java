package io.tarn.local.processes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** One process, told by its start time from any later process with the same pid, even after a reboot. */
public record ProcessId(long pid, String start) {
    private static final String BOOT =
            read(Path.of("/proc/sys/kernel/random/boot_id")).orElse("");
    private static final int STATE_FIELD = 0;
    private static final int START_FIELD = 19;

    public static ProcessId current() {
        return of(ProcessHandle.current().pid()).orElseThrow();
    }

    /** The living process with this pid. One that has ended and was not yet reaped does not count. */
    public static Optional<ProcessId> of(long pid) {
        // Ticks since boot, because the JDK's start time moves whenever the clock is set.
        return read(Path.of("/proc", Long.toString(pid), "stat"))
                .map(stat -> List.of(stat.substring(stat.lastIndexOf(')') + 2).split(" ")))
                .filter(fields -> !List.of("Z", "X").contains(fields.get(STATE_FIELD)))
                .map(fields -> new ProcessId(pid, BOOT + "/" + fields.get(START_FIELD)));
    }

    public boolean isAlive() {
        return of(pid).filter(this::equals).isPresent();
    }

    public List<ProcessId> descendants() {
        return ProcessHandle.of(pid).filter(process -> isAlive()).stream()
                .flatMap(ProcessHandle::descendants)
                .flatMap(child -> of(child.pid()).stream())
                .toList();
    }

    /** Sends a signal such as TERM, and wakes the process to hear it if it was stopped. */
    void signal(String name) throws InterruptedException {
        if (!isAlive()) {
            return;
        }
        try {
            new ProcessBuilder("/bin/sh", "-c", "kill -s \"$0\" \"$1\"; kill -s CONT \"$1\"", name, Long.toString(pid))
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start()
                    .waitFor();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void kill() {
        ProcessHandle.of(pid).filter(process -> isAlive()).ifPresent(ProcessHandle::destroyForcibly);
    }

    static Optional<String> read(Path procFile) {
        try {
            return Optional.of(Files.readString(procFile, ISO_8859_1).strip()).filter(text -> !text.isEmpty());
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
