package io.tarn.job.scheduler;

import static io.tarn.job.scheduler.Examples.GIB;
import static io.tarn.job.scheduler.Examples.demand;
import static io.tarn.job.scheduler.Examples.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolResource;
import io.tarn.api.v1.Reason;
import io.tarn.events.v1.NodeChanged;
import io.tarn.events.v1.PoolChanged;
import io.tarn.scheduler.model.Demand;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdmissionTest {
    private final Admission twoNodes = admission(pool(2), List.of(node("A", 4, 1), node("B", 12, 0)));

    @Test
    void whatWasMeasuredCountsAndNotTheFlavor() {
        assertThat(twoNodes.check("default", demand(12, 0))).isEmpty();
        assertThat(twoNodes.check("default", demand(13, 0)).orElseThrow().values())
                .isEqualTo(Map.of("resource", "cpu", "asked", "13 CPUs", "largestOffer", "12 CPUs"));
    }

    @Test
    void oneNodeMustOfferEverything() {
        assertThat(twoNodes.check("default", demand(5, 1000)).orElseThrow().values())
                .containsEntry("largestOffer", "4 CPUs");
        assertThat(twoNodes.check("default", demand(5, 0, "A")).orElseThrow().reason())
                .isEqualTo(Reason.JOB_NEVER_FITS);
        assertThat(twoNodes.check("default", demand(1, 0, "A", "Z"))
                        .orElseThrow()
                        .reason())
                .isEqualTo(Reason.UNKNOWN_NODE);
    }

    @Test
    void anUnfilledSeatOffersItsFlavorsSize() {
        Admission empty = admission(pool(1), List.of());
        assertThat(empty.check("default", demand(4, 0))).isEmpty();
        assertThat(empty.check("default", demand(5, 0)).orElseThrow().values()).containsEntry("waitingSeats", "1");
    }

    @ParameterizedTest
    @CsvSource({"/data,true", "/data/run,true", "/database,false", "/,false"})
    void aWorkdirMustBeInsideASharedPath(String workdir, boolean admitted) {
        assertThat(twoNodes.check("default", new Demand(1, GIB, 0, Set.of(), 1, false, Set.of(), false, workdir, false))
                        .isEmpty())
                .isEqualTo(admitted);
    }

    @Test
    void aJobWithAnImageNeedsEnoughNodesWithAnEngine() {
        Demand contained = new Demand(1, GIB, 0, Set.of(), 1, false, Set.of(), false, "", true);
        Admission mixed = admission(
                pool(2),
                List.of(
                        node("A", 4, 0),
                        node("B", 4, 0).toBuilder().setContainerEngine("podman").build()));

        assertThat(twoNodes.check("default", contained).orElseThrow()).hasMessageContaining("container engine");
        assertThat(mixed.check("default", contained)).isEmpty();
        assertThat(mixed.check("default", contained.withNodeCount(2)).orElseThrow())
                .hasMessageContaining("only 1 node");
        assertThat(admission(pool(1), List.of()).check("default", contained)).isEmpty();
    }

    @Test
    void aSingleUserMachineTakesOnlyPlatformAdminsJobs() {
        Admission laptop = admission(
                pool(1), List.of(node("A", 4, 0).toBuilder().setSingleUser(true).build()));
        assertThat(laptop.check("default", demand(1, 0)).orElseThrow()).hasMessageContaining("single-user");
        assertThat(laptop.check("default", new Demand(1, GIB, 0, Set.of(), 1, false, Set.of(), true, "", false)))
                .isEmpty();
    }

    @Test
    void aJobThatNeedsAnAcceleratorThatIsOutOfServiceMayWaitForIt() {
        Admission lame = admission(pool(1), List.of(Examples.nodeWithDisabled("A", 2, 0)));

        assertThat(lame.check("default", demand(1, 2000))).isEmpty();
        assertThat(lame.outgrown("default", demand(1, 2000))).isEmpty();
        assertThat(lame.check("default", demand(1, 3000)).orElseThrow().reason())
                .isEqualTo(Reason.JOB_NEVER_FITS);
    }

    @ParameterizedTest
    @CsvSource({"ABNORMAL,true", "REBOOTING,true", "REPLACING,true", "AVAILABLE,false", "PAUSED,false"})
    void aJobMayWaitForTheAcceleratorThatABrokenNodeHasLost(Node.State state, boolean admitted) {
        PoolChanged.Builder pool = pool(1).toBuilder();
        pool.getFlavorsBuilder(0).setSize(Examples.size(4, 8));
        NodeChanged node = node("A", 4, 7).toBuilder().setState(state).build();

        assertThat(admission(pool.build(), List.of(node))
                        .check("default", demand(1, 8000))
                        .isEmpty())
                .isEqualTo(admitted);
    }

    @Test
    void aGangNeedsAsManyNodesThatCouldEachRunIt() {
        assertThat(twoNodes.check("default", demand(4, 0).withNodeCount(2))).isEmpty();
        assertThat(twoNodes.check("default", demand(5, 0).withNodeCount(2))
                        .orElseThrow()
                        .values())
                .isEqualTo(Map.of("resource", "nodeCount", "asked", "2 nodes", "largestOffer", "1 node"));
        assertThat(twoNodes.check("default", demand(1, 0, "A").withNodeCount(2)))
                .isPresent();
        assertThat(twoNodes.outgrown("default", demand(1, 0).withNodeCount(3))
                        .orElseThrow()
                        .reason())
                .startsWith("the pool no longer has 3 nodes");
    }

    @Test
    void everyUnfilledSeatCountsTowardsAGang() {
        Admission empty = admission(pool(3), List.of());
        assertThat(empty.check("default", demand(4, 0).withNodeCount(3))).isEmpty();
        assertThat(empty.check("default", demand(4, 0).withNodeCount(4))).isPresent();
    }

    @Test
    void aModelThatNoNodeHasIsRefusedWithThoseThatThereAre() {
        assertThat(twoNodes.check("default", demand(1, 1000).withModels(Set.of("h100", "a100"))))
                .isEmpty();
        assertThat(twoNodes.check("default", demand(1, 1000).withModels(Set.of("a10")))
                        .orElseThrow())
                .hasMessageEndingWith("It needs GPU model 'a10', and the nodes that it could use have 'NVIDIA A100'.");
    }

    @Test
    void onlyItsQueuesNodesCount() {
        Admission split = new Admission(pool(2), List.of(node("A", 4, 1), node("B", 12, 0)), String::equals);
        assertThat(split.check("B", demand(12, 0))).isEmpty();
        assertThat(split.check("A", demand(12, 0)).orElseThrow().values()).containsEntry("largestOffer", "4 CPUs");
        assertThat(split.check("A", demand(1, 0, "B")).orElseThrow().values()).containsEntry("resource", "queue");
    }

    private static Admission admission(PoolChanged pool, List<NodeChanged> nodes) {
        return new Admission(pool, nodes, (queue, node) -> true);
    }

    private static PoolChanged pool(int seats) {
        return PoolChanged.newBuilder()
                .setPool(Pool.newBuilder()
                        .addResources(
                                PoolResource.newBuilder().setFlavor("small").setCount(seats)))
                .addFlavors(Flavor.newBuilder().setName("small").setSize(Examples.size(4, 0)))
                .build();
    }
}
