package io.tarn.agent.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogCopyTest {
    private static final String STAMPED = """
            2026-01-01T10:00:00.100000000Z one
            2026-01-01T10:00:00.200000000Z two 2026-01-01T10:00:09Z
            2026-01-01T10:00:00.200000000Z\s
            2026-01-01T11:00:00.200000000+01:00 same time
            2026-01-01T10:00:01.000000000Z no newline""";
    private static final String PLAIN = "one\ntwo 2026-01-01T10:00:09Z\n\nsame time\nno newline";

    @TempDir
    Path folder;

    @Test
    void whereverAReadingBreaksOffANewAgentsReadingCompletesTheLog() throws IOException {
        for (int cut = 0; cut <= STAMPED.length(); cut++) {
            Path file = folder.resolve("run-" + cut);
            give(new LogCopy(file).newReading(), STAMPED.substring(0, cut));
            give(new LogCopy(file).newReading(), STAMPED);

            assertThat(Files.readString(file)).as("cut at %d", cut).isEqualTo(PLAIN);
        }
    }

    @Test
    void aLineThatIsOutOfOrderIsKeptAndTheKubeletsOwnWordsAreNot() throws IOException {
        Path file = folder.resolve("run");
        give(
                new LogCopy(file).newReading(),
                "2026-01-01T10:00:02Z out\n2026-01-01T10:00:01Z err\nunable to retrieve logs");

        assertThat(Files.readString(file)).isEqualTo("out\nerr\n");
    }

    @Test
    void neitherAReplacedReadingNorBytesWrittenJustBeforeACrashAreCountedTwice() throws IOException {
        Path file = folder.resolve("run");
        LogCopy copy = new LogCopy(file);
        Cluster.LogSink replaced = copy.newReading();
        give(copy.newReading(), "2026-01-01T10:00:00.1Z one\n");
        give(replaced, STAMPED);
        Files.writeString(file, "two", APPEND);
        LogCopy reopened = new LogCopy(file);

        assertThat(Files.readString(file)).isEqualTo("one\n");
        give(reopened.newReading(), STAMPED);
        assertThat(Files.readString(file)).isEqualTo(PLAIN);
    }

    @Test
    void aFloodKeepsItsEndsAndItsLengthButNotItsMiddle() throws IOException {
        Path file = folder.resolve("run");
        Cluster.LogSink reading = new LogCopy(file).newReading();
        give(reading, "2026-01-01T10:00:00Z ");
        String mebibyte = "x".repeat(1 << 20);
        for (int count = 0; count < 65; count++) {
            give(reading, mebibyte);
        }

        try (RandomAccessFile log = new RandomAccessFile(file.toFile(), "r")) {
            assertThat(log.length()).isEqualTo(65L << 20);
            for (long place : List.of(0L, (8L << 20) - 1, 56L << 20, log.length() - 1)) {
                log.seek(place);
                assertThat(log.read()).isEqualTo('x');
            }
            log.seek(30L << 20);
            assertThat(log.read()).isZero();
        }
    }

    private static void give(Cluster.LogSink reading, String text) throws IOException {
        reading.accept(ByteBuffer.wrap(text.getBytes(UTF_8)));
    }
}
