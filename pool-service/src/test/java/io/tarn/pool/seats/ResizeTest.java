package io.tarn.pool.seats;

import static io.tarn.pool.seats.Seats.IDLE;
import static io.tarn.pool.seats.Seats.closing;
import static io.tarn.pool.seats.Seats.filled;
import static io.tarn.pool.seats.Seats.refusal;
import static io.tarn.pool.seats.Seats.waiting;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.PoolResource;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.RemovalVerb;
import io.tarn.api.v1.Size;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.rules.Limits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResizeTest {
    private static final int MOST_SEATS = Limits.DEFAULT.poolNodes();
    private static final Map<String, Flavor> FLAVORS = Map.of(
            "small", flavor("small", "x86_64").setHourlyPrice("1.00").build(),
            "arm", flavor("arm", "aarch64").setHourlyPrice("1.00").build(),
            "unpriced", flavor("unpriced", "x86_64").build());

    @Test
    void growingCountsOnlyOpenSeats() {
        assertThat(plan(List.of(filled("a"), closing(filled("b"))), "small", 3)
                        .orThrow()
                        .opening())
                .isEqualTo(Map.of("small", 2));
    }

    @Test
    void shrinkingTakesUnfilledSeatsThenBrokenNodesThenThoseInMaintenanceThenIdleOnes() {
        SeatFacts broken = new SeatFacts(
                "seat-x",
                "small",
                false,
                Optional.of("x"),
                Node.State.ABNORMAL,
                RemovalVerb.DELETE,
                false,
                false,
                false);
        SeatFacts paused = new SeatFacts(
                "seat-p", "small", false, Optional.of("p"), Node.State.PAUSED, RemovalVerb.DELETE, false, false, false);
        RunningJobs running = new RunningJobs(Map.of("busy", List.of("j")), RunningJobs.Treatment.REFUSE);
        Resize plan = Resize.plan(
                        List.of(filled("busy"), filled("idle"), paused, broken, waiting("w")),
                        List.of(resource("small", 1)),
                        FLAVORS,
                        running,
                        MOST_SEATS)
                .orThrow();

        assertThat(plan.removal().seats()).map(SeatFacts::label).containsExactly("w", "x", "p", "idle");
    }

    @ParameterizedTest
    @CsvSource({
        "small,0,INVALID_ARGUMENT",
        "small,5001,LIMIT_EXCEEDED",
        "small,2147483647,LIMIT_EXCEEDED",
        "arm,1,FLAVOR_MISMATCH",
        "nothing,1,UNKNOWN_FLAVOR"
    })
    void refuses(String flavor, int count, Reason reason) {
        assertThat(refusal(plan(List.of(filled("a")), flavor, count)).reason()).isEqualTo(reason);
    }

    @Test
    void aPoolCanHaveFiveThousandSeats() {
        assertThat(plan(List.of(), "small", 5000).orThrow().opening()).isEqualTo(Map.of("small", 5000));
    }

    @Test
    void aPoolThatIsPastALoweredLimitCanShrinkButNotGrow() {
        List<SeatFacts> seats = List.of(filled("a"), filled("b"), filled("c"));

        assertThat(Resize.plan(seats, List.of(resource("small", 2)), FLAVORS, IDLE, 1)
                        .orThrow()
                        .removal()
                        .seats())
                .hasSize(1);
        assertThat(refusal(Resize.plan(seats, List.of(resource("small", 4)), FLAVORS, IDLE, 1)))
                .hasMessage("The limit is 1 nodes a pool.");
    }

    @Test
    void changingFlavorCannotGiveUpTheLastNodeForAnUnfilledSeat() {
        Decision<Resize> swap = Resize.plan(
                List.of(filled("a")),
                List.of(resource("small", 0), resource("unpriced", 1)),
                FLAVORS,
                IDLE,
                MOST_SEATS);
        assertThat(refusal(swap).reason()).isEqualTo(Reason.LAST_NODE);
    }

    @Test
    void shrinkingSparesLockedAndPrepaidSeatsOrIsRefused() {
        List<SeatFacts> pool = List.of(
                Seats.prepaid("p", RemovalVerb.UNSUBSCRIBE),
                Seats.prepaid("q", RemovalVerb.UNSUBSCRIBE),
                Seats.locked("l"),
                filled("a"));
        assertThat(plan(pool, "small", 3).orThrow().removal().seats()).containsExactly(filled("a"));
        assertThat(refusal(plan(pool, "small", 2)).reason()).isEqualTo(Reason.NODE_LOCKED);
        assertThat(refusal(plan(pool, "small", 1)).reason()).isEqualTo(Reason.WRONG_REMOVAL_VERB);
    }

    @Test
    void shrinkingKeepsAGrantedSeatOverAPaidOne() {
        SeatFacts granted = new SeatFacts(
                "g", "small", false, Optional.of("g"), Node.State.AVAILABLE, RemovalVerb.DELETE, true, false, false);
        assertThat(plan(List.of(granted, filled("a")), "small", 1)
                        .orThrow()
                        .removal()
                        .seats())
                .containsExactly(filled("a"));
    }

    @Test
    void aFlavorIsNamedOnce() {
        assertThatThrownBy(() -> Resize.checked(List.of(resource("small", 1), resource("small", 2))))
                .hasMessageContaining("twice");
    }

    @Test
    void aPoolHasUpToTenFlavorsAndMaySwapOneAtTheLimit() {
        Map<String, Flavor> flavors = new HashMap<>(FLAVORS);
        List<PoolResource> ten =
                IntStream.range(0, 10).mapToObj(i -> resource("f" + i, 1)).toList();
        ten.forEach(each ->
                flavors.put(each.getFlavor(), flavor(each.getFlavor(), "x86_64").build()));
        List<SeatFacts> two = List.of(waiting("w"), waiting("v"));
        List<PoolResource> swap = new ArrayList<>(ten);
        swap.add(resource("small", 0));

        assertThat(Resize.plan(List.of(), ten, flavors, IDLE, MOST_SEATS)
                        .orThrow()
                        .opening())
                .hasSize(10);
        assertThat(refusal(Resize.plan(two, ten, flavors, IDLE, MOST_SEATS)).reason())
                .isEqualTo(Reason.LIMIT_EXCEEDED);
        assertThat(Resize.plan(two, swap, flavors, IDLE, MOST_SEATS)
                        .orThrow()
                        .removal()
                        .seats())
                .isEqualTo(two);
    }

    @ParameterizedTest
    @CsvSource({"0,true", "49,false", "50,true", "500,true", "501,false", "-50,false"})
    void aContainerEngineHasFiftyToFiveHundredGibibytes(int size, boolean accepted) {
        List<PoolResource> asked = List.of(
                resource("small", 1).toBuilder().setContainerEngineGib(size).build());

        assertThat(catchThrowable(() -> Resize.checked(asked)) == null).isEqualTo(accepted);
    }

    private static Decision<Resize> plan(List<SeatFacts> seats, String flavor, int count) {
        return Resize.plan(seats, List.of(resource(flavor, count)), FLAVORS, IDLE, MOST_SEATS);
    }

    private static PoolResource resource(String flavor, int count) {
        return PoolResource.newBuilder().setFlavor(flavor).setCount(count).build();
    }

    private static Flavor.Builder flavor(String name, String architecture) {
        return Flavor.newBuilder().setName(name).setSize(Size.newBuilder().setArchitecture(architecture));
    }
}
