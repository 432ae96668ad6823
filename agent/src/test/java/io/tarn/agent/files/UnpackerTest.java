package io.tarn.agent.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.tarn.agent.Archive;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnpackerTest {
    @TempDir
    Path folder;

    private int unpacked;

    @Test
    void keepsModesAndLinksButNoSetuidBit() throws IOException {
        Path root = unpack(new Archive()
                .file("./", 0755, "")
                .file("./bin/tool", 04750, "text")
                .symlink("deep/link", "../bin/tool")
                .hardLink("again", "bin/tool"));

        assertThat((int) Files.getAttribute(root.resolve("bin/tool"), "unix:mode") & 07777)
                .isEqualTo(0750);
        assertThat(Files.readSymbolicLink(root.resolve("deep/link"))).hasToString("../bin/tool");
        assertThat(root.resolve("again")).hasContent("text");
    }

    @Test
    void writesNothingOutsideItsFolder() throws IOException {
        Path outside = Files.createDirectory(folder.resolve("outside"));
        Path file = Files.writeString(outside.resolve("file"), "kept");
        Map<Archive, String> refused = Map.of(
                new Archive().file("../outside/file", 0644, "x"), "leads out",
                new Archive().file(file.toString(), 0644, "x"), "leads out",
                new Archive().symlink("link", outside.toString()).file("link/file", 0644, "x"), "through a link",
                new Archive().symlink("link", outside.toString()).file("link/", 0777, ""), "through a link",
                new Archive().hardLink("hard", file.toString()), "leads out",
                new Archive().symlink("link", file.toString()).hardLink("hard", "link"), "hard link",
                new Archive().symlink(".", outside.toString()), "both a folder and a file");

        refused.forEach((archive, why) ->
                assertThatIOException().isThrownBy(() -> unpack(archive)).withMessageContaining(why));
        unpack(new Archive().symlink("link", file.toString()).file("link", 0644, "x"));

        assertThat(file).hasContent("kept");
    }

    @Test
    void stopsAtItsLimits() throws IOException {
        Map<Archive, String> refused = Map.of(
                new Archive().file("a", 0644, "x".repeat(600)).file("b", 0644, "x".repeat(425)), "more than 1Ki",
                new Archive().file("a/".repeat(10) + "file", 0644, ""), "more than 10 files",
                new Archive().comment("a".repeat(2 << 20)), "headers is too long");

        refused.forEach((archive, why) ->
                assertThatIOException().isThrownBy(() -> unpack(archive)).withMessageContaining(why));
        assertThat(unpack(new Archive().file("a", 0644, "x".repeat(1024))).resolve("a"))
                .hasSize(1024);
    }

    @Test
    void saysThatAnArchiveIsCutShort() throws IOException {
        byte[] whole = new Archive().file("a", 0644, "text").bytes();

        for (int length : List.of(3, 10, 30)) {
            assertThatIOException()
                    .isThrownBy(() -> unpack(Arrays.copyOf(whole, length)))
                    .withMessage("it is cut short");
        }
    }

    private Path unpack(Archive archive) throws IOException {
        return unpack(archive.bytes());
    }

    private Path unpack(byte[] archive) throws IOException {
        Path root = folder.resolve("run-" + unpacked++);
        new Unpacker(root, null, new Unpacker.Limits(1024, 10)).unpack(new ByteArrayInputStream(archive));
        return root;
    }
}
