package io.tarn.agent.runs;

import io.tarn.agent.journal.Entry;
import io.tarn.agent.v1.LogChunk;
import io.tarn.agent.v1.Report;
import io.tarn.agent.v1.RunStart;
import java.io.IOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** Fills a report so that no run's output holds up another run's news. */
final class Reports {
    private static final int MOST_CHUNK_BYTES = 512 << 10;

    // With messages cut short, these keep a report under 3 MiB.
    private static final int MOST_LOG_BYTES = 1536 << 10;
    private static final int MOST_RUNS = 500;
    private static final int MOST_MESSAGE_LENGTH = 600;

    private Reports() {}

    static Report next(Collection<Run> runs) throws IOException {
        // The least output goes first and takes at most an even share, which leaves the rest to the floods.
        List<Run> withNews = runs.stream()
                .filter(run -> run.startUnreported || run.end.isDone() || run.log.ready() > 0)
                .sorted(Comparator.comparingLong(run -> run.log.backlog()))
                .limit(MOST_RUNS)
                .toList();
        Report.Builder report = Report.newBuilder();
        int room = MOST_LOG_BYTES;
        int waiting = withNews.size();
        for (Run run : withNews) {
            if (run.startUnreported && run.launched != null) {
                report.addStarted(RunStart.newBuilder().setRunId(run.id).setTime(Entry.timestamp(run.launched)));
            }
            boolean logComplete = run.log.backlog() == 0;
            if (run.log.ready() > 0) {
                LogChunk chunk = run.log.next(run.id, Math.min(MOST_CHUNK_BYTES, room / waiting));
                if (!chunk.getData().isEmpty()) {
                    report.addLogs(chunk);
                }
                room -= chunk.getData().size();
                logComplete = chunk.getOffset() + chunk.getData().size() == run.log.size();
            }
            waiting--;
            if (logComplete && run.end.isDone()) {
                report.addEnded(run.end.join().toBuilder()
                        .setMessage(shorten(run.end.join().getMessage()))
                        .setLogBytes(run.log.size()));
            }
        }
        return report.build();
    }

    private static String shorten(String message) {
        return message.length() <= MOST_MESSAGE_LENGTH ? message : message.substring(0, MOST_MESSAGE_LENGTH) + "...";
    }
}
