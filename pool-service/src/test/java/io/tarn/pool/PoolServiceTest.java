package io.tarn.pool;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.grpc.Channel;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.CreateFlavorRequest;
import io.tarn.api.v1.CreatePoolRequest;
import io.tarn.api.v1.DeleteNodesRequest;
import io.tarn.api.v1.DeletePoolRequest;
import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.FlavorServiceGrpc;
import io.tarn.api.v1.GetFlavorRequest;
import io.tarn.api.v1.GetPoolRequest;
import io.tarn.api.v1.ListFlavorsRequest;
import io.tarn.api.v1.ListPoolsRequest;
import io.tarn.api.v1.ListSeatsRequest;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolResource;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.ResizePoolRequest;
import io.tarn.api.v1.Seat;
import io.tarn.api.v1.SetPoolTagsRequest;
import io.tarn.api.v1.Size;
import io.tarn.api.v1.UpdateFlavorRequest;
import io.tarn.contracts.Headers;
import io.tarn.contracts.Refusal;
import io.tarn.events.v1.MachineChanged;
import io.tarn.events.v1.NodeChanged;
import io.tarn.events.v1.PoolChanged;
import io.tarn.events.v1.SeatEmptied;
import io.tarn.internal.v1.DeleteNodesCommand;
import io.tarn.internal.v1.DeletePoolCommand;
import io.tarn.internal.v1.ResizePoolCommand;
import io.tarn.internal.v1.SeatClosingServiceGrpc;
import io.tarn.kit.api.Trace;
import io.tarn.kit.testing.RealServers;
import io.tarn.kit.testing.ServiceProbe;
import io.tarn.kit.testing.TestServers;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(RealServers.class)
class PoolServiceTest {
    @TestHTTPResource
    URL url;

    private final String project = TestServers.uniqueName("lab");
    private final String flavor = TestServers.uniqueName("small");
    private ServiceProbe probe;
    private Channel admin;
    private PoolServiceGrpc.PoolServiceBlockingStub pools;
    private SeatClosingServiceGrpc.SeatClosingServiceBlockingStub closing;

    @BeforeEach
    void priceAFlavor() {
        probe = ServiceProbe.of(url);
        admin = probe.as(TestServers.shared().platformAdminToken());
        pools = PoolServiceGrpc.newBlockingStub(admin);
        closing = SeatClosingServiceGrpc.newBlockingStub(admin);
        FlavorServiceGrpc.newBlockingStub(admin)
                .createFlavor(CreateFlavorRequest.newBuilder()
                        .setName(flavor)
                        .setSize(size())
                        .setHourlyPrice("1.5")
                        .build());
    }

    @Test
    void aPoolRunsOnceANodeIsAvailableAndIsGoneOnceItsSeatsAreEmpty() {
        Pool pool = pools.createPool(creation(2).build());
        assertThat(pool.getState()).isEqualTo(Pool.State.CREATING);
        assertThat(pool.getMessage()).contains("2 seats wait");

        fill(pool);
        closing.deletePool(DeletePoolCommand.newBuilder()
                .setRequest(DeletePoolRequest.newBuilder().setProject(project).setPool("train"))
                .build());
        seats().forEach(seat -> probe.tell(
                pool.getId(), SeatEmptied.newBuilder().setPoolId(pool.getId()).setSeatId(seat.getId())));

        eventually(() -> assertThat(probe.heard(pool.getId(), PoolChanged.getDefaultInstance()).stream()
                        .map(change -> change.getPool().getState())
                        .distinct())
                .containsExactly(Pool.State.CREATING, Pool.State.RUNNING, Pool.State.DELETING, Pool.State.DELETED));
        assertThat(reasonOf(this::get)).isEqualTo(Reason.NOT_FOUND);
        assertThat(pools.createPool(creation(1).build()).getId()).isNotEqualTo(pool.getId());
    }

    @Test
    void racingDeletesLeaveOneNode() {
        fill(pools.createPool(creation(3).build()));

        List<CompletableFuture<?>> racing = new ArrayList<>();
        ExecutorService threads = Executors.newFixedThreadPool(12);
        IntStream.range(0, 12)
                .forEach(i -> racing.add(CompletableFuture.supplyAsync(
                                () -> closing.deleteNodes(deletion("node-" + i % 3)), threads)
                        .exceptionally(refused -> {
                            assertThat(Refusal.in(refused).orElseThrow().reason())
                                    .isEqualTo(Reason.LAST_NODE);
                            return null;
                        })));
        racing.forEach(CompletableFuture::join);
        threads.shutdown();

        assertThat(seats())
                .map(Seat::getState)
                .containsExactlyInAnyOrder(Seat.State.FILLED, Seat.State.CLOSING, Seat.State.CLOSING);
    }

