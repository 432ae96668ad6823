package io.tarn.pool;

import io.grpc.Channel;
import io.tarn.api.v1.Billing;
import io.tarn.api.v1.BillingEvent;
import io.tarn.api.v1.BillingServiceGrpc;
import io.tarn.api.v1.Charge;
import io.tarn.api.v1.ConvertPoolRequest;
import io.tarn.api.v1.CreateFlavorRequest;
import io.tarn.api.v1.CreatePoolRequest;
import io.tarn.api.v1.DeleteNodesRequest;
import io.tarn.api.v1.DeleteNodesResponse;
import io.tarn.api.v1.FlavorServiceGrpc;
import io.tarn.api.v1.GetPoolRequest;
import io.tarn.api.v1.LimitServiceGrpc;
import io.tarn.api.v1.ListBillingEventsRequest;
import io.tarn.api.v1.ListChargesRequest;
import io.tarn.api.v1.ListChargesResponse;
import io.tarn.api.v1.ListSeatsRequest;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolResource;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.ReleaseNodesRequest;
import io.tarn.api.v1.RenewPoolRequest;
import io.tarn.api.v1.ResizePoolRequest;
import io.tarn.api.v1.Seat;
import io.tarn.api.v1.Size;
import io.tarn.api.v1.UnsubscribeNodesRequest;
import io.tarn.api.v1.UpdateFlavorRequest;
import io.tarn.events.v1.NodeChanged;
import io.tarn.events.v1.SeatEmptied;
import io.tarn.internal.v1.DeleteNodesCommand;
import io.tarn.internal.v1.ReleaseNodesCommand;
import io.tarn.internal.v1.ResizePoolCommand;
import io.tarn.internal.v1.SeatClosingServiceGrpc;
import io.tarn.internal.v1.UnsubscribeNodesCommand;
import io.tarn.kit.api.Trace;
import io.tarn.kit.events.Event;
import io.tarn.kit.testing.Patience;
import io.tarn.kit.testing.ServiceProbe;
import io.tarn.kit.testing.TestServers;
import java.net.URL;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** One project's pool, on a flavor of its own, with the test playing the gateway and node-service. */
final class Rental {
    static final String POOL = "train";
    final String project = TestServers.uniqueName("lab");
    final String flavor = TestServers.uniqueName("small");
    final ServiceProbe probe;
    final Channel admin;
    final PoolServiceGrpc.PoolServiceBlockingStub pools;
    final SeatClosingServiceGrpc.SeatClosingServiceBlockingStub closing;
    final BillingServiceGrpc.BillingServiceBlockingStub billing;
    final LimitServiceGrpc.LimitServiceBlockingStub limits;
    String poolId = "";

    /** A seat costs 3.60 an hour, or 1000 a month. */
    Rental(URL service) {
        probe = ServiceProbe.of(service);
        admin = probe.as(TestServers.shared().platformAdminToken());
        pools = PoolServiceGrpc.newBlockingStub(admin);
        closing = SeatClosingServiceGrpc.newBlockingStub(admin);
        billing = BillingServiceGrpc.newBlockingStub(admin);
        limits = LimitServiceGrpc.newBlockingStub(admin);
        FlavorServiceGrpc.newBlockingStub(admin)
                .createFlavor(CreateFlavorRequest.newBuilder()
                        .setName(flavor)
                        .setSize(Size.newBuilder()
                                .setArchitecture("x86_64")
                                .setCpuMillis(4000)
                                .setMemoryBytes(8L << 30))
                        .setHourlyPrice("3.60")
                        .setMonthlyPrice("1000")
                        .build());
    }

    static Billing.Builder prepaid(int months) {
        return Billing.newBuilder().setMode(Billing.Mode.PREPAID).setMonths(months);
    }

    CreatePoolRequest creation(int count, Billing.Builder how) {
        return CreatePoolRequest.newBuilder()
                .setProject(project)
                .setName(POOL)
                .setBilling(how)
                .addResources(PoolResource.newBuilder().setFlavor(flavor).setCount(count))
                .build();
    }

    Pool create(int count, Billing.Builder how) {
        Pool pool = pools.createPool(creation(count, how));
        poolId = pool.getId();
        return pool;
    }

