package io.tarn.gateway.sessions;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullAndEmptySource;
import org.junit.jupiter.params.provider.ValueSource;

class DestinationsTest {
    @ParameterizedTest
    @ValueSource(strings = {"/", "/projects/lab/pools?tag=a%20b&url=http://x//y|z#top"})
    void aLocalPathIsKept(String next) {
        assertThat(Destinations.local(next)).isEqualTo(next);
    }

    @ParameterizedTest
    @NullAndEmptySource
    @ValueSource(
            strings = {
                "http://a/",
                "//a",
                "/\\a",
                "/\t/a",
                "/a\r\nSet-Cookie: b",
                "@a",
                "javascript:1",
                "/session/signIn"
            })
    void anythingElseIsTheFirstPage(String next) {
        assertThat(Destinations.local(next)).isEqualTo("/");
    }

    @Test
    void whatIsTooLongForACookieLosesItsQueryFirst() {
        assertThat(Destinations.local("/projects/lab?" + "x".repeat(2_000))).isEqualTo("/projects/lab");
        assertThat(Destinations.local("/" + "x".repeat(2_000))).isEqualTo("/");
    }
}
