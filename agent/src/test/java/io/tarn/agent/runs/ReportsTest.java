package io.tarn.agent.runs;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.agent.v1.LogChunk;
import io.tarn.agent.v1.Report;
import io.tarn.agent.v1.RunEnd;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportsTest {
    private static final long MIB = 1 << 20;

    @TempDir
    Path folder;

    @Test
    void floodsShareWhatAQuietRunLeaves() throws IOException {
        List<Run> runs = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            runs.add(ended("flood-" + i, 4 * MIB));
        }
        runs.add(ended("quiet", 100));

        Report report = Reports.next(runs);

        assertThat(report.getSerializedSize()).isLessThan(3 << 20);
        assertThat(report.getLogsList())
                .hasSize(21)
                .allMatch(chunk -> !chunk.getData().isEmpty());
        assertThat(report.getEndedList()).extracting(RunEnd::getRunId).containsExactly("quiet");
    }

    @Test
    void aLongLogSendsItsFirstAndLast8MibAndThenItsEnd() throws IOException {
        Run run = ended("long", 100 * MIB);
        List<LogChunk> chunks = new ArrayList<>();
        Report report;
        do {
            report = Reports.next(List.of(run));
            chunks.add(report.getLogs(0));
            run.log.stored(report.getLogs(0));
        } while (report.getEndedCount() == 0);

        assertThat(chunks).hasSize(32).allMatch(chunk -> chunk.getData().size() == 512 << 10);
        assertThat(chunks.get(16).getOffset()).isEqualTo(92 * MIB);
        assertThat(report.getEnded(0).getLogBytes()).isEqualTo(100 * MIB);
    }

    private Run ended(String id, long logBytes) throws IOException {
        File file = folder.resolve(id).toFile();
        try (RandomAccessFile log = new RandomAccessFile(file, "rw")) {
            log.setLength(logBytes);
        }
        Run run = new Run(id, "project", new RunLog(file));
        run.log.complete();
        run.end.complete(RunEnd.newBuilder().setRunId(id).build());
        return run;
    }
}
