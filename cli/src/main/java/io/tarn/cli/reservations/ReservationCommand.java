package io.tarn.cli.reservations;

import io.tarn.api.v1.CreateReservationRequest;
import io.tarn.api.v1.DeleteReservationRequest;
import io.tarn.api.v1.GetReservationRequest;
import io.tarn.api.v1.ListReservationsRequest;
import io.tarn.api.v1.ListReservationsResponse;
import io.tarn.api.v1.Reservation;
import io.tarn.api.v1.ReservationServiceGrpc;
import io.tarn.cli.Session;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Details;
import io.tarn.cli.output.Listing;
import io.tarn.cli.output.Output;
import io.tarn.cli.output.Table;
import io.tarn.cli.pools.PoolChoice;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "reservation", description = "Set nodes aside for some users, or for maintenance.")
public final class ReservationCommand {
    private static final String NAME = "The reservation's name.";

    private static final Table<Reservation> TABLE = new Table<Reservation>()
            .column("NAME", Reservation::getName)
            .column("POOL", Reservation::getPool)
            .column("STATE", ReservationCommand::state)
            .column("START", reservation -> Cells.time(reservation.getStartTime()))
            .column("END", reservation -> Cells.time(reservation.getEndTime()))
            .column("FOR", reservation -> Cells.shortened(purpose(reservation), 40))
            .column("COUNT", Reservation::getNodesCount)
            .column("NODES", reservation -> Cells.shortened(String.join(",", reservation.getNodesList()), 40));

    private final Session session;

    public ReservationCommand(Session session) {
        this.session = session;
    }

    @Command(
            name = "create",
            description = {
                "Reserve nodes.",
                "Others' jobs start on them only if their time limits end before the reservation starts."
            },
            footer = {
                "%nExamples:",
                "  tarn reservation create paper --node-count 4 --user ada --start-in 2d --duration 12h",
                "  tarn reservation create power --all-nodes --maintenance --force \\",
                "    --start-time 2027-01-09T08:00Z --duration 4h"
            })
    void create(
            @Parameters(paramLabel = "RESERVATION", description = "Lowercase letters, digits, hyphens and underscores.")
                    String name,
            @Mixin PoolChoice pools,
            @Mixin NewReservation options,
            @Mixin Output output) {
        CreateReservationRequest request = options.request(session.shell().clock())
                .setProject(session.project())
                .setPool(pools.one(session))
                .setName(name)
                .build();
        Reservation reservation = session.api().change(ReservationServiceGrpc.getCreateReservationMethod(), request);
        output.print(session.shell(), reservation, details(reservation));
    }

    @Command(name = "list", description = "List the reservations that have not ended.")
    void list(@Mixin PoolChoice pools, @Mixin Listing listing) {
        ListReservationsRequest.Builder request =
                ListReservationsRequest.newBuilder().setProject(session.project());
        ListReservationsResponse reply = session.api()
                .listEach(
                        ReservationServiceGrpc.getListReservationsMethod(),
                        pools.all(session).stream()
                                .map(pool -> request.setPool(pool).build())
                                .toList(),
                        ListReservationsResponse.getDefaultInstance(),
                        listing.limit());
        listing.print(session.shell(), reply, "reservations", reply.getReservationsList(), TABLE);
    }

    @Command(name = "show", aliases = "get", description = "Show a reservation, and the jobs that are in its way.")
    void show(
            @Parameters(paramLabel = "RESERVATION", description = NAME) String name,
            @Mixin PoolChoice pools,
            @Mixin Output output) {
        GetReservationRequest request = GetReservationRequest.newBuilder()
                .setProject(session.project())
                .setPool(pools.one(session))
                .setReservation(name)
                .build();
        Reservation reservation = session.api().read(ReservationServiceGrpc.getGetReservationMethod(), request);
        output.print(session.shell(), reservation, details(reservation));
    }

    @Command(name = "delete", description = "End a reservation, or call it off.")
    void delete(
            @Parameters(paramLabel = "RESERVATION", description = NAME) String name,
            @Mixin PoolChoice pools,
            @Mixin Output output) {
        DeleteReservationRequest request = DeleteReservationRequest.newBuilder()
                .setProject(session.project())
                .setPool(pools.one(session))
                .setReservation(name)
                .build();
        Reservation reservation = session.api().change(ReservationServiceGrpc.getDeleteReservationMethod(), request);
        output.print(session.shell(), reservation, "Deleted reservation " + reservation.getName() + ".");
    }

    private static Details details(Reservation reservation) {
        return new Details()
                .field("Name", reservation.getName())
                .field("Pool", reservation.getPool())
                .field("State", state(reservation))
                .field("For", purpose(reservation))
                .field("Nodes", String.join(",", reservation.getNodesList()))
                .field("Start", Cells.time(reservation.getStartTime()))
                .field("End", Cells.time(reservation.getEndTime()))
                .field("Others' jobs", reservation.getForce() ? "requeued at its start" : "run to their end")
                .field("Jobs in its way", String.join(", ", reservation.getOverlappingJobsList()))
                .field("Creator", reservation.getCreator())
                .field("Comment", reservation.getComment());
    }

    private static String state(Reservation reservation) {
        return reservation.getActive() ? "active" : "upcoming";
    }

    private static String purpose(Reservation reservation) {
        return reservation.getUsersCount() == 0 ? "(maintenance)" : String.join(",", reservation.getUsersList());
    }
}
