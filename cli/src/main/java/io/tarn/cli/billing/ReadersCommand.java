package io.tarn.cli.billing;

import io.tarn.api.v1.CreateBillingReaderRequest;
import io.tarn.api.v1.DeleteBillingReaderRequest;
import io.tarn.api.v1.IdentityServiceGrpc;
import io.tarn.api.v1.ListBillingReadersRequest;
import io.tarn.api.v1.ListBillingReadersResponse;
import io.tarn.api.v1.ServiceAccount;
import io.tarn.cli.Session;
import io.tarn.cli.output.Details;
import io.tarn.cli.output.Listing;
import io.tarn.cli.output.Output;
import io.tarn.cli.output.Table;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "readers", description = "Give a billing system a service account that reads every project's billing.")
public final class ReadersCommand {
    private final Session session;

    public ReadersCommand(Session session) {
        this.session = session;
    }

    @Command(name = "create", description = "Create a billing-reader, and print its secret this once.")
    void create(@Parameters(paramLabel = "NAME", description = "Its name.") String name, @Mixin Output output) {
        ServiceAccount account = session.api()
                .change(
                        IdentityServiceGrpc.getCreateBillingReaderMethod(),
                        CreateBillingReaderRequest.newBuilder().setName(name).build());
        output.print(
                session.shell(),
                account,
                new Details()
                        .field("Name", account.getName())
                        .field("Client id", account.getClientId())
                        .field("Client secret", account.getClientSecret())
                        .field("Token endpoint", account.getTokenEndpoint()));
    }

    @Command(name = "list", description = "List the billing-readers.")
    void list(@Mixin Listing listing) {
        ListBillingReadersResponse reply = session.api()
                .list(
                        IdentityServiceGrpc.getListBillingReadersMethod(),
                        ListBillingReadersRequest.getDefaultInstance(),
                        listing.limit());
        Table<ServiceAccount> table = new Table<ServiceAccount>()
                .column("NAME", ServiceAccount::getName)
                .column("CLIENT-ID", ServiceAccount::getClientId);
        listing.print(session.shell(), reply, "billing-readers", reply.getBillingReadersList(), table);
    }

    @Command(name = "delete", description = "Delete a billing-reader.")
    void delete(@Parameters(paramLabel = "NAME", description = "Its name.") String name, @Mixin Output output) {
        ServiceAccount account = session.api()
                .change(
                        IdentityServiceGrpc.getDeleteBillingReaderMethod(),
                        DeleteBillingReaderRequest.newBuilder().setName(name).build());
        output.print(session.shell(), account, "Deleted billing-reader " + name + ".");
    }
}
