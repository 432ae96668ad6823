package io.tarn.node.machines;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.agent.v1.Host;
import io.tarn.api.v1.Enforcement;
import org.junit.jupiter.api.Test;

class EnforcementsTest {
    @Test
    void anAgentIsTakenAtItsWord() {
        Enforcement told = Enforcement.newBuilder()
                .setMemory(true)
                .setMessage("Only memory.")
                .build();

        assertThat(Enforcements.of(Host.newBuilder().setEnforcement(told).build()))
                .isEqualTo(told);
    }

    @Test
    void oneThatSaysNothingEnforcesNothing() {
        assertThat(Enforcements.of(Host.getDefaultInstance()))
                .isEqualTo(Enforcement.newBuilder()
                        .setMessage("CPU and memory limits are not enforced: its agent predates them.")
                        .build());
        assertThat(Enforcements.of(Host.newBuilder().setSimulated(true).build()).getMessage())
                .endsWith("simulated.");
    }
}
