package io.tarn.agent.containers;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KernelTest {
    @ParameterizedTest
    @CsvSource({
        "5.12, true",
        "5.14.0-427.el9.x86_64, true",
        "6.1.0-18-amd64, true",
        "4.18.0-553.el8_10.x86_64, false",
        "5.4.0, false",
        "5.11.22, false"
    })
    void theKeeperMountsFromLinux512(String release, boolean can) {
        assertThat(ContainerOptions.NONE.withKernel(release).canMountLater()).isEqualTo(can);
    }
}