    ResizePoolRequest resizing(int count, Billing.Mode mode) {
        return ResizePoolRequest.newBuilder()
                .setProject(project)
                .setPool(POOL)
                .setBillingMode(mode)
                .addResources(PoolResource.newBuilder().setFlavor(flavor).setCount(count))
                .build();
    }

    Pool resize(int count, Billing.Mode mode) {
        return closing.resizePool(
                ResizePoolCommand.newBuilder().setRequest(resizing(count, mode)).build());
    }

    Pool renew() {
        return pools.renewPool(
                RenewPoolRequest.newBuilder().setProject(project).setPool(POOL).build());
    }

    Pool convert(int months) {
        return pools.convertPool(ConvertPoolRequest.newBuilder()
                .setProject(project)
                .setPool(POOL)
                .setMonths(months)
                .build());
    }

    void price(String hourly, String monthly) {
        FlavorServiceGrpc.newBlockingStub(admin)
                .updateFlavor(UpdateFlavorRequest.newBuilder()
                        .setFlavor(flavor)
                        .setHourlyPrice(hourly)
                        .setMonthlyPrice(monthly)
                        .build());
    }

    void delete(String seat) {
        closing.deleteNodes(DeleteNodesCommand.newBuilder()
                .setRequest(DeleteNodesRequest.newBuilder()
                        .setProject(project)
                        .setPool(POOL)
                        .addNodes(seat))
                .build());
    }

    UnsubscribeNodesCommand.Builder unsubscribing(String seat) {
        return UnsubscribeNodesCommand.newBuilder()
                .setRequest(UnsubscribeNodesRequest.newBuilder()
                        .setProject(project)
                        .setPool(POOL)
                        .addNodes(seat));
    }

    DeleteNodesResponse unsubscribe(String seat) {
        return closing.unsubscribeNodes(unsubscribing(seat).build());
    }

    void release(String seat) {
        closing.releaseNodes(ReleaseNodesCommand.newBuilder()
                .setRequest(ReleaseNodesRequest.newBuilder()
                        .setProject(project)
                        .setPool(POOL)
                        .addNodes(seat))
                .build());
    }

    /** Gives every waiting seat a node, and returns the ids of those seats. */
    List<String> fill(Instant time) {
        List<String> waiting = seats().stream()
                .filter(seat -> seat.getState() == Seat.State.WAITING)
                .map(Seat::getId)
                .toList();
        waiting.forEach(seat -> probe.tell(nodeEvent(seat, Node.State.AVAILABLE, time)));
        Patience.until(this::seats, all -> all.stream().noneMatch(seat -> seat.getState() == Seat.State.WAITING));
        return waiting;
    }

    Event<?> nodeEvent(String seat, Node.State state, Instant time) {
        return Event.of(
                poolId,
                NodeChanged.newBuilder()
                        .setPoolId(poolId)
                        .setSeatId(seat)
                        .setName("node-" + seat)
                        .setState(state)
                        .build(),
                Trace.start(),
                time);
    }

    Event<?> emptied(String seat, Instant time) {
        return Event.of(
                poolId,
                SeatEmptied.newBuilder().setPoolId(poolId).setSeatId(seat).build(),
                Trace.start(),
                time);
    }

    Pool pool() {
        return pools.getPool(
                GetPoolRequest.newBuilder().setProject(project).setPool(POOL).build());
    }

    List<Seat> seats() {
        return pools.listSeats(ListSeatsRequest.newBuilder()
                        .setProject(project)
                        .setPool(POOL)
                        .build())
                .getSeatsList();
    }

    List<Charge> charges() {
        List<Charge> all = new ArrayList<>();
        ListChargesRequest.Builder request =
                ListChargesRequest.newBuilder().setProject(project).setPageSize(1_000);
        do {
            ListChargesResponse page = billing.listCharges(request.build());
            all.addAll(page.getChargesList());
            request.setPageToken(page.getNextPageToken());
        } while (!request.getPageToken().isEmpty());
        return all;
    }

    List<BillingEvent> events() {
        return billing.listBillingEvents(ListBillingEventsRequest.newBuilder()
                        .setProject(project)
                        .setPageSize(1_000)
                        .build())
                .getBillingEventsList();
    }
}
