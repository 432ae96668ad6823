package io.tarn.agent.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.agent.AgentException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterAccessTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                                                      | kubeconfig
            'token: "hush'                                                          | not a valid kubeconfig
            kind: Config;contexts: [{name: a, context: {cluster: b}}]               | no current context
            kind: Config;current-context: z;contexts: [{name: a}]                   | no context
            kind: Config;current-context: a;contexts: [{name: a, context: {}}]      | names no cluster
            """)
    void aKubeconfigThatNamesNoServerIsRefusedAndNoDefaultIsTried(String text, String cause) throws IOException {
        Path file = Files.writeString(folder.resolve("kubeconfig"), text.replace(';', '\n'));

        assertThatThrownBy(() -> ClusterAccess.ofKubeconfig(file, null))
                .isInstanceOf(AgentException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("hush");
    }

    @Test
    void aContextThatIsNamedGoesBeforeTheCurrentOne() throws IOException {
        Path file = Files.writeString(folder.resolve("kubeconfig"), """
                kind: Config
                current-context: a
                contexts: [{name: a, context: {cluster: a}}, {name: b, context: {cluster: b}}]
                clusters:
                - {name: a, cluster: {server: "https://127.0.0.1:1"}}
                - {name: b, cluster: {server: "https://127.0.0.1:2"}}
                """);

        assertThat(ClusterAccess.ofKubeconfig(file, "b").server()).isEqualTo("https://127.0.0.1:2");
    }

    @Test
    void aPodsTokenIsReadAfreshEachTime() throws IOException {
        Map<String, String> environment = Map.of("KUBERNETES_SERVICE_HOST", "::1", "KUBERNETES_SERVICE_PORT", "1");
        assertThatThrownBy(() -> ClusterAccess.ofPod(environment, folder)).hasMessageContaining("give --kubeconfig");

        Files.writeString(folder.resolve("token"), "first");
        ClusterAccess access = ClusterAccess.ofPod(environment, folder);
        Files.writeString(folder.resolve("token"), "second\n");

        assertThat(access.server()).isEqualTo("https://[::1]:1");
        assertThat(access.config().getOauthTokenProvider().getToken()).isEqualTo("second");
    }
}
