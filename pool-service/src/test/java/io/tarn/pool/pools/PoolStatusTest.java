package io.tarn.pool.pools;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeCounts;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.RemovalVerb;
import io.tarn.pool.seats.SeatFacts;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PoolStatusTest {
    @ParameterizedTest
    @CsvSource({
        "CREATING, CREATING, CREATING",
        "CREATING, AVAILABLE, RUNNING",
        "CREATING, ABNORMAL, ABNORMAL",
        "RUNNING, ABNORMAL, ABNORMAL",
        "RUNNING, CREATING, ABNORMAL",
        "RUNNING, DRAINING, ABNORMAL",
        "CREATING, PAUSED, ABNORMAL",
        "ABNORMAL, AVAILABLE, RUNNING",
        "DELETING, AVAILABLE, DELETING"
    })
    void aPoolIsRunningExactlyWhenAJobCanStart(Pool.State before, Node.State node, Pool.State after) {
        assertThat(PoolStatus.of(
                                before,
                                List.of(new SeatFacts(
                                        "s",
                                        "small",
                                        false,
                                        Optional.of("n"),
                                        node,
                                        RemovalVerb.DELETE,
                                        false,
                                        false,
                                        false)))
                        .state())
                .isEqualTo(after);
    }

    @Test
    void aDeletingPoolIsGoneWithItsLastSeat() {
        assertThat(PoolStatus.of(Pool.State.DELETING, List.of()).state()).isEqualTo(Pool.State.DELETED);
    }

    @Test
    void unfilledSeatsCountAsCreatingAndClosingOnesAsDeleting() {
        PoolStatus status = PoolStatus.of(
                Pool.State.RUNNING,
                List.of(
                        new SeatFacts(
                                "1",
                                "small",
                                false,
                                Optional.empty(),
                                Node.State.STATE_UNSPECIFIED,
                                RemovalVerb.DELETE,
                                false,
                                false,
                                false),
                        new SeatFacts(
                                "2",
                                "small",
                                true,
                                Optional.of("n"),
                                Node.State.AVAILABLE,
                                RemovalVerb.DELETE,
                                false,
                                false,
                                false)));

        assertThat(status.counts())
                .isEqualTo(NodeCounts.newBuilder().setCreating(1).setDeleting(1).build());
        assertThat(status.openSeats()).isEqualTo(Map.of("small", 1));
    }

    @Test
    void everySeatIsInOneCount() {
        List<SeatFacts> seats =
                EnumSet.complementOf(EnumSet.of(Node.State.STATE_UNSPECIFIED, Node.State.UNRECOGNIZED)).stream()
                        .map(state -> new SeatFacts(
                                state.name(),
                                "small",
                                false,
                                Optional.of("n"),
                                state,
                                RemovalVerb.DELETE,
                                false,
                                false,
                                state == Node.State.FROZEN))
                        .toList();

        assertThat(PoolStatus.of(Pool.State.RUNNING, seats).counts())
                .isEqualTo(NodeCounts.newBuilder()
                        .setAvailable(1)
                        .setAbnormal(1)
                        .setCreating(1)
                        .setDeleting(1)
                        .setFrozen(1)
                        .setMaintenance(6)
                        .build());
    }
}
