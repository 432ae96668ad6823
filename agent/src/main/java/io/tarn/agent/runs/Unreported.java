package io.tarn.agent.runs;

import io.tarn.agent.v1.Report;
import io.tarn.agent.v1.RunEnd;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** What node-service has yet to store of runs that something other than a keeper carries out. Confined to a loop. */
public final class Unreported {
    /** How often {@link #hasOutput} is to be called. */
    public static final Duration TICK = RunLog.TICK;

    /** What is sent of each end of a log. A file may have a hole from there up to its last whole such length. */
    public static final long KEPT_LOG_BYTES = RunLog.KEPT_BYTES;

    private final Map<String, Run> runs = new LinkedHashMap<>();

    public void add(String runId, Path log) {
        runs.put(runId, new Run(runId, "", new RunLog(log.toFile())));
    }

    public void started(String runId, Instant time) {
        Run run = run(runId);
        run.launched = time;
        run.startUnreported = true;
    }

    /** Once nothing more will be added to its log. */
    public void ended(RunEnd end) {
        Run run = run(end.getRunId());
        run.log.complete();
        run.end.complete(end);
    }

    public boolean hasOutput() {
        boolean any = false;
        for (Run run : runs.values()) {
            any |= !run.end.isDone() && run.log.tick();
        }
        return any;
    }

    public Report next() throws IOException {
        return Reports.next(runs.values());
    }

    public void stored(Report report) {
        report.getStartedList().forEach(start -> run(start.getRunId()).startUnreported = false);
        report.getLogsList().forEach(chunk -> run(chunk.getRunId()).log.stored(chunk));
        report.getEndedList().forEach(end -> runs.remove(end.getRunId()));
    }

    private Run run(String id) {
        return Optional.ofNullable(runs.get(id)).orElseThrow();
    }
}
