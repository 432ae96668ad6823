package io.tarn.cli.tunnels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PortPairTest {
    @ParameterizedTest
    @CsvSource({"8888,8888,8888", "16006:6006,16006,6006", ":8888,0,8888", "0:65535,0,65535"})
    void theLocalPortIsTheJobsUnlessAnotherIsNamed(String text, int local, int remote) {
        assertThat(new PortPair.Converter().convert(text)).isEqualTo(new PortPair(local, remote));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "0", "65536", "70000:80", "80:", "-1", "http", "8888:localhost:8888"})
    void anythingElseIsRefused(String text) {
        assertThatThrownBy(() -> new PortPair.Converter().convert(text)).hasMessageContaining("LOCAL:PORT");
    }
}
