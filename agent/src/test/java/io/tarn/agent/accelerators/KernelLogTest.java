package io.tarn.agent.accelerators;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.tarn.agent.host.Programs;
import io.tarn.agent.keeper.Scripts;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KernelLogTest {
    private static final Instant BOOT = Instant.parse("2026-03-05T10:00:00Z");
    private static final Instant NOW = BOOT.plusSeconds(9000);
    private static final String XID = "NVRM: Xid (PCI:0000:3b:00): ";

    @TempDir
    Path folder;

    @Test
    void aFileIsDatedByItsLinesAndHasNothingOfEarlierBoots() throws Exception {
        String local = DateTimeFormatter.ofPattern("MMM ppd HH:mm:ss", Locale.ENGLISH)
                .format(BOOT.plusSeconds(120).atZone(ZoneId.systemDefault()));
        Path file = Files.writeString(folder.resolve("log"), """
                2026-03-05T09:59:00.123456+00:00 host kernel: [99.0] NVRM: Xid (PCI:0000:3b:00): 48, of the last boot
                2026-03-05T11:01:00+0100 host kernel: NVRM: Xid (PCI:0000:3b:00 GPU-I:05): 79, pid=1
                LOCAL host kernel: [  120.0] NVRM: Xid (0000:3b:00): 13, Channel 1
                [  180.000001] NVRM: Xid (PCI:0000:3b:00): 31, pid=2
                """.replace("LOCAL", local));
        Files.setLastModifiedTime(file, FileTime.from(BOOT.plusSeconds(200)));

        assertThat(log(file).news())
                .extracting(Xid::code, Xid::time)
                .containsExactly(
                        tuple(79, BOOT.plusSeconds(60)),
                        tuple(13, BOOT.plusSeconds(120)),
                        tuple(31, BOOT.plusSeconds(200)));
    }

    @Test
    void aFileIsFollowedByWholeLinesAndThroughItsRotation() throws Exception {
        Path file = Files.writeString(folder.resolve("log"), XID + "7");
        KernelLog log = log(file);
        assertThat(log.news()).isEmpty();

        Files.writeString(file, "9, pid=1\n", APPEND);
        assertThat(log.news()).extracting(Xid::code, Xid::time).containsExactly(tuple(79, NOW));
        assertThat(log.news()).isEmpty();

        Files.move(file, folder.resolve("log.1"));
        assertThatThrownBy(log::news).isInstanceOf(IOException.class);
        Files.writeString(file, XID + "48, a line that is longer than the last file was\n");
        assertThat(log.news()).map(Xid::code).containsExactly(48);
    }

    @Test
    void wordsThatAJobChoseAreNoXid() throws Exception {
        KernelLog log = log(Files.writeString(
                folder.resolve("log"),
                "2026-03-05T11:00:00Z host kernel: a[1]: segfault in kernel: " + XID + "79, .so\n"
                        + "2026-03-05T11:00:00Z host job[7]: kernel: " + XID + "79, pid=1\n"));

        assertThat(log.news()).isEmpty();
    }

    @Test
    void theDeviceIsReadWithNoWaitAndEachOfTheKernelsRecordsOnce() throws Exception {
        Path pipe = folder.resolve("kmsg");
        assertThat(Programs.output("mkfifo", pipe.toString())).isPresent();
        KernelLog log = log(pipe);
        String first = "4,10,5000000,-;" + XID + "79, pid=1\n SUBSYSTEM=pci\n6,11,6000000,-;eth0 is up\n";

        try (RandomAccessFile kernel = new RandomAccessFile(pipe.toFile(), "rw")) {
            kernel.write(first.getBytes(UTF_8));
            assertThat(log.news()).extracting(Xid::code, Xid::time).containsExactly(tuple(79, BOOT.plusSeconds(5)));

            kernel.write(
                    (first + "12,12,7000000,-;" + XID + "64, a program's\n4,13,8000000,-,caller=T1;" + XID + "48, x\n")
                            .getBytes(UTF_8));
            assertThat(log.news()).extracting(Xid::code, Xid::time).containsExactly(tuple(48, NOW));
        }
    }

    @Test
    void whatCannotBeReadSaysWhy() {
        assertThatThrownBy(() -> log(folder).news()).hasMessage("Is a directory");
    }

    private KernelLog log(Path path) throws IOException {
        return new KernelLog(path, Scripts.install(folder), InstantSource.fixed(NOW), BOOT);
    }
}
