package io.tarn.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.Machine;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolResource;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PoolPlanTest {
    private static final Machine SPARE = Machine.newBuilder()
            .setFlavor("local")
            .setState(Machine.State.SPARE)
            .build();

    @Test
    void aMissingPoolIsMadeAndThenWaitedFor() {
        assertThat(PoolPlan.decide(SPARE, Optional.empty(), false)).isEqualTo(PoolPlan.CREATE);
        assertThat(PoolPlan.decide(SPARE, pool(Pool.State.CREATING, "local"), false))
                .isEqualTo(PoolPlan.AWAIT_JOINING);
        assertThat(PoolPlan.decide(in("local"), pool(Pool.State.RUNNING, "local"), false))
                .isEqualTo(PoolPlan.USE);
    }

    @Test
    void aDeletionIsWaitedForUntilTheMachineIsSpare() {
        assertThat(PoolPlan.decide(in("local"), pool(Pool.State.DELETING, "local"), false))
                .isEqualTo(PoolPlan.AWAIT_DELETION);
        assertThat(PoolPlan.decide(in("local"), Optional.empty(), false)).isEqualTo(PoolPlan.AWAIT_DELETION);
    }

    @Test
    void aMovedMachineGetsOneSeatUnlessItServesElsewhere() {
        assertThat(PoolPlan.decide(SPARE, pool(Pool.State.ABNORMAL, "local"), true))
                .isEqualTo(PoolPlan.GROW);
        assertThat(PoolPlan.decide(SPARE, pool(Pool.State.CREATING, "local"), true))
                .isEqualTo(PoolPlan.AWAIT_JOINING);
        assertThat(PoolPlan.decide(in("other"), pool(Pool.State.ABNORMAL, "local"), true))
                .isEqualTo(PoolPlan.LEAVE_ALONE);
    }

    @Test
    void whatTheUserArrangedIsLeftAlone() {
        assertThat(PoolPlan.decide(in("other"), Optional.empty(), false)).isEqualTo(PoolPlan.LEAVE_ALONE);
        assertThat(PoolPlan.decide(SPARE, pool(Pool.State.CREATING, "simulated"), false))
                .isEqualTo(PoolPlan.LEAVE_ALONE);
        assertThat(PoolPlan.decide(SPARE, pool(Pool.State.RUNNING, "local"), false))
                .isEqualTo(PoolPlan.LEAVE_ALONE);
    }

    private static Machine in(String pool) {
        return SPARE.toBuilder()
                .setState(Machine.State.IN_POOL)
                .setProject("default")
                .setPool(pool)
                .build();
    }

    private static Optional<Pool> pool(Pool.State state, String flavor) {
        return Optional.of(Pool.newBuilder()
                .setState(state)
                .addResources(PoolResource.newBuilder().setFlavor(flavor).setCount(1))
                .build());
    }
}
