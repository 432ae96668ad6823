package io.tarn.agent.runs;

import com.google.protobuf.UnsafeByteOperations;
import io.tarn.agent.v1.LogChunk;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;

/** A run's output file, and how much of it node-service has. A new agent sends it again from its start. */
final class RunLog {
    /** What is kept of each end of a log. */
    static final long KEPT_BYTES = 8 << 20;

    private final File file;
    private long size;
    private long stored;

    RunLog(File file) {
        this.file = file;
    }

    /** Looks at the file, and says whether it has grown. A run that prints nothing has no file. */
    boolean refresh() {
        long before = size;
        size = Math.max(size, file.length());
        return size > before;
    }

    long size() {
        return size;
    }

    long backlog() {
        return size - nextOffset();
    }

    LogChunk next(String runId, int mostBytes) throws IOException {
        long offset = nextOffset();
        long end = offset < KEPT_BYTES && size > 2 * KEPT_BYTES ? KEPT_BYTES : size;
        byte[] data = new byte[(int) Math.min(end - offset, mostBytes)];
        try (RandomAccessFile log = new RandomAccessFile(file, "r")) {
            log.seek(offset);
            log.readFully(data);
        }
        return LogChunk.newBuilder()
                .setRunId(runId)
                .setOffset(offset)
                .setData(UnsafeByteOperations.unsafeWrap(data))
                .build();
    }

    void stored(LogChunk chunk) {
        stored = chunk.getOffset() + chunk.getData().size();
    }

    private long nextOffset() {
        return stored < KEPT_BYTES ? stored : Math.max(stored, size - KEPT_BYTES);
    }
}
