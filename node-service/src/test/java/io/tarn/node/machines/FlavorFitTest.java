package io.tarn.node.machines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.agent.v1.Host;
import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.Size;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlavorFitTest {
    private final Flavor small =
            FlavorFit.choose(host(4, 15.6).build(), "small", List.of()).orThrow();

    @ParameterizedTest
    @CsvSource({"0.5,1", "7.7,8", "15.6,16", "23.4,24", "33,33", "62.7,64", "187.5,192", "503.5,512", "1007.5,1024"})
    void nominalMemoryIsWhatTheMachineIsSoldWith(double measuredGib, long nominalGib) {
        assertThat(FlavorFit.nominal(host(1, measuredGib).getSize()).getMemoryBytes())
                .isEqualTo(nominalGib << 30);
    }

    @Test
    void aMachineGetsTheFlavorThatItFitsOrANewOne() {
        assertThat(FlavorFit.choose(host(4, 15.3).build(), "", List.of(small)).orThrow())
                .isEqualTo(small);
        assertThat(FlavorFit.choose(host(12, 62.7).build(), "", List.of(small))
                        .orThrow()
                        .getName())
                .isEqualTo("cpu-12c-64g");
        assertThat(FlavorFit.choose(host(4, 15.6).setSimulated(true).build(), "", List.of(small))
                        .orThrow()
                        .getName())
                .isEqualTo("sim-cpu-4c-16g");
    }

    @Test
    void aFlavorThatIsAskedForTakesAnySizeButNotASimulatedMachineAmongRealOnes() {
        assertThat(FlavorFit.choose(host(12, 64).build(), "small", List.of(small))
                        .orThrow())
                .isEqualTo(small);
        assertThatThrownBy(() -> FlavorFit.choose(host(4, 16).setSimulated(true).build(), "small", List.of(small))
                        .orThrow())
                .hasMessageContaining("is for real machines");
    }

    private static Host.Builder host(int cpus, double gib) {
        return Host.newBuilder()
                .setSize(Size.newBuilder()
                        .setArchitecture("x86_64")
                        .setCpuMillis(cpus * 1000)
                        .setMemoryBytes((long) (gib * (1L << 30))));
    }
}
