package io.tarn.node.provisioning;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgramFolderTest {
    /** Notes its start and its parent's parent, which is the keeper, and waits for a file. */
    private static final String GATED =
            "cut -d' ' -f4 /proc/$PPID/stat >keeper; echo start >>log; until [ -e go ]; do sleep 0.02;"
                    + " done; echo end >>log; echo bye; exit 7";

    @TempDir
    Path folder;

    private final ExecutorService threads = Executors.newCachedThreadPool();

    @AfterEach
    void stop() {
        threads.shutdownNow();
    }

    @Test
    void aProgramThatOutlivesItsStarterIsNotRunAgainAndItsEndIsLearnt() throws Exception {
        Future<?> first = start("one", GATED, 90);
        awaitLog("start");
        first.cancel(true);

        var second = start("one", GATED, 90);
        awaitWaitingKeeper();
        Files.createFile(folder.resolve("m/go"));

        assertThat(second.get()).contains(new ProgramFolder.Result("The provisioning program exited with 7.", "bye\n"));
        assertThat(start("one", GATED, 90).get()).isEqualTo(second.get());
        awaitLog("start", "end");
    }

    @Test
    void anOrphanWhoseKeeperWasKilledTooStillKeepsTheNextProgramOut() throws Exception {
        var first = start("one", GATED, 90);
        awaitLog("start");
        ProcessHandle.of(Long.parseLong(
                        Files.readString(folder.resolve("m/keeper")).strip()))
                .orElseThrow()
                .destroyForcibly();
        assertThat(first.get()).isEmpty();

        var next = start("two", "echo next >>log", 90);
        awaitWaitingKeeper();
        Files.createFile(folder.resolve("m/go"));

        assertThat(next.get().orElseThrow().failure()).isEmpty();
        awaitLog("start", "end", "next");
    }

    @Test
    void theTimeOutEndsAProgramAndItsChildren() throws Exception {
        var result = start("one", "(trap '' TERM; exec sleep 90) & echo $! >child; sleep 90", 1)
                .get();

        assertThat(result.orElseThrow().failure()).contains("stopped after 1 seconds");
        Path child =
                Path.of("/proc", Files.readString(folder.resolve("m/child")).strip(), "exe");
        until(() -> child, Files::notExists);
    }

    @Test
    void aDaemonThatIsLeftBehindKeepsNoLock() throws Exception {
        start("one", "sleep 300 & echo $! >daemon", 90).get();
        ProcessHandle daemon = ProcessHandle.of(Long.parseLong(
                        Files.readString(folder.resolve("m/daemon")).strip()))
                .orElseThrow();
        try {
            assertThat(start("two", "true", 1).get().orElseThrow().failure()).isEmpty();
            assertThat(daemon.isAlive()).isTrue();
        } finally {
            daemon.destroy();
        }
    }

    @Test
    void theEndOfALongOutputIsKept() throws Exception {
        String output = start("one", "seq 100000; printf 'a\\0b'", 90)
                .get()
                .orElseThrow()
                .output();

        assertThat(output)
                .startsWith("[earlier output left out]\n")
                .endsWith("100000\nab")
                .hasSizeLessThan(8300);
    }

    private Future<Optional<ProgramFolder.Result>> start(String attempt, String script, int seconds) {
        return threads.submit(() -> new ProgramFolder(folder, Duration.ofSeconds(seconds))
                .run(new ProgramFolder.Invocation(
                        "m", attempt, List.of("sh", "-c", script), Map.of("PATH", System.getenv("PATH")))));
    }

    private void awaitLog(String... lines) {
        eventually(() -> assertThat(folder.resolve("m/log")).exists().hasContent(String.join("\n", lines)));
    }

    private static void awaitWaitingKeeper() {
        eventually(() -> assertThat(ProcessHandle.current().descendants())
                .anyMatch(process -> process.info().command().orElse("").endsWith("/flock")));
    }
}
