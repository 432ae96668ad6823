package io.tarn.system.benchmarks.jobs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;

/** A temporary folder, and the processes started in it. Closing it, or ending the JVM, stops them, latest first. */
final class Workspace implements AutoCloseable {
    private static final Duration GRACE = Duration.ofSeconds(15);

    private final Path folder;
    private final Deque<AutoCloseable> endings = new ConcurrentLinkedDeque<>();
    private final Map<String, ProcessHandle> daemons = new LinkedHashMap<>();

    Workspace(Path parent, String name) throws IOException {
        folder = createFolder(parent, name);
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** Open to other users, as whom jobs may run. */
    static Path createFolder(Path parent, String name) throws IOException {
        Path real = parent.toRealPath();
        if (!real.toString().matches("[\\w/.-]+")) {
            throw new BenchmarkFailure(real + " would need quoting in jobs and in the peers' settings.");
        }
        return Files.setPosixFilePermissions(
                Files.createTempDirectory(real, name + "-"), PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    Path folder() {
        return folder;
    }

    void atEnd(AutoCloseable ending) {
        endings.push(ending);
    }

    /** Starts a process that runs until the end, with its output in NAME.log. */
    synchronized Process start(String name, ProcessBuilder command) throws IOException {
        Process process = command.directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log(name).toFile())
                .start();
        daemons.put(name, process.toHandle());
        atEnd(() -> stop(process));
        return process;
    }

    Map<String, ProcessHandle> daemons() {
        return new LinkedHashMap<>(daemons);
    }

    /** Gives up as soon as one of its processes has ended. */
    void await(String what, Callable<Boolean> condition) throws Exception {
        Waiting.until(what, () -> {
            daemons.forEach((name, process) -> {
                if (!process.isAlive()) {
                    throw new BenchmarkFailure(name + " has ended: see " + log(name) + ".");
                }
            });
            return condition.call();
        });
    }

    private Path log(String name) {
        return folder.resolve(name + ".log");
    }

    private static void stop(Process process) throws InterruptedException {
        List<ProcessHandle> descendants = new ArrayList<>(process.descendants().toList());
        process.destroy();
        if (!process.waitFor(GRACE.toSeconds(), TimeUnit.SECONDS)) {
            descendants.addAll(process.descendants().toList());
            process.destroyForcibly().waitFor();
        }
        descendants.forEach(ProcessHandle::destroyForcibly);
    }

    /** Leaves the folder, for its logs. */
    @Override
    public synchronized void close() {
        for (AutoCloseable ending = endings.poll(); ending != null; ending = endings.poll()) {
            try {
                ending.close();
            } catch (Exception e) {
                System.err.println("While stopping what ran in " + folder + ": " + e);
            }
        }
    }
}
