package io.tarn.local.processes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tarn.local.home.Layout;
import io.tarn.local.home.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClassArchivesTest {
    private final Layout home;
    private final ClassArchives archives;
    private final Path jar;
    private final Path archive;

    ClassArchivesTest(@TempDir Path folder) throws IOException {
        home = new Layout(Files.createDirectory(folder.resolve("a home")));
        archives = ClassArchives.of(home, new Settings(Map.of()));
        archive = home.programs().resolve("classes/greeter.jsa");
        jar = folder.resolve("greeter.jar");
        String entry = Greeter.class.getName().replace('.', '/') + ".class";
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
                InputStream in = Greeter.class.getResourceAsStream("/" + entry)) {
            out.putNextEntry(new JarEntry(entry));
            in.transferTo(out);
        }
    }

    public static final class Greeter {
        private Greeter() {}

        public static void main(String[] arguments) {
            System.out.println("Hello");
        }
    }

    @Test
    void aProcessThatHasServedStartsFromItsArchiveUntilTheBuildChanges() throws Exception {
        record();
        assertThat(startsFromArchive()).isTrue();

        Files.setLastModifiedTime(jar, FileTime.fromMillis(0));

        assertThat(startsFromArchive()).isFalse();
        archives.noteServing("greeter");
        assertThat(startsFromArchive()).isTrue();
    }

    @Test
    void aDamagedArchiveIsRecordedAgain() throws Exception {
        record();
        byte[] whole = Files.readAllBytes(archive);
        byte[] overwritten = whole.clone();
        Arrays.fill(overwritten, whole.length / 4, whole.length / 2, (byte) 1);

        for (byte[] damaged :
                List.of(new byte[0], new byte[whole.length], Arrays.copyOf(whole, whole.length / 2), overwritten)) {
            Files.deleteIfExists(archive);
            Files.write(archive, damaged);
            archives.noteServing("greeter");

            assertThat(archives.applyTo("greeter", greeter()).command())
                    .contains("-XX:ArchiveClassesAtExit=" + archive);
            assertThat(archive).doesNotExist();
        }
    }

    @Test
    void theArchiveOfAProcessThatNeverServedIsNotUsed() throws Exception {
        assertThat(startsFromArchive()).isFalse();
        assertThat(startsFromArchive()).isFalse();
    }

    @Test
    void whatCannotRecordIsLaunchedAsItIs() throws InterruptedException {
        for (Launch launch : List.of(
                new Launch(List.of("sh", "-c", "true"), Map.of(), home.root()),
                greeter("-XX:StartFlightRecording"),
                new Launch(greeter().command(), Map.of("_JAVA_OPTIONS", "-Xshare:off"), home.root()))) {
            assertThat(archives.applyTo("greeter", launch)).isEqualTo(launch);
        }
    }

    @Test
    void aSettingTurnsItOff() throws InterruptedException {
        assertThat(withSetting("off").applyTo("greeter", greeter())).isEqualTo(greeter());
        assertThatThrownBy(() -> withSetting("no"))
                .hasMessage("TARN_LOCAL_CLASS_SHARING is 'on' or 'off', and not 'no'.");
    }

    private ClassArchives withSetting(String value) {
        return ClassArchives.of(home, new Settings(Map.of("TARN_LOCAL_CLASS_SHARING", value)));
    }

    private void record() throws Exception {
        assumeTrue(System.getProperty("java.vm.info").contains("sharing"), "This JDK has no archive to build on");
        assertThat(startsFromArchive()).isFalse();
        archives.noteServing("greeter");
    }

    private boolean startsFromArchive() throws IOException, InterruptedException {
        Path log = Files.createTempFile(home.root(), "greeter", ".log");
        archives.applyTo("greeter", greeter("-Xlog:class+load")).complete("Greeting", Path.of("/dev/null"), log);
        String output = Files.readString(log);
        assertThat(output).contains("Hello");
        return output.contains(Greeter.class.getName() + " source: shared objects file");
    }

    private Launch greeter(String... options) {
        return Jvm.withHeap(32)
                .quickToStart()
                .with(List.of(options))
                .launch(List.of("-cp", jar.toString(), Greeter.class.getName()), Map.of(), home.root());
    }
}