    @Test
    void validateOnlyChangesNothing() {
        Pool before = fill(pools.createPool(creation(2).build()));
        DeleteNodesCommand.Builder command = deletion("node-1").toBuilder();
        command.getRequestBuilder().setValidateOnly(true).setForce(true);
        command.getBusyBuilder().addNodesBuilder().setName("node-1").addJobIds("job-a");

        assertThat(closing.deleteNodes(command.build()).getJobsList()).containsExactly("job-a");
        assertThat(get()).isEqualTo(before);
    }

    @Test
    void resizeOpensAndClosesSeats() {
        fill(pools.createPool(creation(1).build()));
        assertThat(resize(3).getNodeCounts().getCreating()).isEqualTo(2);
        assertThat(resize(1).getResources(0).getCount()).isEqualTo(1);
        assertThat(seats())
                .map(Seat::getState)
                .containsExactly(Seat.State.FILLED, Seat.State.CLOSING, Seat.State.CLOSING);
    }

    @Test
    void racingRepeatsOfOneKeyMakeOnePoolAndAnotherBodyIsRefused() {
        var keyed = PoolServiceGrpc.newFutureStub(ServiceProbe.with(admin, Headers.IDEMPOTENCY_KEY, "once"));
        var racing = IntStream.range(0, 5)
                .mapToObj(i -> keyed.createPool(
                        creation(1).putTags("a", "1").putTags("b", "2").build()))
                .toList();
        var again = PoolServiceGrpc.newBlockingStub(keyed.getChannel());

        Pool repeated =
                again.createPool(creation(1).putTags("b", "2").putTags("a", "1").build());
        assertThat(racing).allSatisfy(reply -> assertThat(reply.get()).isEqualTo(repeated));
        assertThat(reasonOf(() -> again.createPool(creation(2).build()))).isEqualTo(Reason.IDEMPOTENCY_KEY_REUSED);
        assertThat(reasonOf(() -> pools.createPool(creation(1).build()))).isEqualTo(Reason.ALREADY_EXISTS);
    }

    @Test
    void theServiceChecksTokensItself() {
        ListPoolsRequest list =
                ListPoolsRequest.newBuilder().setProject(project).build();
        var viewer = PoolServiceGrpc.newBlockingStub(
                probe.as(TestServers.shared().token(project + "-viewer", project, "viewer")));

        assertThat(reasonOf(
                        () -> PoolServiceGrpc.newBlockingStub(probe.anonymous()).listPools(list)))
                .isEqualTo(Reason.UNAUTHENTICATED);
        assertThat(reasonOf(
                        () -> PoolServiceGrpc.newBlockingStub(probe.as("a.b.c")).listPools(list)))
                .isEqualTo(Reason.UNAUTHENTICATED);
        assertThat(viewer.listPools(list).getPoolsList()).isEmpty();
        assertThat(reasonOf(() -> viewer.createPool(creation(1).build()))).isEqualTo(Reason.PERMISSION_DENIED);
        assertThat(reasonOf(() ->
                        viewer.listPools(list.toBuilder().setProject("other").build())))
                .isEqualTo(Reason.NOT_FOUND);
    }

