package io.tarn.node.machines;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MachineNamesTest {
    @ParameterizedTest
    @CsvSource({"GPU_07.Lab,gpu-07.lab", "../a b/,a-b", "节点,machine", "'',machine"})
    void aHostsNameIsMadePlain(String host, String name) {
        assertThat(MachineNames.from(host)).isEqualTo(name);
    }

    @Test
    void aTakenNameGetsTheFirstFreeNumber() {
        assertThat(MachineNames.unused("gpu", Set.of("gpu", "gpu-2", "gpu-4"))).isEqualTo("gpu-3");
    }
}
