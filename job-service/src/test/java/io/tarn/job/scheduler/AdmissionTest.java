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
import io.tarn.events.v1.PoolChanged;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdmissionTest {
    private final Admission twoNodes = new Admission(pool(2), List.of(node("A", 4, 1), node("B", 12, 0)));

    @Test
    void whatWasMeasuredCountsAndNotTheFlavor() {
        assertThat(twoNodes.check(demand(12, 0))).isEmpty();
        assertThat(twoNodes.check(demand(13, 0)).orElseThrow().values())
                .isEqualTo(Map.of("resource", "cpu", "asked", "13 CPUs", "largestOffer", "12 CPUs"));
    }

    @Test
    void oneNodeMustOfferEverything() {
        assertThat(twoNodes.check(demand(5, 1000)).orElseThrow().values()).containsEntry("largestOffer", "4 CPUs");
        assertThat(twoNodes.check(demand(5, 0, "A")).orElseThrow().reason()).isEqualTo(Reason.JOB_NEVER_FITS);
        assertThat(twoNodes.check(demand(1, 0, "A", "Z")).orElseThrow().reason())
                .isEqualTo(Reason.UNKNOWN_NODE);
    }

    @Test
    void anUnfilledSeatOffersItsFlavorsSize() {
        Admission empty = new Admission(pool(1), List.of());
        assertThat(empty.check(demand(4, 0))).isEmpty();
        assertThat(empty.check(demand(5, 0)).orElseThrow().values()).containsEntry("waitingSeats", "1");
    }

    @ParameterizedTest
    @CsvSource({"/data,true", "/data/run,true", "/database,false", "/,false"})
    void aWorkdirMustBeInsideASharedPath(String workdir, boolean admitted) {
        assertThat(twoNodes.check(new Demand(1, GIB, 0, false, Set.of(), false, workdir))
                        .isEmpty())
                .isEqualTo(admitted);
    }

    @Test
    void aSingleUserMachineTakesOnlyPlatformAdminsJobs() {
        Admission laptop = new Admission(
                pool(1),
                List.of(new Offer(
                        "id", "A", "small", Node.State.AVAILABLE, Examples.size(4, 0), Set.of(), true, List.of())));
        assertThat(laptop.check(demand(1, 0)).orElseThrow()).hasMessageContaining("single-user");
        assertThat(laptop.check(new Demand(1, GIB, 0, false, Set.of(), true, "")))
                .isEmpty();
    }

    @Test
    void aJobThatNeedsAnAcceleratorThatIsOutOfServiceMayWaitForIt() {
        Admission lame = new Admission(pool(1), List.of(Examples.nodeWithDisabled("A", 2, 0)));

        assertThat(lame.check(demand(1, 2000))).isEmpty();
        assertThat(lame.outgrown(demand(1, 2000))).isEmpty();
        assertThat(lame.check(demand(1, 3000)).orElseThrow().reason()).isEqualTo(Reason.JOB_NEVER_FITS);
    }

    @ParameterizedTest
    @CsvSource({"ABNORMAL,true", "REBOOTING,true", "REPLACING,true", "AVAILABLE,false", "PAUSED,false"})
    void aJobMayWaitForTheAcceleratorThatABrokenNodeHasLost(Node.State state, boolean admitted) {
        PoolChanged.Builder pool = pool(1).toBuilder();
        pool.getFlavorsBuilder(0).setSize(Examples.size(4, 8));
        Offer node = new Offer("id", "A", "small", state, Examples.size(4, 7), Set.of(), false, List.of());

        assertThat(new Admission(pool.build(), List.of(node))
                        .check(demand(1, 8000))
                        .isEmpty())
                .isEqualTo(admitted);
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
