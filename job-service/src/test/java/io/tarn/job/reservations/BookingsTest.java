package io.tarn.job.reservations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.TextFormat;
import io.tarn.api.v1.CreateReservationRequest;
import io.tarn.api.v1.Node;
import io.tarn.scheduler.model.Account;
import io.tarn.scheduler.model.Booking;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Offer;
import io.tarn.scheduler.model.Placement;
import io.tarn.scheduler.model.Slot;
import io.tarn.scheduler.model.TaskArray;
import io.tarn.scheduler.model.Ticket;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BookingsTest {
    private static final Instant NOW = Instant.ofEpochSecond(50);
    private static final List<Placement> JOBS = List.of(
            job("a", "bob", Ticket.NO_TIME_LIMIT),
            job("b", "bob", Duration.ofSeconds(150)),
            job("c", "bob", Duration.ofSeconds(100)),
            job("d", "ann", Ticket.NO_TIME_LIMIT));

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "maintenance: true end_time { seconds: 99 } | nodes",
                "all_nodes: true node_count: 1 maintenance: true end_time { seconds: 99 } | nodes",
                "node_count: -1 | nodeCount",
                "all_nodes: true end_time { seconds: 99 } | users",
                "all_nodes: true users: \"ann\" maintenance: true end_time { seconds: 99 } | users",
                "all_nodes: true users: \" \" end_time { seconds: 99 } | users",
                "all_nodes: true maintenance: true | endTime",
                "all_nodes: true maintenance: true start_time { seconds: 1 } end_time { seconds: 50 } | endTime",
                "all_nodes: true maintenance: true start_time { seconds: 999999999999 } | startTime"
            })
    void aBadRequestNamesItsField(String request, String field) {
        assertThatThrownBy(() -> asked(request)).hasMessageStartingWith(field + " ");
    }

    @Test
    void aStartThatHasPassedIsNow() throws IOException {
        assertThat(asked("nodes: 'a' users: 'Ann' start_time { seconds: 1 } end_time { seconds: 99 }"))
                .isEqualTo(booking("r", 50, 99, "a"));
    }

    @Test
    void reservationsMayShareANodeOrATimeButNotBoth() {
        List<Booking> others = List.of(booking("other", 100, 200, "a"));

        assertThatCode(() -> {
                    Bookings.requireRoom(booking("r", 200, 300, "a"), others);
                    Bookings.requireRoom(booking("r", 100, 200, "b"), others);
                })
                .doesNotThrowAnyException();
        assertThatThrownBy(() -> Bookings.requireRoom(booking("r", 199, 300, "a", "b"), others))
                .hasMessageStartingWith("Reservation 'other' has node 'a'");
        assertThatThrownBy(() -> Bookings.requireRoom(booking("r", 1, 2), Collections.nCopies(100, others.get(0))))
                .hasMessage("The limit is 100 reservations a pool.");
    }

    @Test
    void theNodesChosenAreThoseThatOthersLeaveSoonest() {
        List<Offer> nodes = Stream.of("a", "b", "c", "d", "broken", "dedicated", "taken")
                .map(BookingsTest::node)
                .toList();
        List<Booking> others = List.of(booking("other", 150, 160, "taken"));
        Booking asked = booking("r", 100, 200);

        assertThat(Bookings.choose(asked, 6, nodes, name -> !name.equals("dedicated"), JOBS, others))
                .map(Offer::name)
                .containsExactly("c", "d", "b", "a", "dedicated", "broken");
        assertThatThrownBy(() -> Bookings.choose(asked, 7, nodes, name -> true, JOBS, others))
                .hasMessageStartingWith("It needs 7 nodes, and other reservations leave 6");
    }

    @Test
    void onlyOthersJobsThatOutlastTheStartOverlap() {
        assertThat(Bookings.overlappingJobs(booking("r", 100, 200, "b", "c", "d"), JOBS))
                .containsExactly("on-b");
    }

    private static Booking asked(String request) throws IOException {
        return Bookings.asked(TextFormat.parse("name: 'r' " + request, CreateReservationRequest.class), NOW);
    }

    private static Booking booking(String name, long start, long end, String... nodes) {
        return new Booking(
                name, Set.of(nodes), Set.of("ann"), Instant.ofEpochSecond(start), Instant.ofEpochSecond(end), false);
    }

    private static Offer node(String name) {
        Node.State state = name.equals("broken") ? Node.State.ABNORMAL : Node.State.AVAILABLE;
        return new Offer(name, name, state, 1000, 1, List.of(), Set.of(), false, List.of(), false);
    }

    private static Placement job(String node, String user, Duration limit) {
        Ticket job = new Ticket(
                "on-" + node, 1, 0, new Account("default", user), Demand.of(1, 1, 0), limit, TaskArray.NONE, 0);
        return new Placement(job, List.of(new Slot(node, node, List.of())), Instant.EPOCH);
    }
}
