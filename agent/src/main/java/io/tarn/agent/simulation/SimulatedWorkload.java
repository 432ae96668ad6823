package io.tarn.agent.simulation;

import io.tarn.agent.journal.Entry;
import io.tarn.agent.journal.Journal;
import io.tarn.agent.session.Loop;
import io.tarn.agent.session.Workload;
import io.tarn.agent.simulation.SimulatedReadings.Load;
import io.tarn.agent.v1.FilePiece;
import io.tarn.agent.v1.LogChunk;
import io.tarn.agent.v1.ReadFiles;
import io.tarn.agent.v1.Report;
import io.tarn.agent.v1.RunEnd;
import io.tarn.agent.v1.RunEnd.Cause;
import io.tarn.agent.v1.RunSpec;
import io.tarn.agent.v1.RunStart;
import io.tarn.agent.v1.Work;
import io.tarn.api.v1.AcceleratorReading;
import io.tarn.api.v1.RunReading;
import io.tarn.api.v1.Size;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** One simulated machine's runs. Each is journalled with the time at which it will end, and how. */
final class SimulatedWorkload implements Workload {
    private static final String DUE = "due";
    private static final int MOST_REPORTED = 1000;
    private static final int MOST_LOG_BYTES = 1 << 20;
    private static final Duration MEMORY = Duration.ofDays(1);

    private final Loop loop;
    private final Journal journal;
    private final Size size;
    private final Map<String, Run> runs = new LinkedHashMap<>();
    private Runnable news = () -> {};

    private static final class Run {
        final Entry entry;
        final Optional<SimulatedUse> use;
        final Optional<SimulatedLog> log;
        SimulatedLog.Position logStored = SimulatedLog.Position.START;
        boolean startStored;
        boolean ended;
        Runnable cancelTimer = () -> {};

        Run(Entry entry) {
            this.entry = entry;
            this.use = SimulatedUse.in(entry);
            this.log = SimulatedLog.in(entry);
        }

        Duration age(Instant then) {
            return entry.start()
                    .filter(then::isAfter)
                    .map(start -> Duration.between(start, then))
                    .orElse(Duration.ZERO);
        }

        /** How far it has come by then. */
        Duration progress(Instant then) {
            return age(ended || then.isAfter(due()) ? due() : then);
        }

        boolean hasLogAfter(SimulatedLog.Position position, Instant now) {
            return log.filter(lines -> lines.hasMore(position, progress(now))).isPresent();
        }

        Instant due() {
            return entry.value(DUE).map(Instant::parse).orElse(entry.changed());
        }
    }

    SimulatedWorkload(Loop loop, Journal journal, Size size) {
        this.loop = loop;
        this.journal = journal;
        this.size = size;
    }

    /** On the loop, before the session starts. */
    void resume() throws IOException {
        journal.active().forEach(this::track);
        loop.repeat(MEMORY, () -> journal.prune(Instant.now().minus(MEMORY)));
    }

    @Override
    public Collection<String> runIds() {
        return runs.keySet();
    }

    @Override
    public void welcomed(String machineName, Runnable news) {
        this.news = news;
    }

    @Override
    public void accept(Work work) throws IOException {
        for (String id : work.getStopList()) {
            stop(id);
        }
        for (RunSpec spec : work.getStartList()) {
            if (isNew(spec.getRunId())) {
                start(spec);
            }
        }
        journal.sync();
    }

