package io.tarn.node.health;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.agent.v1.Health;
import io.tarn.api.v1.Accelerator;
import io.tarn.api.v1.Fault;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DevicesTest {
    @ParameterizedTest
    @CsvSource({"a b c, a c, b", "a b, a x, ''", "a b c, x, b c", "a, a b, ''"})
    void aMachineMissesAsManyAsItHasFewer(String before, String now, String missing) {
        assertThat(Devices.missing(accelerators(before), accelerators(now)).stream()
                        .map(Accelerator::getUuid)
                        .collect(joining(" ")))
                .isEqualTo(missing);
    }

    @Test
    void aMissingAcceleratorThatIsOutOfServiceIsNoFaultOfTheNode() {
        List<Accelerator> missing = Devices.missing(accelerators("a b"), accelerators("b"));
        List<Fault> faults = Faults.ofMachine(false, false, missing, Health.getDefaultInstance());

        assertThat(Faults.ofNode(faults, List.of("b"), false))
                .map(Fault::getKind)
                .containsExactly(Fault.Kind.DEVICE_MISSING);
        assertThat(Faults.ofNode(faults, List.of("a"), false)).isEmpty();
    }

    private static List<Accelerator> accelerators(String uuids) {
        return Stream.of(uuids.split(" "))
                .map(uuid -> Accelerator.newBuilder().setUuid(uuid).build())
                .toList();
    }
}
