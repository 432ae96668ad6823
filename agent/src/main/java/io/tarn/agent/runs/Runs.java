package io.tarn.agent.runs;

import io.tarn.agent.AgentException;
import io.tarn.agent.files.Uploads;
import io.tarn.agent.files.WorkFolder;
import io.tarn.agent.host.Disk;
import io.tarn.agent.journal.Entry;
import io.tarn.agent.journal.Journal;
import io.tarn.agent.keeper.Launcher;
import io.tarn.agent.runs.Launches.Launch;
import io.tarn.agent.session.Loop;
import io.tarn.agent.usage.Meters;
import io.tarn.agent.v1.Report;
import io.tarn.agent.v1.RunEnd;
import io.tarn.agent.v1.RunEnd.Cause;
import io.tarn.agent.v1.RunSpec;
import io.tarn.agent.v1.Work;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The life of each run, from the request to start it until its end is stored. Confined to the agent's loop. */
final class Runs {
    private final Loop loop;
    private final Journal journal;
    private final WorkFolder folders;
    private final Launches launches;
    private final Launcher launcher;
    private final Uploads uploads;
    private final Meters meters;
    private final Map<String, Run> runs = new LinkedHashMap<>();
    private final Runnable news;

    Runs(
            Loop loop,
            Journal journal,
            WorkFolder folders,
            Launches launches,
            Launcher launcher,
            Uploads uploads,
            Meters meters,
            Runnable news) {
        this.loop = loop;
        this.journal = journal;
        this.folders = folders;
        this.launches = launches;
        this.launcher = launcher;
        this.uploads = uploads;
        this.meters = meters;
        this.news = news;
    }

    /** Takes over the runs that an earlier agent left. */
    void adopt() throws IOException {
        for (Entry entry : journal.active()) {
            Run run = add(entry.runId(), entry.project());
            run.launched = entry.start().orElse(null);
            run.startUnreported = run.launched != null;
            entry.start().ifPresent(start -> meters.add(run.id, start, entry.values()));
            if (entry.end().isPresent()) {
                finish(run, entry.end().get(), entry.values());
            } else {
                launcher.watch(run.id, Remains.of(entry));
            }
        }
    }

    Collection<String> ids() {
        return runs.keySet();
    }

    void accept(Work work, String node) throws IOException {
        // Stops come first, so that a run in both lists never starts.
        for (String id : work.getStopList()) {
            if (isNew(id)) {
                end(add(id, ""), Cause.STOPPED, "");
            } else if (runs.containsKey(id)) {
                stop(runs.get(id));
            }
        }
        List<Launch> ready = new ArrayList<>();
        for (RunSpec spec : work.getStartList()) {
            if (isNew(spec.getRunId())) {
                plan(add(spec.getRunId(), spec.getProject()), spec, node).ifPresent(ready::add);
            }
        }
        journal.sync();
        for (Launch launch : ready) {
            launch(launch, null);
        }
    }

    /** Stops these projects' runs. Gives their ids once the processes of every run that was told to stop are gone. */
    CompletableFuture<List<String>> stopAllOf(Predicate<String> projects) {
        List<Run> theirs =
                runs.values().stream().filter(run -> projects.test(run.project)).toList();
        theirs.forEach(this::stop);
        return CompletableFuture.allOf(runs.values().stream()
                        .filter(run -> run.stopAsked)
                        .map(run -> run.end)
                        .toArray(CompletableFuture<?>[]::new))
                .thenApply(gone -> theirs.stream().map(run -> run.id).toList());
    }

    void started(String id) {
        Run run = runs.get(id);
        if (run != null && !run.end.isDone()) {
            run.startUnreported = true;
            news.run();
        }
    }

    void ended(String id, Map<String, String> unwritten) throws IOException {
        Run run = runs.get(id);
        if (run != null && !run.end.isDone()) {
            Optional<Entry> entry = unwritten.isEmpty()
                    ? journal.find(id)
                    : Optional.of(new Entry(id, unwritten, Instant.now(), false));
            Optional<RunEnd> end = entry.flatMap(Entry::end);
            if (end.isPresent()) {
                finish(run, end.get(), entry.orElseThrow().values());
            } else {
                end(
                        run,
                        Cause.LOST,
                        "The run's processes are gone and left no exit code, as after a reboot or on a full disk.");
            }
        }
    }

