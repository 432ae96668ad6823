package io.tarn.cli.projects;

import io.tarn.api.v1.CreateServiceAccountRequest;
import io.tarn.api.v1.DeleteServiceAccountRequest;
import io.tarn.api.v1.ListServiceAccountsRequest;
import io.tarn.api.v1.ListServiceAccountsResponse;
import io.tarn.api.v1.ProjectServiceGrpc;
import io.tarn.api.v1.ServiceAccount;
import io.tarn.cli.Session;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Details;
import io.tarn.cli.output.Listing;
import io.tarn.cli.output.Output;
import io.tarn.cli.output.Table;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "service-account", description = "Give programs their own way into a project.")
public final class ServiceAccountCommand {
    private final Session session;

    public ServiceAccountCommand(Session session) {
        this.session = session;
    }

    @Command(name = "create", description = "Create a service account, and print its secret this once.")
    void create(
            @Parameters(paramLabel = "NAME", description = "Its name in the project.") String name,
            @Mixin RoleOptions roles,
            @Mixin Output output) {
        CreateServiceAccountRequest request = CreateServiceAccountRequest.newBuilder()
                .setProject(session.project())
                .setName(name)
                .addAllRoles(roles.roles())
                .build();
        ServiceAccount account = session.api().change(ProjectServiceGrpc.getCreateServiceAccountMethod(), request);
        output.print(
                session.shell(),
                account,
                new Details()
                        .field("Name", account.getName())
                        .field("Roles", Cells.roles(account.getRolesList()))
                        .field("Client id", account.getClientId())
                        .field("Client secret", account.getClientSecret())
                        .field("Token endpoint", account.getTokenEndpoint()));
    }

    @Command(name = "list", description = "List the project's service accounts.")
    void list(@Mixin Listing listing) {
        ListServiceAccountsRequest request = ListServiceAccountsRequest.newBuilder()
                .setProject(session.project())
                .build();
        ListServiceAccountsResponse reply =
                session.api().list(ProjectServiceGrpc.getListServiceAccountsMethod(), request, listing.limit());
        Table<ServiceAccount> table = new Table<ServiceAccount>()
                .column("NAME", ServiceAccount::getName)
                .column("ROLES", account -> Cells.roles(account.getRolesList()))
                .column("CLIENT-ID", ServiceAccount::getClientId);
        listing.print(session.shell(), reply, "service accounts", reply.getServiceAccountsList(), table);
    }

    @Command(name = "delete", description = "Delete a service account.")
    void delete(
            @Parameters(paramLabel = "NAME", description = "Its name in the project.") String name,
            @Mixin Output output) {
        DeleteServiceAccountRequest request = DeleteServiceAccountRequest.newBuilder()
                .setProject(session.project())
                .setName(name)
                .build();
        ServiceAccount account = session.api().change(ProjectServiceGrpc.getDeleteServiceAccountMethod(), request);
        output.print(session.shell(), account, "Deleted service account " + name + ".");
    }
}
