package io.tarn.agent.usage;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.agent.limits.Counter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessTableTest {
    @TempDir
    Path proc;

    @Test
    void sumsWhatDescendsFromAKeeperAndWhatItHasReaped() throws IOException {
        process(10, "tarn-keeper 5f3", 1, 1000, 7, 1000);
        process(11, "sh", 10, 1, 2, 3);
        process(12, "a) S 1 (\nb", 11, 10, 0, 4);
        process(20, "bystander", 1, 1000, 0, 1000);
        process(21, "child", 20, 1000, 0, 1000);
        Files.createDirectory(proc.resolve("30"));

        ProcessTable table = new ProcessTable(proc);

        assertThat(table.below(10, 4096)).isEqualTo(Map.of(Counter.CPU, 400_000_000L, Counter.RESIDENT, 7 * 4096L));
        assertThat(table.below(20, 4096)).isEmpty();
    }

    /** As many ticks in the kernel as outside it. */
    private void process(int pid, String name, int parent, int ticks, int reapedTicks, int pages) throws IOException {
        Files.writeString(
                Files.createDirectory(proc.resolve(Integer.toString(pid))).resolve("stat"),
                "%d (%s) S %d 0 0 0 -1 0 0 0 0 0 %d %d %d %d 20 0 1 0 99 8192 %d 0\n"
                        .formatted(pid, name, parent, ticks, ticks, reapedTicks, reapedTicks, pages));
    }
}