    void lookForOutput() {
        for (Run run : runs.values()) {
            if (!run.end.isDone() && run.log.tick()) {
                news.run();
            }
        }
    }

    Report nextReport() throws IOException {
        return Reports.next(runs.values());
    }

    void stored(Report report) throws IOException {
        report.getStartedList().forEach(start -> run(start.getRunId()).startUnreported = false);
        report.getLogsList().forEach(chunk -> run(chunk.getRunId()).log.stored(chunk));
        for (RunEnd end : report.getEndedList()) {
            journal.markStored(end.getRunId());
            runs.remove(end.getRunId());
            meters.forget(end.getRunId());
        }
    }

    /** Journals a run that can start at once. One with an upload is journalled when that is in place. */
    private Optional<Launch> plan(Run run, RunSpec spec, String node) {
        try {
            Launch launch = launches.plan(spec, node);
            if (spec.getUploadKey().isEmpty()) {
                journal.write(run.id, launch.entry());
                return Optional.of(launch);
            }
            run.upload = uploads.fetch(run.id, spec.getUploadKey(), launch.user());
            var unused = run.upload
                    .result()
                    .whenComplete((folder, failure) -> loop.execute(() -> fetched(launch, folder, failure)));
        } catch (AgentException e) {
            end(run, Cause.START_FAILED, String.valueOf(e.getMessage()));
        } catch (IOException e) {
            cannotStart(run, e);
        }
        return Optional.empty();
    }

    private void fetched(Launch launch, @Nullable Path folder, @Nullable Throwable failure) {
        Run run = run(launch.runId());
        run.upload = null;
        try {
            journal.write(run.id, launch.entry());
            journal.sync();
        } catch (IOException e) {
            cannotStart(run, e);
            return;
        }
        if (failure == null) {
            launch(launch, folder);
        } else if (run.stopAsked) {
            end(run, Cause.STOPPED, "");
        } else {
            end(run, Cause.START_FAILED, "The upload cannot be unpacked: " + failure.getMessage());
        }
    }

    private void launch(Launch launch, @Nullable Path upload) {
        Run run = run(launch.runId());
        try {
            folders.create(run.id, launch.user(), upload);
            if (run.stopAsked) {
                end(run, Cause.STOPPED, "");
                return;
            }
            run.launched = Instant.now();
            journal.write(run.id, Map.of(Entry.START, run.launched.toString()));
            meters.add(run.id, run.launched, launch.entry());
            launcher.start(run.id, launch.request());
        } catch (IOException e) {
            cannotStart(run, e);
        }
    }

    private void stop(Run run) {
        if (!run.stopAsked && !run.end.isDone()) {
            run.stopAsked = true;
            if (run.upload == null) {
                launcher.stop(run.id);
            } else {
                run.upload.cancel();
            }
        }
    }

    private void cannotStart(Run run, IOException failure) {
        end(run, Cause.START_FAILED, "The machine cannot set the run up: " + Disk.describe(failure) + ".");
    }

    /** Ends a run that has no keeper. A full disk must not keep that from being reported. */
    private void end(Run run, Cause cause, String message) {
        RunEnd.Builder end = RunEnd.newBuilder()
                .setRunId(run.id)
                .setTime(Entry.timestamp(Instant.now()))
                .setCause(cause)
                .setMessage(message);
        try {
            journal.write(run.id, Map.of(Entry.CAUSE, cause.name(), Entry.MESSAGE, message));
        } catch (IOException e) {
            end.setMessage((message + " The agent cannot write its journal: " + Disk.describe(e) + ".").strip());
        }
        finish(run, end.build(), Map.of());
    }

    /** @param values what its keeper journalled */
    private void finish(Run run, RunEnd end, Map<String, String> values) {
        run.startUnreported &= end.getCause() != Cause.START_FAILED;
        run.log.complete();
        run.end.complete(meters.finish(end, values));
        news.run();
    }

    private boolean isNew(String id) {
        return Journal.isRunId(id) && !runs.containsKey(id) && !journal.isStored(id);
    }

    private Run add(String id, String project) {
        Run run =
                new Run(id, project, new RunLog(journal.logFolder().resolve(id).toFile()));
        runs.put(id, run);
        return run;
    }

    private Run run(String id) {
        return Optional.ofNullable(runs.get(id)).orElseThrow();
    }
}
