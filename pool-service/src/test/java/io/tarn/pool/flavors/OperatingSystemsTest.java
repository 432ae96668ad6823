package io.tarn.pool.flavors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OperatingSystemsTest {
    @Test
    void aNameHasUpToAHundredPrintableCharacters() {
        List<String> names = List.of("Ubuntu 24.04 (LTS); $HOME", "9", "麒麟 V10", "x".repeat(100));

        assertThat(OperatingSystems.checked(names)).isEqualTo(names);
        assertThatThrownBy(() -> OperatingSystems.checked(List.of("x".repeat(101))))
                .hasMessageContaining("1 to 100");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "--force", " Ubuntu", "../x", "Ubuntu\n", "Ub\tuntu", "Ubuntu\033[2J"})
    void aNameIsNeverAnOptionAndHoldsNoControlCharacter(String name) {
        assertThatThrownBy(() -> OperatingSystems.checked(List.of(name))).hasMessageContaining("printable");
    }

    @Test
    void aListHasUpToTwentyAndNoneTwice() {
        assertThatThrownBy(() -> OperatingSystems.checked(List.of("a", "a"))).hasMessageContaining("twice");
        assertThatThrownBy(() -> OperatingSystems.checked(
                        IntStream.range(0, 21).mapToObj(Integer::toString).toList()))
                .hasMessageContaining("20");
    }
}
