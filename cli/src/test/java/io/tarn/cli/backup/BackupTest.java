package io.tarn.cli.backup;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.cli.CommandTest;
import io.tarn.local.home.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BackupTest extends CommandTest {
    private Path home;
    private Path empty;
    private Path file;
    private final byte[] table = new byte[200_000];

    @BeforeEach
    void makeAHome() throws IOException {
        home = folder.resolve("home");
        empty = folder.resolve("new home");
        file = folder.resolve("b.tar.gz");
        for (String name : List.of(
                "ports.json",
                "secrets/keycloak-master-password",
                "data/kafka/log/é",
                "agents/local/identity",
                "agents/kubernetes-lab/nodes/gpu-1/identity",
                "agents/local/journal/run/log",
                "agents/local/work/run/result",
                "programs/kafka/a.jar",
                "logs/gateway.log")) {
            PrivateFiles.write(home.resolve(name.replace("é", "n".repeat(120))), name);
        }
        new Random(1).nextBytes(table);
        Path otherDisk =
                Files.createDirectories(folder.resolve("disk/pg_notify")).resolveSibling("");
        Files.write(otherDisk.resolve("table"), table);
        Files.createSymbolicLink(home.resolve("data/postgres"), otherDisk);
    }

    @Test
    void anEmptyHomeGetsTheDataAndSecretsAndTheTimeOfTheRestore() throws IOException {
        assertThat(tarn("backup b.tar.gz").out()).contains("every password").doesNotContain("NOT");
        now.set(now.get().plusSeconds(60));

        assertThat(restore().out()).contains("as it was at 2026-01-01T12:00:00Z", "tarn up");

        assertThat(empty.resolve("data/postgres/table")).hasBinaryContent(table);
        assertThat(empty.resolve("data/postgres/pg_notify")).isEmptyDirectory();
        assertThat(empty.resolve("data/kafka/log/" + "n".repeat(120))).hasContent("data/kafka/log/é");
        assertThat(empty.resolve("agents/local/journal/run/log")).exists();
        assertThat(empty.resolve("agents/kubernetes-lab/nodes/gpu-1/identity")).exists();
        assertThat(empty.resolve("restore-time")).hasContent("2026-01-01T12:01:00Z");
        assertThat(List.of("programs", "logs", "agents/local/work", "restoring"))
                .noneMatch(name -> Files.exists(empty.resolve(name)));
        for (Path secret : List.of(file, empty.resolve("secrets/keycloak-master-password"))) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(secret)))
                    .isEqualTo("rw-------");
        }
    }

    @Test
    void aNewDiskCountsAsEmptyAndKeepsItsOwnFolder() throws IOException {
        PrivateFiles.write(home.resolve("lost+found/old"), "");
        Path own = Files.createDirectories(empty.resolve("lost+found"));
        byte[] whole = backup();
        Files.write(file, Arrays.copyOf(whole, whole.length - 1));
        assertThat(restore().err()).contains("cut short");
        assertThat(PrivateFiles.list(empty)).containsExactly(own);

        Files.write(file, whole);

        assertThat(restore().err()).isEmpty();
        assertThat(own).isEmptyDirectory();
    }

    @Test
    void anExistingServerIsNamedBothTimes() {
        PrivateFiles.delete(home.resolve("data/kafka"));

        assertThat(tarn("backup b.tar.gz").out())
                .contains("Kafka is an existing server")
                .doesNotContain("PostgreSQL");
        assertThat(restore().out()).contains("Kafka is an existing server, and was NOT restored");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 8, 9, 100_000})
    void aFileThatIsCutShortLeavesTheHomeEmpty(int missing) throws IOException {
        byte[] whole = backup();
        Files.write(file, Arrays.copyOf(whole, whole.length - missing));

        assertRefused(restore(), "cut short");
    }

    @Test
    void oneChangedBitLeavesTheHomeEmptyAndFitForAnotherTry() throws IOException {
        byte[] whole = backup();
        byte[] damaged = whole.clone();
        damaged[whole.length / 2] = (byte) (damaged[whole.length / 2] ^ 1);
        Files.write(file, damaged);
        assertRefused(restore(), "is damaged");

        Files.write(file, whole);
        assertThat(restore().exitCode()).isZero();
    }

    @Test
    void anotherKindOfFileIsRefused() throws IOException {
        Files.writeString(file, "hello");

        assertRefused(restore(), "not a file that 'tarn backup' wrote");
    }

    @Test
    void anEntryCannotLeadOutOfTheHome() throws IOException {
        byte[] manifest = Manifest.ofThisMachine(now.get()).bytes();
        try (TarArchiveOutputStream tar =
                new TarArchiveOutputStream(new GZIPOutputStream(Files.newOutputStream(file)))) {
            for (String name : List.of(Manifest.NAME, "../outside")) {
                TarArchiveEntry entry = new TarArchiveEntry(name);
                entry.setSize(manifest.length);
                tar.putArchiveEntry(entry);
                tar.write(manifest);
                tar.closeArchiveEntry();
            }
        }

        assertRefused(restore(), "which no backup does");
        assertThat(folder.resolve("outside")).doesNotExist();
    }

    @Test
    void aClockThatIsBehindTheBackupIsRefused() throws IOException {
        backup();
        now.set(now.get().minusSeconds(1));

        assertRefused(restore(), "this machine's clock");
    }

    @Test
    void nothingIsOverwritten() throws IOException {
        byte[] first = backup();

        assertThat(tarn("backup b.tar.gz").err()).contains("exists");
        assertThat(tarn("backup home/inside.tar.gz").err()).contains("outside");
        assertThat(tarn("restore b.tar.gz").err()).contains("is not empty");
        assertThat(file).hasBinaryContent(first);
        assertThat(home.resolve("logs/gateway.log")).exists();
    }

    @Test
    void aRestoreThatWasInterruptedCannotBeStarted() throws IOException {
        Files.createFile(home.resolve("restoring"));

        assertThat(tarn("up").err()).contains("has not finished");
    }

    private byte[] backup() throws IOException {
        assertThat(tarn("backup b.tar.gz").err()).isEmpty();
        return Files.readAllBytes(file);
    }

    private Result restore() {
        environment.put("TARN_HOME", empty.toString());
        return tarn("restore b.tar.gz");
    }

    private void assertRefused(Result result, String cause) {
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err()).contains(cause).hasLineCount(1);
        assertThat(PrivateFiles.list(empty)).isEmpty();
    }
}
