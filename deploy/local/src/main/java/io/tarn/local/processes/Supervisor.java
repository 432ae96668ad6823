package io.tarn.local.processes;

import io.tarn.local.home.Layout;
import io.tarn.local.home.LocalFailure;
import io.tarn.local.home.Ports;
import io.tarn.local.processes.ProcessTable.Entry;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * Keeps programs running, with a thread for each. A process that an earlier supervisor left is adopted if it was
 * launched just as it would be now, and otherwise replaced.
 */
public final class Supervisor {
    private static final Duration LONGEST_BACK_OFF = Duration.ofSeconds(30);
    private static final Duration STEADY = Duration.ofSeconds(10);
    private static final long LOG_LIMIT_BYTES = 16 << 20;
    private static final int OLD_LOGS = 2;

    private final Layout home;
    private final ProcessTable table;
    private final List<Program> programs;
    private final ClassArchives archives;
    private final Set<String> serving = ConcurrentHashMap.newKeySet();
    private final List<Thread> threads = new ArrayList<>();

    public Supervisor(Layout home, List<Program> programs) {
        this(home, programs, ClassArchives.none(home));
    }

    public Supervisor(Layout home, List<Program> programs, ClassArchives archives) {
        this.home = home;
        this.table = new ProcessTable(home);
        this.programs = List.copyOf(programs);
        this.archives = archives;
    }

    /** Returns once every wanted program is in the process table, though not yet serving. */
    public synchronized void start() throws InterruptedException {
        Map<String, Entry> planned = programs.stream()
                .collect(Collectors.toMap(Program::name, program -> Entry.of(program, program.launch())));
        table.stop(children().stream()
                .filter(old -> old.living().isEmpty() || !isLaunchedAs(old, planned))
                .toList());
        for (Program program : programs) {
            if (program.isWanted() && table.find(program.name()).isEmpty()) {
                table.put(Entry.of(program, program.launch()));
            }
            threads.add(thread(program.name(), () -> keepRunning(program)));
        }
        threads.add(thread("logs", this::rotateLogs));
        threads.forEach(Thread::start);
    }

    /** Starts, as this home's supervising process: the programs stop when the JVM is told to. */
    public void startForLife() throws InterruptedException {
        Runtime.getRuntime().addShutdownHook(thread("stop", this::stop));
        start();
        table.put(ProcessTable.supervisor(ProcessId.current(), true));
    }

    public boolean isServing(String name) {
        return serving.contains(name);
    }

    public synchronized void stop() throws InterruptedException {
        threads.forEach(Thread::interrupt);
        for (Thread thread : threads) {
            thread.join();
        }
        table.stop(children());
    }

    private List<Entry> children() {
        return table.entries().stream()
                .filter(entry -> !entry.name().equals(ProcessTable.SUPERVISOR))
                .toList();
    }

    private static boolean isLaunchedAs(Entry old, Map<String, Entry> planned) {
        Entry plan = planned.get(old.name());
        return plan != null && plan.launch().equals(old.launch());
    }

    private void keepRunning(Program program) throws InterruptedException {
        int quickEnds = 0;
        while (true) {
            Waiting.until(Waiting.FOR_EVER, () -> program.isWanted() && serving.containsAll(program.needs()));
            Duration served = Duration.ZERO;
            try {
                served = runOnce(program);
                // With no probe, only lasting shows that a program has started.
                boolean started = program.probe().equals(Probe.NONE) ? served.compareTo(STEADY) >= 0 : !served.isZero();
                // Once may be chance, such as a port that its last process still held.
                if (!started && quickEnds > 0) {
                    report(
                            program,
                            "%s stopped while starting: see %s.".formatted(program.name(), home.log(program.name())));
                }
            } catch (LocalFailure e) {
                report(program, e.getMessage());
            } catch (IOException | RuntimeException e) {
                report(program, program.name() + " cannot be started: " + e + ".");
            }
            quickEnds = served.compareTo(STEADY) < 0 ? quickEnds + 1 : 0;
            Thread.sleep(backOff(quickEnds).toMillis());
        }
    }

    static Duration backOff(int quickEnds) {
        Duration pause = Duration.ofMillis(125L << Math.min(quickEnds, 10));
        return pause.compareTo(LONGEST_BACK_OFF) < 0 ? pause : LONGEST_BACK_OFF;
    }

    /** Sees one process through its life, and returns for how long it served. */
    private Duration runOnce(Program program) throws IOException, InterruptedException {
        Entry entry = Entry.of(program, program.launch());
        Optional<ProcessId> started = table.living(program.name());
        if (started.isEmpty()) {
            started = spawn(program, entry);
        }
        if (started.isEmpty()) {
            return Duration.ZERO;
        }
        ProcessId process = started.get();
        Waiting.until(
                Waiting.FOR_EVER, () -> !process.isAlive() || (entry.probe().passes() && program.finishStart()));
        if (!process.isAlive()) {
            return Duration.ZERO;
        }
        long since = System.nanoTime();
        table.put(entry.with(process, true));
        serving.add(program.name());
        archives.noteServing(program.name());
        log(program.name() + " is up, with pid " + process.pid() + ".");
        Waiting.until(Waiting.FOR_EVER, () -> !process.isAlive());
        serving.remove(program.name());
        log(program.name() + " has ended.");
        return Duration.ofNanos(System.nanoTime() - since);
    }

    private Optional<ProcessId> spawn(Program program, Entry entry) throws IOException, InterruptedException {
        int port = entry.probe().port();
        if (port != 0 && !Waiting.until(Duration.ofSeconds(3), () -> Ports.isFree(port))) {
            throw new LocalFailure(
                    "Port %d, which %s needs, is taken by another program.".formatted(port, program.name()));
        }
        program.prepare();
        Launch launch = archives.applyTo(program.name(), program.launch());
        Optional<ProcessId> process =
                ProcessId.of(launch.detach(home.log(program.name())).pid());
        process.ifPresent(id -> table.put(entry.with(id, false)));
        log("Started " + program.name() + ".");
        return process;
    }

    private void report(Program program, String sentence) {
        log(sentence);
        try {
            table.putFailure(program.name(), sentence);
        } catch (LocalFailure e) {
            // A full disk must not end the supervision.
            log(e.getMessage());
        }
    }

    private void rotateLogs() throws InterruptedException {
        Logs logs = new Logs(home.logs(), LOG_LIMIT_BYTES, OLD_LOGS);
        while (true) {
            try {
                logs.rotate();
            } catch (IOException e) {
                log("The logs cannot be rotated: " + e + ".");
            }
            Thread.sleep(5000);
        }
    }

    /** A line for the log of whichever process calls it. */
    public static void log(String sentence) {
        System.out.println(Instant.now() + " " + sentence);
    }

    private interface Task {
        void run() throws InterruptedException;
    }

    private static Thread thread(String name, Task task) {
        return new Thread(
                () -> {
                    try {
                        task.run();
                    } catch (InterruptedException e) {
                        Thread.currentThread().interrupt();
                    }
                },
                name);
    }
}
