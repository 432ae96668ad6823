package io.tarn.pool;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.quarkus.runtime.StartupEvent;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.Billing;
import io.tarn.api.v1.Charge;
import io.tarn.api.v1.FlavorServiceGrpc;
import io.tarn.api.v1.LockNodesRequest;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.Seat;
import io.tarn.api.v1.UpdateFlavorRequest;
import io.tarn.events.v1.FlavorChanged;
import io.tarn.events.v1.NodeChanged;
import io.tarn.events.v1.SeatChanged;
import io.tarn.kit.api.Trace;
import io.tarn.kit.events.Event;
import io.tarn.kit.testing.RealServers;
import io.tarn.pool.flavors.Flavors;
import jakarta.enterprise.inject.spi.CDI;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What pool-service owes to node operations, and makes of them. */
@QuarkusTest
@QuarkusTestResource(RealServers.class)
class NodeLifecycleTest extends RentalFixture {
    @Test
    void aReplacementKeepsTheSeatItsLockAndItsMeterAndTheSwapIsFree() {
        rental.create(1, Billing.newBuilder());
        String seat = rental.fill(start).get(0);
        rental.pools.lockNodes(LockNodesRequest.newBuilder()
                .setProject(rental.project)
                .setPool(Rental.POOL)
                .addNodes(seat)
                .build());

        rental.probe.tell(rental.nodeEvent(seat, Node.State.DRAINING, start.plusSeconds(100)));
        rental.probe.tell(rental.nodeEvent(seat, Node.State.REPLACING, start.plusSeconds(200)));
        Pool meanwhile = until(rental::pool, pool -> pool.getState() == Pool.State.ABNORMAL);
        assertThat(meanwhile.getMessage()).isEqualTo("No node is available: 0 abnormal, 1 in maintenance.");

        NodeChanged successor = NodeChanged.newBuilder()
                .setSeatId(seat)
                .setName("successor")
                .setState(Node.State.AVAILABLE)
                .setReplacedNodeId("old")
                .build();
        rental.probe.tell(Event.of(rental.poolId, successor, Trace.start(), start.plusSeconds(500)));
        until(rental::pool, pool -> pool.getState() == Pool.State.RUNNING);
        assertThat(rental.seats())
                .map(Seat::getId, Seat::getNode, Seat::getLocked)
                .containsExactly(tuple(seat, "successor", true));

        calendar.goTo("2025-01-01T11:05:00Z");
        eventually(() -> assertThat(rental.charges()).map(Charge::getAmount).containsExactly("1.50000000"));
    }

    @Test
    void aClosingSeatSaysWhoAsked() {
        rental.create(3, Billing.newBuilder());
        rental.delete(rental.fill(start).get(0));
        rental.resize(1, Billing.Mode.MODE_UNSPECIFIED);

        eventually(() -> assertThat(rental.probe.heard(rental.poolId, SeatChanged.getDefaultInstance()))
                .map(change -> change.getUser().isEmpty())
                .containsExactly(true, true, true, false, false));
    }

    @Test
    void aStartAnnouncesEachFlavorAgainWithItsPrice() {
        rental.price("7", "2");
        CDI.current().select(Flavors.class).get().announceAll(new StartupEvent());

        eventually(() -> assertThat(rental.probe.heard(rental.flavor, FlavorChanged.getDefaultInstance()))
                .map(FlavorChanged::getFlavor)
                .hasSize(3)
                .satisfies(heard -> assertThat(heard.get(2)).isEqualTo(heard.get(1))));
    }

    @Test
    void aFlavorsOperatingSystemsAreReplacedKeptAndCleared() {
        var flavors = FlavorServiceGrpc.newBlockingStub(rental.admin);
        UpdateFlavorRequest.Builder update = UpdateFlavorRequest.newBuilder().setFlavor(rental.flavor);
        List<String> systems = List.of("Ubuntu 24.04", "Rocky \"9\", {x}");

        flavors.updateFlavor(update.clone().addAllOperatingSystems(systems).build());
        rental.price("1", "2");
        flavors.updateFlavor(update.setClearOperatingSystems(true).build());

        eventually(() -> assertThat(rental.probe.heard(rental.flavor, FlavorChanged.getDefaultInstance()))
                .map(change -> List.copyOf(change.getFlavor().getOperatingSystemsList()))
                .isEqualTo(List.of(List.of(), systems, systems, List.of())));
    }
}
