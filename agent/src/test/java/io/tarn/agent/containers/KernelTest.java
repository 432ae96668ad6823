package io.tarn.agent.containers;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KernelTest {
    @ParameterizedTest
    @ValueSource(strings = {"5.12", "5.14.0-427.el9.x86_64", "6.1.0-18-amd64"})
    void aRecentOneWillDo(String release) {
        assertThatNoException().isThrownBy(() -> Containers.checkKernel(release));
    }

    @ParameterizedTest
    @ValueSource(strings = {"4.18.0-553.el8_10.x86_64", "5.4.0", "5.11.22"})
    void anOldOneIsNamed(String release) {
        assertThatThrownBy(() -> Containers.checkKernel(release)).hasMessageContainingAll("Linux 5.12", release);
    }
}
