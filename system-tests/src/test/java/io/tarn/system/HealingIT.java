package io.tarn.system;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.system.harness.Fleet;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.Rest;
import io.tarn.system.harness.SharedInstallation;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Pools that mend their own nodes, with simulated faults. */
@ExtendWith(SharedInstallation.class)
class HealingIT {
    private final Installation tarn;

    HealingIT(Installation tarn) {
        this.tarn = tarn;
    }

    @Test
    void aStandbyTakesOverFromANodeThatARebootCannotMendAndTheNodeIsReplaced() {
        Fleet fleet = Fleet.of(tarn, 3);
        PoolClient pool = fleet.pool(2);
        fleet.run("healing set on --standby 1").succeeds();
        String standby =
                until(() -> names(pool, "PAUSED"), paused -> paused.size() == 1).get(0);
        String broken = names(pool, "AVAILABLE").get(0);
        assertThat(pool.node(standby).path("standby").asBoolean()).isTrue();
        String job = pool.submit("sleep", "600");
        pool.await(job, "RUNNING");

        fleet.simulate("fault " + broken + " --accelerator 1 --persistent");

        assertThat(pool.awaitSecondRun(job).at("/nodes/0").asText()).isEqualTo(standby);
        fleet.awaitMachine(broken, "QUARANTINED");
        String spare =
                until(() -> names(pool, "PAUSED"), paused -> paused.size() == 1).get(0);
        assertThat(spare).isNotIn(broken, standby);
        assertThat(pool.operations())
                .allMatch(operation -> operation.path("automatic").asBoolean())
                .map(operation -> operation.path("type").asText())
                .containsExactly("REPLACE", "REBOOT");
        eventually(() -> assertThat(steps(pool))
                .startsWith("STANDBY_KEPT " + standby)
                .containsSubsequence(
                        "ISOLATED " + broken, "REBOOTING " + broken, "REPLACING " + broken, "STANDBY_KEPT " + spare)
                .containsSubsequence("STANDBY_RELEASED " + standby, "REBOOTING " + broken)
                .anyMatch(step -> step.startsWith("HEALED")));
        pool.delete();
    }

    /** The faults come together, so by the time that one pool has healed, the others would have too. */
    @Test
    void inAPoolOfTwoOneFaultIsMendedByARebootAndTwoTogetherTripTheBreaker() {
        Fleet fleet = Fleet.of(tarn, 5);
        PoolClient once = fleet.pool(2);
        PoolClient twice = fleet.pool(2);
        PoolClient unattended = fleet.pool(1);
        List.of(once, twice)
                .forEach(pool -> pool.rest()
                        .send("PATCH", pool.path() + "/healing", Map.of("enabled", true))
                        .ok());
        String single = once.awaitNodes(2).get(0);
        List<String> pair = twice.awaitNodes(2);
        String left = unattended.awaitNodes(1).get(0);

        fleet.simulate("fault " + String.join(" ", pair) + " " + left + " " + single);

        eventually(() -> assertThat(steps(once))
                .containsExactly("ISOLATED " + single, "REBOOTING " + single, "HEALED " + single));
        assertThat(once.awaitNodes(2)).contains(single);
        assertThat(fleet.run("healing get --pool " + twice.name()).succeeds()).containsPattern("Breaker: +tripped");
        assertThat(names(twice, "ABNORMAL")).isEqualTo(pair);
        assertThat(twice.operations()).isEmpty();
        assertThat(unattended.operations()).isEmpty();
        assertThat(unattended.node(left).at("/faults/0/kind").asText()).isEqualTo("DEVICE_FAULT");

        fleet.simulate("revive " + pair.get(0) + " " + left);

        twice.awaitNodes(2);
        unattended.awaitNodes(1);
        eventually(() -> assertThat(steps(twice))
                .containsSubsequence(
                        "BREAKER_TRIPPED", "BREAKER_RESET", "REBOOTING " + pair.get(1), "HEALED " + pair.get(1))
                .doesNotContain("REBOOTING " + pair.get(0)));
    }

    private static List<String> names(PoolClient pool, String state) {
        return Rest.texts(pool.get("/nodes?state=" + state).ok().path("nodes"), "name");
    }

    private static List<String> steps(PoolClient pool) {
        return pool.events("SelfHealing").stream()
                .map(event -> (event.path("newState").asText() + " "
                                + event.path("subject").asText())
                        .strip())
                .toList();
    }
}
