package io.tarn.agent.runs;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.tarn.agent.v1.LogChunk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunLogTest {
    private static final int KIB = 1 << 10;
    private static final int MIB = 1 << 20;

    private final Path file;
    private final RunLog log;

    RunLogTest(@TempDir Path folder) {
        file = folder.resolve("log");
        log = new RunLog(file.toFile());
    }

    @Test
    void pastWhatIsKeptAFloodIsSentAtAFixedPaceAndItsTailInFullAtItsEnd() throws IOException {
        growTo(16 * MIB);
        log.tick();
        assertThat(send().size()).isEqualTo(16 * MIB);
        growTo(30 * MIB);
        log.tick();
        assertThat(send().size()).isEqualTo(256 * KIB);
        assertThat(log.ready()).isZero();

        int inASecond = 0;
        for (int tick = 1; tick <= 10; tick++) {
            growTo((30 + tick) * MIB);
            assertThat(log.tick()).isTrue();
            assertThat(log.next("run", MIB).getOffset()).isEqualTo((22L + tick) * MIB);
            inASecond += send().size();
        }
        assertThat(inASecond).isBetween(255 * KIB, 256 * KIB);

        growTo(50 * MIB);
        log.complete();
        assertThat(send().size()).isEqualTo(8 * MIB);
    }

    @Test
    void aHoleMadeSinceTheLastLookIsNotSent() throws IOException {
        growTo(16 * MIB);
        log.tick();
        log.stored(log.next("run", 8 * MIB));

        growTo(40 * MIB);

        LogChunk chunk = log.next("run", 4);
        assertThat(chunk.getOffset()).isEqualTo(32 * MIB);
        assertThat(chunk.getData().toStringUtf8()).isEqualTo("yyyy");
    }

    @Test
    void aNewAgentSendsTheEndsOfALogAndNotItsHole() throws IOException {
        growTo(41 * MIB);
        log.complete();

        ByteString sent = send();

        assertThat(sent.size()).isEqualTo(16 * MIB);
        assertThat(sent.toStringUtf8().indexOf(0)).isEqualTo(-1);
    }

    @Test
    void aFileThatIsEmptiedGoesOnAfterAnOmission() throws IOException {
        Files.writeString(file, "sent, never sent");
        log.tick();
        log.stored(log.next("run", 4));

        Files.writeString(file, "new");

        LogChunk chunk = log.next("run", MIB);
        assertThat(chunk.getOffset()).isEqualTo(16);
        assertThat(chunk.getData().toStringUtf8()).isEqualTo("new");
        assertThat(log.size()).isEqualTo(19);
    }

    /** Leaves the file as a keeper would, with a hole that ends 8 to 16 MiB before the file does. */
    private void growTo(int bytes) throws IOException {
        byte[] contents = new byte[bytes];
        Arrays.fill(contents, 0, 8 * MIB, (byte) 'y');
        Arrays.fill(contents, (bytes / (8 * MIB) - 1) * 8 * MIB, bytes, (byte) 'y');
        Files.write(file, contents);
    }

    private ByteString send() throws IOException {
        ByteString sent = ByteString.EMPTY;
        while (log.ready() > 0) {
            LogChunk chunk = log.next("run", 512 * KIB);
            log.stored(chunk);
            sent = sent.concat(chunk.getData());
        }
        return sent;
    }
}