    @Test
    void aMachineOfANewFlavorBringsItUnpriced() {
        String fresh = TestServers.uniqueName("fresh");
        probe.tell(
                "machine",
                MachineChanged.newBuilder()
                        .setMachine(Machine.newBuilder().setFlavor(fresh))
                        .setNominalSize(size()));
        var flavors = FlavorServiceGrpc.newBlockingStub(admin);
        eventually(() -> assertThat(flavors.getFlavor(
                                GetFlavorRequest.newBuilder().setFlavor(fresh).build())
                        .getSize())
                .isEqualTo(size()));
        var operator = PoolServiceGrpc.newBlockingStub(
                probe.as(TestServers.shared().token(project + "-operator", project, "operator")));
        CreatePoolRequest request = creation(1)
                .setResources(0, PoolResource.newBuilder().setFlavor(fresh).setCount(1))
                .build();

        assertThat(reasonOf(() -> operator.createPool(request))).isEqualTo(Reason.FLAVOR_NOT_PRICED);
        assertThat(flavors.updateFlavor(UpdateFlavorRequest.newBuilder()
                                .setFlavor(fresh)
                                .setHourlyPrice("0.12345678")
                                .build())
                        .getHourlyPrice())
                .isEqualTo("0.12345678");
        assertThat(operator.createPool(request).getName()).isEqualTo("train");
        assertThat(flavors.listFlavors(ListFlavorsRequest.getDefaultInstance()).getFlavorsList())
                .map(Flavor::getName, Flavor::getHourlyPrice)
                .contains(tuple(fresh, "0.12345678"), tuple(flavor, "1.50"));
    }

    @Test
    void tagsInAnyScriptAreKeptAndNulIsRefused() {
        pools.createPool(creation(1).putTags("old", "").build());
        SetPoolTagsRequest.Builder tags = SetPoolTagsRequest.newBuilder()
                .setProject(project)
                .setPool("train")
                .putTags("团队", "=\"é'");
        pools.setPoolTags(tags.build());

        assertThat(get().getTagsMap()).isEqualTo(Map.of("团队", "=\"é'"));
        assertThat(reasonOf(() -> pools.setPoolTags(tags.putTags("a", "\0").build())))
                .isEqualTo(Reason.INVALID_ARGUMENT);
    }

    @Test
    void eventsAreCloudEventsUnderTheCallsTrace() {
        Trace trace = Trace.start();
        Pool pool = PoolServiceGrpc.newBlockingStub(ServiceProbe.with(admin, Headers.TRACEPARENT, trace.traceparent()))
                .createPool(creation(1).build());

        var records = until(() -> probe.records("tarn.pools.v1", pool.getId()), all -> all.size() == 2);
        assertThat(records)
                .map(record -> ServiceProbe.header(record, "ce_type"))
                .containsExactly("tarn.events.v1.SeatChanged", "tarn.events.v1.PoolChanged");
        assertThat(records).allSatisfy(record -> {
            assertThat(ServiceProbe.header(record, "ce_specversion")).isEqualTo("1.0");
            assertThat(ServiceProbe.header(record, "ce_source")).isEqualTo("/tarn/pool-service");
            assertThat(ServiceProbe.header(record, "ce_traceparent")).contains(trace.id());
        });
    }

    private static Size size() {
        return Size.newBuilder()
                .setArchitecture("x86_64")
                .setCpuMillis(4000)
                .setMemoryBytes(8L << 30)
                .build();
    }

    private CreatePoolRequest.Builder creation(int count) {
        return CreatePoolRequest.newBuilder()
                .setProject(project)
                .setName("train")
                .addResources(PoolResource.newBuilder().setFlavor(flavor).setCount(count));
    }

    private DeleteNodesCommand deletion(String node) {
        return DeleteNodesCommand.newBuilder()
                .setRequest(DeleteNodesRequest.newBuilder()
                        .setProject(project)
                        .setPool("train")
                        .addNodes(node))
                .build();
    }

    private Pool resize(int count) {
        return closing.resizePool(ResizePoolCommand.newBuilder()
                .setRequest(ResizePoolRequest.newBuilder()
                        .setProject(project)
                        .setPool("train")
                        .addAllResources(creation(count).getResourcesList()))
                .build());
    }

    private Pool get() {
        return pools.getPool(
                GetPoolRequest.newBuilder().setProject(project).setPool("train").build());
    }

    private List<Seat> seats() {
        return pools.listSeats(ListSeatsRequest.newBuilder()
                        .setProject(project)
                        .setPool("train")
                        .build())
                .getSeatsList();
    }

    private Pool fill(Pool pool) {
        List<Seat> seats = seats();
        for (int i = 0; i < seats.size(); i++) {
            probe.tell(
                    pool.getId(),
                    NodeChanged.newBuilder()
                            .setPoolId(pool.getId())
                            .setSeatId(seats.get(i).getId())
                            .setName("node-" + i)
                            .setState(Node.State.AVAILABLE));
        }
        return until(this::get, now -> now.getNodeCounts().getAvailable() == seats.size());
    }
}
