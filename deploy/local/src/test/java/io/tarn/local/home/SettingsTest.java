package io.tarn.local.home;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.file.attribute.PosixFilePermission.OWNER_READ;
import static java.nio.file.attribute.PosixFilePermission.OWNER_WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsTest {
    @Test
    void anUntidyFileReadsAsTheCleanOne() {
        String untidy = "\uFEFF# a comment\r\n\r\n  tarn_a = one two  \r\nexport TARN_B=\"x=#1\"\r\n";

        assertThat(Settings.parse(untidy, "file", Map.of()).values())
                .isEqualTo(Map.of("TARN_A", "one two", "TARN_B", "x=#1"));
    }

    @Test
    void aCommentStartsAtAHashAfterASpaceOutsideQuotes() {
        String text = """
                TARN_A=one two  # a "comment"
                TARN_B='x # y' # it's quoted
                TARN_C=#1#2
                TARN_D= # unset
                TARN_E=required password="x #y"; # JAAS
                """;

        assertThat(Settings.parse(text, "file", Map.of()).values())
                .isEqualTo(Map.of(
                        "TARN_A",
                        "one two",
                        "TARN_B",
                        "x # y",
                        "TARN_C",
                        "#1#2",
                        "TARN_E",
                        "required password=\"x #y\";"));
    }

    @Test
    void whatWouldBeMisreadIsRefusedWithItsCause(@TempDir Path folder) throws IOException {
        Map.of("TARN_A=\"open", "quote", "TARN_A=\u201Ccurly\u201D", "quote", "TARN_A=a\u00A0b", "no-break space")
                .forEach((line, cause) -> assertThatThrownBy(() -> Settings.parse(line, "file", Map.of()))
                        .hasMessageContainingAll("Line 1 of file", cause));

        Layout home = new Layout(folder);
        Files.writeString(home.settings(), "TARN_A=1", UTF_16);
        assertThatThrownBy(() -> Settings.read(home, Map.of())).hasMessageContaining("is not UTF-8");
    }

    @Test
    void theEnvironmentOverridesTheFileAndCanUnsetIt() {
        Map<String, String> environment = Map.of("TARN_A", "shell", "TARN_B", "", "PATH", "/bin");

        assertThat(Settings.parse("TARN_A=file\nTARN_B=file", "file", environment)
                        .values())
                .isEqualTo(Map.of("TARN_A", "shell"));
    }

    @Test
    void theFileIsMadeAndKeptForItsOwnerAlone(@TempDir Path folder) throws IOException {
        Layout home = new Layout(folder);
        assertThat(Settings.read(home, Map.of()).values()).isEmpty();
        assertThat(Files.getPosixFilePermissions(home.settings())).containsOnly(OWNER_READ, OWNER_WRITE);

        Files.writeString(home.settings(), "TARN_A=secret");
        Files.setPosixFilePermissions(home.settings(), PosixFilePermissions.fromString("rw-rw-r--"));

        assertThat(Settings.read(home, Map.of()).get("TARN_A")).contains("secret");
        assertThat(Files.getPosixFilePermissions(home.settings())).containsOnly(OWNER_READ, OWNER_WRITE);
    }

    @Test
    void aBadLineIsNamedButNotShown() {
        assertThatThrownBy(() -> Settings.parse("TARN_A=1\n\nPASSWORD secret", "settings.env", Map.of()))
                .hasMessage("Line 3 of settings.env is not of the form TARN_NAME=value.");
    }

    @Test
    void jvmOptionsAreNamedAfterTheirProcess() {
        Settings settings = new Settings(Map.of("TARN_JVM_OPTIONS_JOB_SERVICE", " -Xmx1g  -Da=b "));

        assertThat(settings.jvmOptions("job-service")).containsExactly("-Xmx1g", "-Da=b");
        assertThat(settings.jvmOptions("gateway")).isEmpty();
    }
}
