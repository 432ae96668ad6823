package io.tarn.pool;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.Billing;
import io.tarn.api.v1.CreateNetworkRequest;
import io.tarn.api.v1.DeleteNetworkRequest;
import io.tarn.api.v1.DeletePoolRequest;
import io.tarn.api.v1.GetNetworkRequest;
import io.tarn.api.v1.ListNetworksRequest;
import io.tarn.api.v1.ListNetworksResponse;
import io.tarn.api.v1.Network;
import io.tarn.api.v1.NetworkServiceGrpc;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.Reason;
import io.tarn.events.v1.SeatChanged;
import io.tarn.internal.v1.DeletePoolCommand;
import io.tarn.kit.testing.RealServers;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(RealServers.class)
class NetworksTest extends RentalFixture {
    @Test
    void aPoolsSeatsCarryItsNetworkWhichStaysUntilThePoolIsGone() {
        assertThat(create("rack", "10.1.2.3/16").getCidr()).isEqualTo("10.1.0.0/16");
        Pool pool = rent("train", "rack");
        rental.poolId = pool.getId();
        rental.resize(2, Billing.Mode.MODE_UNSPECIFIED);

        assertThat(pool.getMessage()).contains("network rack (10.1.0.0/16)");
        assertThat(rental.seats()).allMatch(seat -> seat.getWaitReason().contains("network rack (10.1.0.0/16)"));
        eventually(() -> assertThat(rental.probe.heard(pool.getId(), SeatChanged.getDefaultInstance()))
                .map(SeatChanged::getCidr)
                .containsExactly("10.1.0.0/16", "10.1.0.0/16"));
        assertThat(get("rack").getPoolsList()).containsExactly("train");

        rental.closing.deletePool(DeletePoolCommand.newBuilder()
                .setRequest(DeletePoolRequest.newBuilder()
                        .setProject(rental.project)
                        .setPool("train"))
                .build());
        assertThat(reasonOf(() -> delete("rack"))).isEqualTo(Reason.NETWORK_HAS_POOLS);
        rental.seats().forEach(seat -> rental.probe.tell(rental.emptied(seat.getId(), start)));
        eventually(() -> delete("rack"));
        assertThat(reasonOf(() -> get("rack"))).isEqualTo(Reason.NOT_FOUND);
    }

    @Test
    void networksAreListedInPagesWithTheirPools() {
        List.of("b", "a", "c").forEach(name -> create(name, "fd00::/64"));
        rent("second", "b");
        rent("first", "b");
        ListNetworksRequest.Builder listing =
                ListNetworksRequest.newBuilder().setProject(rental.project).setPageSize(2);

        ListNetworksResponse page = networks().listNetworks(listing.build());
        assertThat(page.getNetworksList())
                .map(network -> network.getName() + network.getPoolsList())
                .containsExactly("a[]", "b[first, second]");
        assertThat(networks()
                        .listNetworks(
                                listing.setPageToken(page.getNextPageToken()).build())
                        .getNetworksList())
                .map(Network::getName)
                .containsExactly("c");
        assertThat(networks()
                        .listNetworks(listing.clear().setProject("elsewhere").build())
                        .getNetworksList())
                .isEmpty();
    }

    @Test
    void badNamesAndRangesAreRefused() {
        create("rack", "10.0.0.0/8");

        assertThat(reasonOf(() -> create("rack", "10.0.0.0/8"))).isEqualTo(Reason.ALREADY_EXISTS);
        assertThat(reasonOf(() -> create("Rack", "10.0.0.0/8"))).isEqualTo(Reason.INVALID_ARGUMENT);
        assertThat(reasonOf(() -> create("other", "10.0.0.0/33"))).isEqualTo(Reason.INVALID_ARGUMENT);
        assertThat(reasonOf(() -> rent("train", "other"))).isEqualTo(Reason.UNKNOWN_NETWORK);
        assertThat(reasonOf(() -> delete("other"))).isEqualTo(Reason.NOT_FOUND);
    }

    @Test
    void ofADeleteAndANewPoolThatRaceOnlyOneSucceeds() {
        for (int round = 0; round < 10; round++) {
            String name = "race-" + round;
            create(name, "10.0.0.0/8");

            CompletableFuture<Boolean> rented =
                    CompletableFuture.supplyAsync(() -> rent(name, name)).handle((pool, refused) -> refused == null);
            CompletableFuture<Boolean> deleted =
                    CompletableFuture.supplyAsync(() -> delete(name)).handle((network, refused) -> refused == null);

            assertThat(rented.join()).isNotEqualTo(deleted.join());
        }
    }

    private NetworkServiceGrpc.NetworkServiceBlockingStub networks() {
        return NetworkServiceGrpc.newBlockingStub(rental.admin);
    }

    private Network create(String name, String cidr) {
        return networks()
                .createNetwork(CreateNetworkRequest.newBuilder()
                        .setProject(rental.project)
                        .setName(name)
                        .setCidr(cidr)
                        .build());
    }

    private Network get(String name) {
        return networks()
                .getNetwork(GetNetworkRequest.newBuilder()
                        .setProject(rental.project)
                        .setNetwork(name)
                        .build());
    }

    private Network delete(String name) {
        return networks()
                .deleteNetwork(DeleteNetworkRequest.newBuilder()
                        .setProject(rental.project)
                        .setNetwork(name)
                        .build());
    }

    private Pool rent(String pool, String network) {
        return rental.pools.createPool(rental.creation(1, Billing.newBuilder()).toBuilder()
                .setName(pool)
                .setNetwork(network)
                .build());
    }
}
