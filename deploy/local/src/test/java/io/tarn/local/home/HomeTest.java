package io.tarn.local.home;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HomeTest {
    @TempDir
    Path folder;

    @Test
    void aSecretIsMadeOnceAndKeptPrivate() throws IOException {
        Layout home = new Layout(folder);

        assertThat(home.secret("a")).isEqualTo(new Layout(folder).secret("a")).isNotEqualTo(home.secret("b"));
        assertThat(Files.getPosixFilePermissions(home.secretFile("a")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void aLaterLayoutIsRefused() throws IOException {
        Files.writeString(folder.resolve("layout-version"), "2\n");

        assertThatThrownBy(new Layout(folder)::open).hasMessageContaining("layout version 2");
    }

    @Test
    void aStagedCopyIsUntouchedByARebuildUntilItIsStagedAgain() throws IOException {
        Path jar = Files.createDirectories(folder.resolve("target/lib")).resolve("a.jar");
        Files.writeString(jar, "old");
        Stage stage = new Stage(folder.resolve("programs"));
        Path old = stage.copy("service", folder.resolve("target"));
        assertThat(stage.copy("service", folder.resolve("target"))).isEqualTo(old);

        Files.writeString(jar, "rebuilt");
        assertThat(old.resolve("lib/a.jar")).hasContent("old");

        assertThat(stage.copy("service", folder.resolve("target")).resolve("lib/a.jar"))
                .hasContent("rebuilt");
        assertThat(old).doesNotExist();
    }
}
