package io.tarn.pool.seats;

import static io.tarn.api.v1.RemovalVerb.DELETE;
import static io.tarn.api.v1.RemovalVerb.RELEASE;
import static io.tarn.api.v1.RemovalVerb.UNSUBSCRIBE;
import static io.tarn.pool.seats.Seats.IDLE;
import static io.tarn.pool.seats.Seats.closing;
import static io.tarn.pool.seats.Seats.filled;
import static io.tarn.pool.seats.Seats.locked;
import static io.tarn.pool.seats.Seats.prepaid;
import static io.tarn.pool.seats.Seats.refusal;
import static io.tarn.pool.seats.Seats.waiting;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.Permission;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Decision;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RemovalTest {
    private final List<SeatFacts> two = List.of(filled("a"), filled("b"));

    @Test
    void aNodeGoesIfAnotherStays() {
        assertThat(Removal.ofNodes(two, List.of("a", "seat-a"), DELETE, IDLE)
                        .orThrow()
                        .seats())
                .containsExactly(filled("a"));
    }

    @Test
    void aBatchCannotTakeEveryNode() {
        assertThat(refusal(Removal.ofNodes(two, List.of("a", "b"), DELETE, IDLE))
                        .reason())
                .isEqualTo(Reason.LAST_NODE);
    }

    @Test
    void neitherAnUnfilledNorAClosingSeatCountsAsAnotherNode() {
        List<SeatFacts> pool = List.of(filled("a"), waiting("w"), closing(filled("b")));
        assertThat(refusal(Removal.ofNodes(pool, List.of("a"), DELETE, IDLE)).reason())
                .isEqualTo(Reason.LAST_NODE);
    }

    @Test
    void anUnfilledSeatGoesByItsIdUnlessItIsTheOnlySeat() {
        assertThat(Removal.ofNodes(List.of(waiting("v"), waiting("w")), List.of("w"), DELETE, IDLE)
                        .orThrow()
                        .seats())
                .containsExactly(waiting("w"));
        assertThat(refusal(Removal.ofNodes(List.of(waiting("w")), List.of("w"), DELETE, IDLE))
                        .reason())
                .isEqualTo(Reason.LAST_NODE);
    }

    @Test
    void oneUnknownNameRefusesTheBatch() {
        assertThat(refusal(Removal.ofNodes(two, List.of("a", "z"), DELETE, IDLE)))
                .hasMessageContaining("'z'");
    }

    @Test
    void runningJobsNeedDrainOrForce() {
        Map<String, List<String>> busy = Map.of("a", List.of("j1", "j2"), "b", List.of("j3"));
        Refusal refused = refusal(
                Removal.ofNodes(two, List.of("a"), DELETE, new RunningJobs(busy, RunningJobs.Treatment.REFUSE)));

        assertThat(refused.reason()).isEqualTo(Reason.NODE_HAS_JOBS);
        assertThat(refused.values()).containsEntry("jobs", "j1, j2");
        assertThat(Removal.ofNodes(two, List.of("a"), DELETE, new RunningJobs(busy, RunningJobs.Treatment.DRAIN))
                        .orThrow())
                .isEqualTo(new Removal(List.of(filled("a")), List.of("j1", "j2"), Set.of("seat-a"), false));
        assertThat(Removal.ofPool("pool", two, DELETE, new RunningJobs(busy, RunningJobs.Treatment.FORCE))
                        .orThrow())
                .isEqualTo(new Removal(two, List.of("j1", "j2", "j3"), Set.of("seat-a", "seat-b"), true));
    }

    @Test
    void noRunOfRemovalsTakesThePoolsLastNode() {
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            List<SeatFacts> pool = new ArrayList<>(List.of(filled("first")));
            IntStream.range(0, random.nextInt(6))
                    .forEach(i -> pool.add(random.nextBoolean() ? filled("n" + i) : waiting("w" + i)));
            for (int call = 0; call < 10; call++) {
                List<String> names = pool.stream()
                        .filter(seat -> random.nextInt(3) == 0)
                        .map(SeatFacts::label)
                        .toList();
                if (Removal.ofNodes(pool, names, DELETE, IDLE) instanceof Decision.Accepted<Removal> accepted) {
                    pool.replaceAll(seat -> accepted.plan().seats().contains(seat) ? closing(seat) : seat);
                }
                assertThat(pool).anyMatch(seat -> seat.isOpen() && seat.isFilled());
            }
        }
    }

    @Test
    void anotherVerbRefusesTheBatchAndNamesTheRightOne() {
        List<SeatFacts> pool = List.of(filled("a"), prepaid("b", RELEASE), filled("c"));
        Refusal refused = refusal(Removal.ofNodes(pool, List.of("a", "b"), DELETE, IDLE));
        assertThat(refused.reason()).isEqualTo(Reason.WRONG_REMOVAL_VERB);
        assertThat(refused.values()).containsEntry("verb", "RELEASE").containsEntry("node", "b");
    }

    @Test
    void aLockHoldsItsNodeAndItsPool() {
        List<SeatFacts> pool = List.of(locked("a"), filled("b"));
        assertThat(refusal(Removal.ofNodes(pool, List.of("a"), DELETE, IDLE)).reason())
                .isEqualTo(Reason.NODE_LOCKED);
        assertThat(refusal(Removal.ofPool("pool", pool, DELETE, IDLE)).reason()).isEqualTo(Reason.NODE_LOCKED);
    }

    @Test
    void aMixedPoolGoesByItsPrepaidSeatsVerbAndNeedsBothRoles() {
        List<SeatFacts> pool = List.of(filled("a"), prepaid("b", UNSUBSCRIBE));
        assertThat(refusal(Removal.ofPool("pool", pool, DELETE, IDLE)).values()).containsEntry("verb", "UNSUBSCRIBE");
        assertThat(Removal.ofPool("pool", pool, UNSUBSCRIBE, IDLE).orThrow().permissions())
                .containsOnly(Permission.POOLS_MANAGE, Permission.BILLING_MANAGE);
    }
}
