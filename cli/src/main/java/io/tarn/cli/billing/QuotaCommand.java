package io.tarn.cli.billing;

import io.tarn.api.v1.LimitServiceGrpc;
import io.tarn.api.v1.ListQuotasRequest;
import io.tarn.api.v1.ListQuotasResponse;
import io.tarn.api.v1.Quota;
import io.tarn.api.v1.SetQuotaRequest;
import io.tarn.cli.Session;
import io.tarn.cli.options.Converters;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Listing;
import io.tarn.cli.output.Output;
import io.tarn.cli.output.Table;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "quota", description = "See and set how many seats of each flavor a project may have.")
public final class QuotaCommand {
    private final Session session;

    public QuotaCommand(Session session) {
        this.session = session;
    }

    @Command(name = "list", description = "List the project's quotas, and the seats that it has.")
    void list(@Mixin Listing listing) {
        ListQuotasRequest request =
                ListQuotasRequest.newBuilder().setProject(session.project()).build();
        ListQuotasResponse reply = session.api().list(LimitServiceGrpc.getListQuotasMethod(), request, listing.limit());
        Table<Quota> table = new Table<Quota>()
                .column("FLAVOR", Quota::getFlavor)
                .column("USED", Quota::getUsed)
                .column("QUOTA", quota -> quota.hasSeats() ? Integer.toString(quota.getSeats()) : "unlimited");
        listing.print(session.shell(), reply, "quotas", reply.getQuotasList(), table);
    }

    @Command(name = "set", description = "Limit the project's seats of a flavor. Those that it has already stay.")
    void set(
            @Parameters(paramLabel = "FLAVOR", description = "The flavor.") String flavor,
            @Parameters(
                            paramLabel = "SEATS",
                            converter = Converters.Count.class,
                            description = "The most seats; 0 bars the flavor.")
                    int seats,
            @Mixin Output output) {
        change(SetQuotaRequest.newBuilder().setFlavor(flavor).setSeats(seats), output);
    }

    @Command(name = "remove", description = "Lift the limit on a flavor.")
    void remove(@Parameters(paramLabel = "FLAVOR", description = "The flavor.") String flavor, @Mixin Output output) {
        change(SetQuotaRequest.newBuilder().setFlavor(flavor), output);
    }

    private void change(SetQuotaRequest.Builder request, Output output) {
        Quota quota = session.api()
                .change(
                        LimitServiceGrpc.getSetQuotaMethod(),
                        request.setProject(session.project()).build());
        String most = quota.hasSeats() ? Cells.count(quota.getSeats(), "seat") : "any number of seats";
        output.print(
                session.shell(),
                quota,
                "Project " + session.project() + " may have " + most + " of " + quota.getFlavor() + ", and has "
                        + quota.getUsed() + ".");
    }
}
