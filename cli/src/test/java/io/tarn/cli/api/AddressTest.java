package io.tarn.cli.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressTest {
    @ParameterizedTest
    @CsvSource({
        "http://127.0.0.1:8080/,http://127.0.0.1:8080",
        "localhost:8080,http://localhost:8080",
        "[::1]:8080,http://[::1]:8080",
        "Tarn.Example.com,https://tarn.example.com:443"
    })
    void onlyLoopbackIsPlainByDefault(String text, String meant) {
        assertThat(Address.parse(text)).hasToString(meant);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "ftp://host", "http://host/v1", "http://me@host", "host:99999", "two words"})
    void anythingElseIsRefused(String text) {
        assertThatThrownBy(() -> Address.parse(text)).hasMessageContaining("An address looks like");
    }
}