    @Override
    public CompletableFuture<Void> prepare(String project) throws IOException {
        for (Run run : List.copyOf(runs.values())) {
            if (!run.entry.project().equals(project)) {
                stop(run.entry.runId());
            }
        }
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public void read(ReadFiles request, Consumer<FilePiece> answer) {
        if (!request.getCancel()) {
            answer.accept(FilePiece.newBuilder()
                    .setTransferId(request.getTransferId())
                    .setFailure(FilePiece.Failure.UNREADABLE)
                    .setMessage("The job ran on a simulated machine, which has no files.")
                    .build());
        }
    }

    @Override
    public Report nextReport() {
        Report.Builder report = Report.newBuilder();
        Instant now = Instant.now();
        int logBytes = 0;
        for (Run run : runs.values()) {
            if (report.getStartedCount() + report.getEndedCount() >= MOST_REPORTED) {
                break;
            }
            if (!run.startStored) {
                run.entry
                        .start()
                        .ifPresent(start -> report.addStarted(RunStart.newBuilder()
                                .setRunId(run.entry.runId())
                                .setTime(Entry.timestamp(start))));
            }
            SimulatedLog.Position sent = run.logStored;
            if (logBytes < MOST_LOG_BYTES && run.hasLogAfter(sent, now)) {
                LogChunk chunk = run.log.orElseThrow().chunk(run.entry.runId(), sent, run.progress(now));
                report.addLogs(chunk);
                logBytes += chunk.getSerializedSize();
                sent = sent.after(chunk);
            }
            if (run.ended && !run.hasLogAfter(sent, now)) {
                RunEnd lost = RunEnd.newBuilder()
                        .setRunId(run.entry.runId())
                        .setCause(Cause.LOST)
                        .build();
                RunEnd.Builder end = run.entry.end().orElse(lost).toBuilder()
                        .setTime(Entry.timestamp(run.due()))
                        .setLogBytes(sent.bytes());
                run.use.ifPresent(use -> end.setUsage(use.usage(run.age(run.due()))));
                report.addEnded(end.getCause() == Cause.LOST ? end.clearExitCode() : end);
            }
        }
        return report.build();
    }

    @Override
    public void stored(Report report) throws IOException {
        for (RunStart start : report.getStartedList()) {
            Run run = runs.get(start.getRunId());
            if (run != null) {
                run.startStored = true;
            }
        }
        for (LogChunk chunk : report.getLogsList()) {
            Run run = runs.get(chunk.getRunId());
            if (run != null && run.logStored.bytes() == chunk.getOffset()) {
                run.logStored = run.logStored.after(chunk);
                awaitNextLine(run);
            }
        }
        for (RunEnd end : report.getEndedList()) {
            journal.markStored(end.getRunId());
            runs.remove(end.getRunId());
        }
    }

    @Override
    public List<RunReading> measureRuns(List<AcceleratorReading> accelerators) {
        return loads().stream()
                .map(load -> load.use().reading(load.runId(), load.age()))
                .toList();
    }

    @Override
    public List<String> holdersOf(AcceleratorReading accelerator) {
        return runs.values().stream()
                .filter(run -> !run.ended
                        && run.use.filter(use -> use.holds(accelerator)).isPresent())
                .map(run -> run.entry.runId())
                .toList();
    }

    List<Load> loads() {
        Instant now = Instant.now();
        return runs.values().stream()
                .filter(run -> !run.ended)
                .flatMap(run -> run.use.map(use -> new Load(run.entry.runId(), use, run.age(now))).stream())
                .toList();
    }

    void stopAll() throws IOException {
        for (String id : List.copyOf(runs.keySet())) {
            stop(id);
        }
    }

    /** As a reboot does: the journal stays, and the runs that were under way are reported as lost. */
    void loseAll() throws IOException {
        Instant now = Instant.now();
        for (Run run : List.copyOf(runs.values())) {
            if (!run.ended && run.due().isAfter(now)) {
                run.cancelTimer.run();
                Run lost = write(
                        run.entry.runId(),
                        Map.of(
                                Entry.CAUSE,
                                Cause.LOST.name(),
                                Entry.MESSAGE,
                                "The machine rebooted.",
                                DUE,
                                now.toString()));
                lost.startStored = run.startStored;
                lost.ended = true;
            }
        }
    }

    /** As a new system does, which has no journal. */
    void forgetAll() throws IOException {
        for (Run run : runs.values()) {
            run.cancelTimer.run();
            journal.forget(run.entry.runId());
        }
        runs.clear();
    }

    private void start(RunSpec spec) throws IOException {
        SimulatedRun plan = SimulatedRun.of(
                spec.getExclusive()
                        ? spec.toBuilder()
                                .setCpuMillis(size.getCpuMillis())
                                .setMemoryBytes(size.getMemoryBytes())
                                .build()
                        : spec);
        Instant now = Instant.now();
        Map<String, String> values = new HashMap<>(Map.of(
                Entry.PROJECT,
                spec.getProject(),
                Entry.CAUSE,
                plan.cause().name(),
                Entry.MESSAGE,
                plan.message(),
                DUE,
                now.plus(plan.length()).toString()));
        if (plan.cause() != Cause.START_FAILED) {
            values.put(Entry.START, now.toString());
            values.put(Entry.EXIT, Integer.toString(plan.exitCode()));
        }
        plan.use().ifPresent(use -> values.putAll(use.values()));
        plan.log().ifPresent(log -> values.putAll(log.values()));
        write(spec.getRunId(), values);
    }

    /** With no process to wait for, the run has ended when this returns. */
    private void stop(String id) throws IOException {
        Run run = runs.get(id);
        if (run == null ? isNew(id) : !run.ended) {
            Map<String, String> values = new HashMap<>(
                    Map.of(Entry.CAUSE, Cause.STOPPED.name(), DUE, Instant.now().toString()));
            if (run != null) {
                run.cancelTimer.run();
                values.put(Entry.EXIT, Integer.toString(SimulatedRun.ENDED_BY_TERM));
            }
            Run stopped = write(id, values);
            stopped.startStored = run != null && run.startStored;
            stopped.ended = true;
        }
    }

    private Run write(String id, Map<String, String> values) throws IOException {
        journal.write(id, values);
        return track(journal.find(id).orElseThrow());
    }

    private Run track(Entry entry) {
        Run run = new Run(entry);
        Run before = runs.put(entry.runId(), run);
        if (before != null) {
            run.logStored = before.logStored;
        }
        run.cancelTimer = loop.after(Duration.between(Instant.now(), run.due()), () -> {
            run.ended = true;
            news.run();
        });
        news.run();
        return run;
    }

    private void awaitNextLine(Run run) {
        Instant due = run.entry.start().orElseThrow().plus(run.log.orElseThrow().timeOf(run.logStored.lines()));
        if (!run.ended && due.isBefore(run.due())) {
            // The loop's clock is not the wall's, and a wake-up that came early would be the last.
            loop.after(Duration.between(Instant.now(), due), () -> {
                if (Instant.now().isBefore(due)) {
                    awaitNextLine(run);
                } else {
                    news.run();
                }
            });
        }
    }

    private boolean isNew(String id) {
        return Journal.isRunId(id) && !runs.containsKey(id) && !journal.isStored(id);
    }
}
