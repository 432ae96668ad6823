package io.tarn.local.home;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class SettingsTest {
    @Test
    void anUntidyFileReadsAsTheCleanOne() {
        String untidy = "\uFEFF# a comment\r\n\r\n  tarn_a = one two  \r\nexport TARN_B=\"x=#1\"\r\n";

        assertThat(Settings.parse(untidy, "file", Map.of()).values())
                .isEqualTo(Map.of("TARN_A", "one two", "TARN_B", "x=#1"));
    }

    @Test
    void theEnvironmentOverridesTheFileAndCanUnsetIt() {
        Map<String, String> environment = Map.of("TARN_A", "shell", "TARN_B", "", "PATH", "/bin");

        assertThat(Settings.parse("TARN_A=file\nTARN_B=file", "file", environment)
                        .values())
                .isEqualTo(Map.of("TARN_A", "shell"));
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
