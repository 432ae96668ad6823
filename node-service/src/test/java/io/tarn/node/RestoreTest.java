package io.tarn.node;

import static io.tarn.kit.testing.Patience.eventually;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.events.v1.RunAssigned;
import io.tarn.events.v1.RunEnded;
import io.tarn.kit.api.Trace;
import io.tarn.kit.events.Event;
import io.tarn.kit.restore.AfterRestore;
import io.tarn.kit.restore.Restore;
import io.tarn.kit.restore.Restores;
import io.tarn.kit.testing.RealServers;
import io.tarn.kit.testing.ServiceProbe;
import jakarta.inject.Inject;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(RealServers.class)
class RestoreTest extends PoolFixture {
    @Inject
    Restores restores;

    @Inject
    AfterRestore step;

    @Test
    void aRunThatHadNotStartedInTheBackupGoesToNoAgent() {
        String node = pool.grow(1).get(0);
        FakeMachine machine = requireNonNull(pool.machines.get(node));
        String started = pool.run(node, 100);
        machine.disconnect();
        String stored = pool.assign(node, 100);
        eventually(() -> assertThat(pool.node(node).getJobIdsList()).contains(stored));

        restores.apply(new Restore(clock.instant()), step);
        RunAssigned first = pool.heard(RunAssigned.getDefaultInstance()).get(0);
        RunAssigned onItsWay = first.toBuilder()
                .setSpec(first.getSpec().toBuilder().setJobId(stored + "b").setRunId(stored + "b"))
                .build();
        ServiceProbe.of(url)
                .tell(Event.of(pool.id, onItsWay, Trace.start(), clock.instant().minusSeconds(60)));

        assertThat(pool.awaitEnd(stored)).isEqualTo(RunEnded.Cause.REFUSED);
        assertThat(pool.awaitEnd(stored + "b")).isEqualTo(RunEnded.Cause.REFUSED);
        machine.connect();
        String later = pool.run(node, 100);
        assertThat(machine.runs).containsExactlyInAnyOrder(started, later);
    }
}
