package io.tarn.cli.reservations;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import io.tarn.api.v1.CreateReservationRequest;
import io.tarn.api.v1.DeleteReservationRequest;
import io.tarn.api.v1.ListReservationsResponse;
import io.tarn.api.v1.Reservation;
import io.tarn.api.v1.ReservationServiceGrpc;
import io.tarn.cli.CommandTest;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReservationCommandTest extends CommandTest {
    private static final Reservation POWER = Reservation.newBuilder()
            .setName("power")
            .setPool("local")
            .addNodes("a")
            .addNodes("b")
            .setStartTime(time("2026-01-09T08:00:00Z"))
            .setEndTime(time("2026-01-09T12:00:00Z"))
            .addOverlappingJobs("41")
            .build();

    @BeforeEach
    void answerAboutOneReservation() {
        server.answer(ReservationServiceGrpc.getCreateReservationMethod(), request -> POWER);
        server.answer(ReservationServiceGrpc.getGetReservationMethod(), request -> POWER);
        server.answer(ReservationServiceGrpc.getDeleteReservationMethod(), request -> POWER);
        server.answer(
                ReservationServiceGrpc.getListReservationsMethod(),
                request -> ListReservationsResponse.newBuilder()
                        .addReservations(POWER)
                        .build());
    }

    @Test
    void createSendsNodesUsersAndTimes() {
        tarn("reservation create r --nodes a,b --user ada,bo --start-in 2d --duration 12h -m paper");
        tarn(
                "reservation create r --all-nodes --maintenance --force --start-time 2026-01-09T16:00+08:00 --duration 4h");
        tarn("reservation create r --node-count 4 --user ada --end-time 2026-01-02T00:00Z");

        assertThat(server.requests(CreateReservationRequest.class))
                .containsExactly(
                        request("2026-01-04T00:00:00Z")
                                .addNodes("a")
                                .addNodes("b")
                                .addUsers("ada")
                                .addUsers("bo")
                                .setStartTime(time("2026-01-03T12:00:00Z"))
                                .setComment("paper")
                                .build(),
                        request("2026-01-09T12:00:00Z")
                                .setAllNodes(true)
                                .setMaintenance(true)
                                .setForce(true)
                                .setStartTime(time("2026-01-09T08:00:00Z"))
                                .build(),
                        request("2026-01-02T00:00:00Z")
                                .setNodeCount(4)
                                .addUsers("ada")
                                .build());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --maintenance --duration 1h                                  | Give --nodes, --node-count or --all-nodes.
            --all-nodes --nodes a --maintenance --duration 1h            | only one of --nodes
            --all-nodes --duration 1h                                    | Give --user or --maintenance.
            --all-nodes --maintenance                                    | Give --end-time or --duration.
            --all-nodes --maintenance --end-time 2026-01-02T00:00        | with its offset
            """)
    void anIncompleteReservationIsRefused(String options, String message) {
        Result result = tarn("reservation create r " + options);

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.err()).contains(message);
        assertThat(server.calls).isEmpty();
    }

    @Test
    void aReservationIsShownListedAndDeleted() {
        assertThat(tarn("reservation show power").out()).containsPattern("Jobs in its way: +41");
        assertThat(tarn("reservation list").out().replaceAll(" +", " "))
                .endsWith("power local upcoming 2026-01-09T08:00:00Z 2026-01-09T12:00:00Z (maintenance) 2 a,b\n");
        assertThat(tarn("reservation list -o json").out()).contains("\"overlappingJobs\": [\"41\"]");
        assertThat(tarn("reservation delete power").out()).isEqualTo("Deleted reservation power.\n");
        assertThat(server.requests(DeleteReservationRequest.class))
                .extracting(DeleteReservationRequest::getReservation)
                .containsExactly("power");
    }

    private static CreateReservationRequest.Builder request(String end) {
        return CreateReservationRequest.newBuilder()
                .setProject("default")
                .setPool("local")
                .setName("r")
                .setEndTime(time(end));
    }

    private static Timestamp time(String time) {
        return Timestamps.fromSeconds(Instant.parse(time).getEpochSecond());
    }
}
