package io.tarn.agent.kubernetes;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.tarn.agent.runs.Unreported;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The agent's copy of a pod's log, and beside it how far that has come, so that any reading can take over from the last.
 * Thread-safe.
 */
final class LogCopy {
    private static final long KEPT = Unreported.KEPT_LOG_BYTES;

    /** Each time that it has grown by this much, the part that will never be sent is cut out. */
    private static final long STRETCH = 8 * KEPT;

    private static final Pattern MARK = Pattern.compile("(\\d{1,18}) (\\S+Z) (\\d{1,18})");

    private final Path file;
    private final Path mark;
    private final Path draft;
    private long length;
    private StampedLines.Position position = StampedLines.Position.START;
    private int currentReading;

    LogCopy(Path file) throws IOException {
        this.file = file;
        this.mark = file.resolveSibling(file.getFileName() + ".mark");
        this.draft = file.resolveSibling(file.getFileName() + ".draft");
        Matcher saved = MARK.matcher(Files.exists(mark) ? Files.readString(mark, US_ASCII) : "");
        // After a power cut the mark may be ahead of the file, and the log is read from its start.
        if (saved.matches() && Long.parseLong(saved.group(1)) <= file.toFile().length()) {
            length = Long.parseLong(saved.group(1));
            position = new StampedLines.Position(Instant.parse(saved.group(2)), Long.parseLong(saved.group(3)));
        }
        if (Files.exists(file)) {
            try (FileChannel log = FileChannel.open(file, WRITE)) {
                log.truncate(length);
            }
        }
    }

    synchronized Instant latestTime() {
        return position.time();
    }

    /** For a reading that begins no later than {@link #latestTime}. What any earlier one still brings is dropped. */
    synchronized Cluster.LogSink newReading() {
        int reading = ++currentReading;
        StampedLines lines = new StampedLines(position);
        return bytes -> append(reading, lines, bytes);
    }

    synchronized void endReading() {
        currentReading++;
    }

    /** The log itself is the journal's to delete. */
    void deleteMark() throws IOException {
        Files.deleteIfExists(mark);
        Files.deleteIfExists(draft);
    }

    private synchronized void append(int reading, StampedLines lines, ByteBuffer bytes) throws IOException {
        byte[] output = reading == currentReading ? lines.take(bytes) : new byte[0];
        if (output.length == 0) {
            return;
        }
        try (RandomAccessFile log = new RandomAccessFile(file.toFile(), "rw")) {
            log.seek(length);
            log.write(output);
        }
        boolean stretched = (length + output.length) / STRETCH > length / STRETCH;
        length += output.length;
        position = lines.position();
        Files.writeString(draft, length + " " + position.time() + " " + position.bytes());
        Files.move(draft, mark, StandardCopyOption.ATOMIC_MOVE);
        if (stretched) {
            cutOutMiddle();
        }
    }

    /** Java cannot punch a hole in a file, but it can leave one in a copy. */
    private void cutOutMiddle() throws IOException {
        try (FileChannel whole = FileChannel.open(file, READ);
                FileChannel ends = FileChannel.open(draft, CREATE, TRUNCATE_EXISTING, WRITE)) {
            copy(whole, ends, 0, KEPT);
            copy(whole, ends, (length / KEPT - 1) * KEPT, length);
        }
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    private static void copy(FileChannel source, FileChannel target, long from, long to) throws IOException {
        target.position(from);
        while (target.position() < to) {
            if (source.transferTo(target.position(), to - target.position(), target) == 0) {
                throw new IOException("a log has shrunk while it was being copied");
            }
        }
    }
}
