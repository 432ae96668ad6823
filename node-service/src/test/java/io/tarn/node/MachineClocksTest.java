package io.tarn.node;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.kit.events.SkewedMachines;
import io.tarn.kit.testing.RealServers;
import jakarta.inject.Inject;
import java.util.List;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(RealServers.class)
class MachineClocksTest extends PoolFixture {
    @Inject
    SkewedMachines clocks;

    @Test
    void aMachineIsNamedUntilItsClockIsRight() {
        String node = pool.grow(1).get(0);
        FakeMachine machine = requireNonNull(pool.machines.get(node));

        machine.measure(clock.instant().minusSeconds(3_600));
        assertThat(until(() -> skewsOf(node), skews -> !skews.isEmpty()).get(0)).isLessThanOrEqualTo(-3_600);

        eventually(() -> {
            machine.measure(clock.instant());
            assertThat(skewsOf(node)).isEmpty();
        });
    }

    private List<Long> skewsOf(String node) {
        return clocks.list().await().indefinitely().stream()
                .filter(skew -> skew.getMachine().equals(node))
                .map(skew -> skew.getSkew().getSeconds())
                .toList();
    }
}
