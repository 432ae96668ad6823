package io.tarn.agent.runs;

import com.google.protobuf.UnsafeByteOperations;
import io.tarn.agent.v1.LogChunk;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.time.Duration;

/** A run's output file, and how much of it node-service has. A new agent sends it again from its start. */
final class RunLog {
    /** What is kept of each end of a log. */
    static final long KEPT_BYTES = 8 << 20;

    /** How often {@link #tick} is called. */
    static final Duration TICK = Duration.ofMillis(100);

    /** The pace of a running job's log, once that is longer than what is kept. */
    private static final long BYTES_A_SECOND = 256 << 10;

    private final File file;

    /** Where in the log the file begins: after 0 only if someone has emptied the file. */
    private long start;

    // Positions in the file.
    private long length;
    private long stored;

    private long allowance = BYTES_A_SECOND;
    private boolean complete;

    RunLog(File file) {
        this.file = file;
    }

    /** Looks at the file, and says whether any of it may be sent. A run that prints nothing has no file. */
    boolean tick() {
        refresh();
        allowance = Math.min(BYTES_A_SECOND, allowance + BYTES_A_SECOND * TICK.toMillis() / 1000);
        return ready() > 0;
    }

    /** The run has ended, so the rest of its log is bounded and goes at full speed. */
    void complete() {
        refresh();
        complete = true;
    }

    long size() {
        return start + length;
    }

    long backlog() {
        return length - nextPosition();
    }

    /** How much of the backlog may be sent now, in one piece. */
    long ready() {
        long position = nextPosition();
        long end = position < KEPT_BYTES && length > 2 * KEPT_BYTES ? KEPT_BYTES : length;
        long paced = Math.max(2 * KEPT_BYTES - start - position, 0) + allowance;
        return complete ? end - position : Math.min(end - position, paced);
    }

    /** Has no data if nothing is ready any more. */
    LogChunk next(String runId, int mostBytes) throws IOException {
        while (true) {
            refresh();
            long position = nextPosition();
            byte[] data = new byte[(int) Math.min(ready(), mostBytes)];
            if (data.length == 0 || read(position, data)) {
                return LogChunk.newBuilder()
                        .setRunId(runId)
                        .setOffset(start + position)
                        .setData(UnsafeByteOperations.unsafeWrap(data))
                        .build();
            }
        }
    }

    void stored(LogChunk chunk) {
        long end = chunk.getOffset() + chunk.getData().size();
        stored = Math.max(end - start, 0);
        long paced = end - Math.max(chunk.getOffset(), 2 * KEPT_BYTES);
        allowance = Math.max(allowance - Math.max(paced, 0), 0);
    }

    private void refresh() {
        long found = file.length();
        if (found < length) {
            start += length;
            stored = 0;
        }
        length = found;
    }

    private long nextPosition() {
        return stored < KEPT_BYTES ? stored : Math.max(stored, length - KEPT_BYTES);
    }

    /** False if the bytes went while they were being read: the keeper's hole reads as NULs. */
    private boolean read(long position, byte[] data) throws IOException {
        try (RandomAccessFile log = new RandomAccessFile(file, "r")) {
            log.seek(position);
            log.readFully(data);
            // As in keeper.pl. The hole begins after the kept head.
            long holeEnd = (log.length() / KEPT_BYTES - 1) * KEPT_BYTES;
            return Math.max(position, KEPT_BYTES) >= Math.min(position + data.length, holeEnd);
        } catch (IOException e) {
            if (file.length() < length) {
                return false;
            }
            throw e;
        }
    }
}
