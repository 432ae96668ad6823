package io.tarn.gateway.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OriginsTest {
    @ParameterizedTest
    @CsvSource({
        "' HTTPS://Tarn.Example:443/ ', https://tarn.example",
        "http://localhost:443, http://localhost:443",
        "http://[::1]:8080, http://[::1]:8080"
    })
    void anOriginIsWrittenAsABrowserSendsIt(String text, String origin) {
        assertThat(Origins.parse("TARN_X", text)).isEqualTo(origin);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"*", "null", "a.example", "https://*.example", "http://a/app", "http://a:70000", "http://me@a"})
    void anythingElseIsRefusedByName(String text) {
        assertThatThrownBy(() -> Origins.parse("TARN_X", text))
                .hasMessageStartingWith("TARN_X has '" + text + "', which is not an origin.");
    }
}
