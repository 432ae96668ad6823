package io.tarn.local.listening;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.local.home.Layout;
import io.tarn.local.home.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ListeningTest {
    @ParameterizedTest
    @CsvSource({
        "Tarn.Example.com,https://tarn.example.com:8443",
        "10.0.0.5:9000,https://10.0.0.5:9000",
        "[fd00::5],https://[fd00::5]:8443",
        "https://head:443/,https://head"
    })
    void anAddressGivesTheUrlThatBrowsersWrite(String address, String url) {
        assertThat(at(address).url()).isEqualTo(url);
    }

    @ParameterizedTest
    @CsvSource({
        "0.0.0.0:8443,--bind 0.0.0.0",
        "[::],--bind 0.0.0.0",
        ":8443,a name or an address",
        "http://head,a name or an address",
        "fd00::5,[fd00::5]",
        "'head,ip:10.0.0.1',a name or an address",
        "head:0,from 1 to 65535",
        "head:70000,from 1 to 65535"
    })
    void aBadAddressIsRefusedWithWhatToWrite(String address, String advice) {
        assertThatThrownBy(() -> at(address)).hasMessageContaining(advice);
    }

    @Test
    void optionsThatDoNotGoTogetherAreRefused() {
        assertThatThrownBy(() -> Listening.of("head", null, 8443, null, null)).hasMessageContaining("--kafka-port");
        assertThatThrownBy(() -> Listening.of("head", null, null, "/chain", null))
                .hasMessageContaining("together");
    }

    @Test
    void aPortThatIsTakenOrMeantForAServerIsRefused() throws IOException {
        try (ServerSocket stranger = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThatThrownBy(() -> at("127.0.0.1:" + stranger.getLocalPort()).checkPorts(new Ports(Map.of())))
                    .hasMessageContaining("cannot be listened on");
        }
        assertThatThrownBy(() -> at("127.0.0.1:8080").checkPorts(new Ports(Map.of("gateway", 8080))))
                .hasMessageContaining("gateway has on loopback");
    }

    @Test
    void itIsRememberedUntilItIsForgotten(@TempDir Path folder) {
        Layout home = new Layout(folder);
        Listening listening = Listening.of("head", "0.0.0.0", 9093, null, null);

        listening.write(home);
        assertThat(Listening.read(home)).contains(listening);

        Listening.forget(home);
        assertThat(Listening.read(home)).isEmpty();
    }

    private static Listening at(String address) {
        return Listening.of(address, null, null, null, null);
    }
}
